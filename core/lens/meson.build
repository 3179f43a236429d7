core_sources += files('lens.c')
