if get_option('user_install')
  gegl_folder = run_command('sh', '-c',
    'printf %s "${XDG_DATA_HOME:-$HOME/.local/share}/gegl-0.4/plug-ins"', check: true).stdout()
else
  gegl_folder = gegl_dep.get_variable('pluginsdir')
endif

gegl_module = shared_module('frostbloom',
  'blocks.c', 'controls.c', 'module.c', 'notice.c', 'operation.c', 'painter.c', 'renderer.c',
  'setup.c', 'transfer.c',
  c_args: '-DFB_LOCALE_FOLDER="@0@"'.format(plug_in_folder / 'locale'),
  dependencies: [properties_dep, gmodule_dep],
  install_dir: gegl_folder,
  kwargs: module_kwargs,
)
