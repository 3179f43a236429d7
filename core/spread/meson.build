core_sources += files('spread-settings.c')
