core_sources += files('outline.c', 'refraction.c', 'relief.c', 'rim.c')
kernel_sources += files('relief-kernels.c')
