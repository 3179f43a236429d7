# Each host links these with its own implementation of host-dialog.h.
interactive_dep = declare_dependency(
  link_with: static_library('interactive',
    'images.c', 'interactive.c', 'listing.c', 'recall.c', 'script.c',
    dependencies: [apply_dep, ui_dep],
  ),
  dependencies: [apply_dep, ui_dep],
)
