core_sources += files('animation-keys.c', 'coverage.c', 'fronts.c', 'keys.c', 'pace.c', 'paint.c',
  'sphere.c', 'spread.c')
kernel_sources += files('coverage-kernels.c', 'paint-kernels.c')
