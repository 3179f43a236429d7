core_sources += files('frost-settings.c')
