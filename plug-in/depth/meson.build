# It takes only a few of the core's objects, none of which needs GEGL. Nothing else links libcurl.
depth_helper_dep = declare_dependency(
  sources: files('main.c', 'runtime.c', 'serve.c', 'setup.c'),
  compile_args: '-DFB_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [
    core_dep,
    gmodule_dep,
    dependency('libarchive', include_type: 'system'),
    curl_dep,
  ],
)

depth_helper = executable('frostbloom-depth',
  dependencies: depth_helper_dep,
  win_subsystem: 'windows', # or each estimate would open a console window
  install: true,
  install_dir: commands_folder,
)
depth_manual = files('frostbloom-depth.1')
if not one_folder
  install_data(depth_manual, install_dir: manuals_folder)
endif
