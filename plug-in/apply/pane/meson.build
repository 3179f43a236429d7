pane_sources = files('backdrop.c', 'card.c', 'pane.c', 'shape.c')
