core_sources += files('frost-settings.c', 'frost.c', 'light.c', 'mask.c', 'mean.c', 'mix.c',
  'shape.c', 'weigh.c')
kernel_sources += files('light-kernels.c', 'mix-kernels.c', 'weigh-kernels.c')

subdir('bevel')
subdir('shift')
subdir('surface')
