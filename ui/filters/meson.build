ui_sources += files('frost-layout.c', 'frost-overlay.c', 'playback.c', 'spread-layout.c',
  'spread-overlay.c')
