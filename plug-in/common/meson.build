# Each host links these with its own implementation of host.h.
common_dep = declare_dependency(
  link_with: static_library('common',
    'animation.c', 'apply.c', 'drawable.c', 'gather.c', 'output.c', 'stream.c',
    dependencies: core_dep,
  ),
  dependencies: core_dep,
)
