core_sources += files('dither.c', 'grain.c', 'scatter.c', 'shift.c', 'tone.c')
kernel_sources += files('finish-kernels.c', 'scatter-kernels.c')
