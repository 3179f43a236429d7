core_sources += files('dither.c', 'grain.c', 'scatter.c', 'tone.c')
kernel_sources += files('finish-kernels.c', 'scatter-kernels.c')
