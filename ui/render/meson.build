ui_sources += files('composite.c', 'frame.c', 'renderer.c', 'screen.c', 'selection.c')
