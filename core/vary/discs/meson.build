core_sources += files('discs.c', 'gather.c')
kernel_sources += files('gather-kernels.c')
