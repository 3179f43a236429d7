ui_sources += files('frost-layout.c', 'playback.c', 'spread-layout.c', 'spread-overlay.c')
