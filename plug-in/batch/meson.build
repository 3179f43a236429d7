# plug-in/gimp implements host-batch.h.
batch_dep = declare_dependency(
  link_with: static_library('batch',
    'batch.c', 'convert.c', 'file-type.c', 'find.c', 'options.c', 'plan.c', 'publish.c', 'report.c',
    dependencies: apply_dep,
  ),
  dependencies: apply_dep,
)
