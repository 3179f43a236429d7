gimp_plug_in = executable('frostbloom', 'files.c', 'main.c', 'version.c', gimp_host,
  dependencies: [batch_dep, interactive_dep, gimp_dep],
  install: true,
  install_dir: plug_in_folder,
)
