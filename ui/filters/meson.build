ui_sources += files('card-offer.c', 'frost-layout.c', 'frost-overlay.c', 'playback.c', 'spread-layout.c',
  'spread-overlay.c')
