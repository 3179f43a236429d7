core_sources += files('band.c', 'borrow.c', 'gate.c', 'layer.c', 'members.c', 'survey.c',
  'varying.c')
kernel_sources += files('band-kernels.c')
