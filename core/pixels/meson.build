core_sources += files('codec.c', 'curves.c', 'format.c', 'picture.c', 'space.c')
kernel_sources += files('codec-kernels.c', 'sample-kernels.c')
