core_sources += files('shift.c')
