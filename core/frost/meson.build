core_sources += files('bevel.c', 'coarse.c', 'distance-field.c', 'finish.c', 'frost.c', 'keys.c',
  'lens-keys.c', 'mean.c', 'pattern.c', 'relief.c', 'scatter.c', 'shadow.c', 'texture.c')
kernel_sources += files('bevel-kernels.c', 'finish-kernels.c', 'mean-kernels.c',
  'pattern-kernels.c', 'scatter-kernels.c')
