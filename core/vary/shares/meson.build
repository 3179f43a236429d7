core_sources += files('cached.c', 'focus.c', 'gradient.c', 'map.c', 'outline.c', 'shares.c')
kernel_sources += files('share-kernels.c')
