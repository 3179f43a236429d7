core_sources += files('blur.c', 'disc.c', 'grid.c', 'sharpen.c', 'sweep.c')
kernel_sources += files('blur-kernels.c', 'pack-kernels.c')
