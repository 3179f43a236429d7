core_sources += files('discs.c', 'gather.c', 'sharpen.c')
kernel_sources += files('gather-kernels.c', 'sharpen-kernels.c')
