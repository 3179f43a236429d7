core_sources += files('frost.c', 'frost-settings.c', 'light.c', 'mean.c', 'mix.c', 'shape.c',
  'weigh.c')
kernel_sources += files('light-kernels.c', 'mix-kernels.c', 'weigh-kernels.c')

subdir('surface')
subdir('bevel')
