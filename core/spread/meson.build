core_sources += files('aim.c', 'animation-keys.c', 'coverage.c', 'fronts.c', 'geodesic.c', 'glow.c',
  'keys.c', 'pace.c', 'paint.c',
  'sphere.c', 'spread.c', 'terrain.c')
kernel_sources += files('coverage-kernels.c', 'geodesic-kernels.c', 'glow-kernels.c',
  'paint-kernels.c')
