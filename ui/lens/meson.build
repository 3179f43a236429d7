ui_sources += files('depth-histogram.c', 'lens-layout.c')
