ui_sources += files('depth-chooser.c', 'download-offer.c', 'layer-list.c', 'number.c',
  'panel.c', 'preset-gallery.c', 'presets-bar.c', 'prompt.c', 'row.c', 'taper.c',
  'undo-buttons.c')
