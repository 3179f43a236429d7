ui_sources += files('composite.c', 'contour.c', 'drafting.c', 'fitting.c', 'focus.c', 'frame.c',
  'grid.c', 'outlines.c', 'polyline.c', 'preparer.c', 'renderer.c', 'screen.c', 'selection.c')
