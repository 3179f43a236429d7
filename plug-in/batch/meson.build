# What the command and the plug-in both need, none of which talks to GIMP.
batch_options = static_library('batch-options', 'options.c', 'paths.c', 'patterns.c', 'report.c',
  dependencies: core_dep,
)

batch_dep = declare_dependency(
  link_with: static_library('batch', 'batch.c', 'convert.c', 'import.c', 'plan.c', 'publish.c',
    link_with: batch_options,
    dependencies: apply_dep,
  ),
  dependencies: apply_dep,
)

batch_command = executable('frostbloom-batch', 'command.c',
  c_args: '-DFB_VERSION="@0@"'.format(meson.project_version()),
  link_with: batch_options,
  dependencies: core_dep,
  install: true,
  install_dir: commands_folder,
)
batch_manual = files('frostbloom-batch.1')
if not one_folder
  install_data(batch_manual, install_dir: manuals_folder)
endif
