core_sources += files('vary-settings.c')
