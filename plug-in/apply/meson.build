# plug-in/gimp implements host.h and pane/host-pane.h.
apply_dep = declare_dependency(
  link_with: static_library('apply',
    'animation.c', 'apply.c', 'drawable.c', 'gather.c', 'output.c', 'stream.c', 'tiles.c',
    'pane/backdrop.c', 'pane/card.c', 'pane/pane.c', 'pane/recipe.c', 'pane/shape.c',
    'pane/update.c',
    dependencies: core_dep,
  ),
  dependencies: core_dep,
)
