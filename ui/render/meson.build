ui_sources += files('frame.c', 'renderer.c', 'screen.c', 'selection.c')
