gimp2_dep = dependency('gimp-2.0', version: '>= 2.10', include_type: 'system')

if get_option('user_install')
  gimp2_folder = run_command('sh', '-c',
    'printf %s "${GIMP2_DIRECTORY:-${XDG_CONFIG_HOME:-$HOME/.config}/GIMP/2.10}"',
    check: true).stdout()
else
  gimp2_folder = gimp2_dep.get_variable('gimplibdir')
endif

plug_in_folder = gimp2_folder / 'plug-ins' / 'frostbloom'
gimp2_host = files('host.c', 'host-pane.c')
gimp2_plug_in = executable('frostbloom', 'main.c', 'host-dialog.c', gimp2_host,
  dependencies: [interactive_dep, gimp2_dep],
  install: true,
  install_dir: plug_in_folder,
)
