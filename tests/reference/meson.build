reference_dep = declare_dependency(
  link_with: static_library('reference', 'frost.c', 'image.c', 'spread.c',
    '../support/patterns.c',
    dependencies: support_dep,
  ),
  dependencies: support_dep,
)
