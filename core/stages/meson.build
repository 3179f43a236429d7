core_sources += files('encode.c', 'stage.c')
