ui_sources += files('brush.c', 'brush-bar.c', 'canvas.c', 'drawing.c', 'gestures.c', 'handles.c',
  'messages.c', 'overlay.c', 'preview.c', 'viewport.c', 'waiting.c')
