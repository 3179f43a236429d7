gimp_plug_in = executable('frostbloom', 'main.c', 'version.c', gimp_host,
  dependencies: [interactive_dep, gimp_dep],
  install: true,
  install_dir: plug_in_folder,
)
