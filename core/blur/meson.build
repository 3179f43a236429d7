core_sources += files('aperture.c', 'bands.c', 'composite.c', 'convolve.c', 'gather.c', 'layers.c',
  'occupancy.c', 'plan.c', 'refine.c', 'refine-layer.c', 'sweep.c')
kernel_sources += files('convolve-kernels.c', 'gather-kernels.c', 'layer-kernels.c',
  'refine-kernels.c')
