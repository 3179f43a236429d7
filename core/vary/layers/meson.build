core_sources += files('band.c', 'cell-shares.c', 'cells.c', 'compose.c', 'layer.c', 'members.c',
  'strip.c', 'survey.c', 'varying.c')
kernel_sources += files('band-kernels.c')
