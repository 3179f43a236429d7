core_sources += files('outline.c', 'refraction.c', 'relief.c', 'rim.c')
kernel_sources += files('bevel-kernels.c', 'relief-kernels.c')
