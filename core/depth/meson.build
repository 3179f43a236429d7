core_sources += files(
  'center.c', 'depth-settings.c', 'depth.c', 'field.c', 'fit.c', 'holes.c', 'map.c', 'reading.c',
)
kernel_sources += files('value-kernels.c')
