core_sources += files('coverage.c', 'noise.c', 'outside.c', 'pace.c', 'paint.c', 'sphere.c', 'spread.c', 'zones.c', 'spread-settings.c')
kernel_sources += files('coverage-kernels.c', 'paint-kernels.c')
