ui_sources += files('canvas.c', 'drawing.c', 'gestures.c', 'preview.c', 'viewport.c')
