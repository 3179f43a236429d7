core_sources += files('grain.c', 'highlights.c', 'lamps.c', 'photo-noise.c')
kernel_sources += files('lens-kernels.c')
