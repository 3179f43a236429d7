if get_option('user_install')
  gegl_folder = run_command('sh', '-c',
    'printf %s "${XDG_DATA_HOME:-$HOME/.local/share}/gegl-0.4/plug-ins"', check: true).stdout()
else
  gegl_folder = gegl_dep.get_variable('pluginsdir')
endif

# It shares a process with every other operation, so it keeps its symbols to itself.
gegl_module = shared_module('frostbloom',
  'blocks.c', 'controls.c', 'module.c', 'notice.c', 'operation.c', 'painter.c', 'renderer.c',
  'setup.c', 'transfer.c',
  name_prefix: '',
  c_args: '-DFB_LOCALE_FOLDER="@0@"'.format(plug_in_folder / 'locale'),
  gnu_symbol_visibility: 'hidden',
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  dependencies: [properties_dep, dependency('gmodule-2.0', include_type: 'system')],
  install: true,
  install_dir: gegl_folder,
)
