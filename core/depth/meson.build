core_sources += files('depth-settings.c')
