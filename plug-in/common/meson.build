# Each host links these with its own implementation of host.h and host-pane.h.
common_dep = declare_dependency(
  link_with: static_library('common',
    'animation.c', 'apply.c', 'backdrop.c', 'card.c', 'drawable.c', 'gather.c', 'output.c',
    'pane.c', 'shape.c', 'stream.c', 'tiles.c',
    dependencies: core_dep,
  ),
  dependencies: core_dep,
)
