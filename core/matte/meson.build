core_sources += files('alpha.c', 'colors.c', 'matte.c', 'trimap.c')
kernel_sources += files('alpha-kernels.c', 'colors-kernels.c')
