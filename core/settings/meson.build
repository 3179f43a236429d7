core_sources += files('help.c', 'key.c', 'length.c', 'settings.c')
