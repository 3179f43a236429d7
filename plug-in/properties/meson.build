properties_dep = declare_dependency(
  link_with: static_library('properties', 'properties.c', dependencies: core_dep),
  dependencies: core_dep,
)
