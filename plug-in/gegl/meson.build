if one_folder
  gegl_folder = plug_in_folder / 'gegl'
elif get_option('user_install')
  gegl_folder = run_command('sh', '-c',
    'printf %s "${XDG_DATA_HOME:-$HOME/.local/share}/gegl-0.4/plug-ins"', check: true).stdout()
else
  gegl_folder = gegl_dep.get_variable('pluginsdir')
endif

gegl_suffix = host_machine.system() == 'darwin' ? 'dylib' : module_kwargs['name_suffix']
gegl_module = shared_module('frostbloom',
  'blocks.c', 'controls.c', 'module.c', 'notice.c', 'operation.c', 'painter.c', 'renderer.c',
  'setup.c', 'transfer.c',
  dependencies: [properties_dep, gmodule_dep],
  install_dir: gegl_folder,
  kwargs: module_kwargs + {'name_suffix': gegl_suffix},
)

gegl_offer_dep = declare_dependency(
  link_with: static_library('gegl-offer', 'offer.c',
    c_args: '-DFB_GEGL_MODULE="frostbloom.@0@"'.format(gegl_suffix),
    dependencies: core_dep,
  ),
)
