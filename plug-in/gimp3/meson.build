gimp_dep = declare_dependency(
  link_with: static_library('ids', 'ids.c', dependencies: [core_dep, gimp_dep]),
  dependencies: gimp_dep,
)

gimp_plug_in = executable('frostbloom', 'arguments.c', 'files.c', 'main.c', 'version.c', gimp_host,
  dependencies: [batch_dep, interactive_dep, properties_dep, gimp_dep],
  install: true,
  install_dir: plug_in_folder,
)
