core_sources += files('built-in.c', 'last-values.c', 'look.c', 'presets.c', 'store.c')
