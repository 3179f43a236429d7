core_sources += files('frost.c', 'frost-settings.c', 'mix.c')
kernel_sources += files('mix-kernels.c')
