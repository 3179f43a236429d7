ui_sources += files('composite.c', 'contour.c', 'drafting.c', 'frame.c', 'grid.c', 'polyline.c',
  'preparer.c', 'renderer.c', 'screen.c', 'selection.c')
