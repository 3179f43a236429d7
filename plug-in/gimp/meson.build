host_library = static_library('host',
  'host.c', 'host-batch.c', 'host-dialog.c', 'host-pane.c', 'objects.c', 'procedure.c',
  'watchdog.c',
  dependencies: [interactive_dep.partial_dependency(compile_args: true), core_dep, gimp_dep],
)

# Each version's folder makes the program, and beside it the module that has the dialog.
program_kwargs = {
  'sources': files('run.c'),
  'link_with': host_library,
  'win_subsystem': 'windows',
  'install': true,
  'install_dir': plug_in_folder,
}
dialog_module_kwargs = module_kwargs + {
  'sources': files('dialog-module.c'),
  'link_with': host_library,
  'install_dir': plug_in_folder,
}
