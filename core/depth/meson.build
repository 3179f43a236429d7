core_sources += files('aim.c', 'alignment.c', 'auto.c', 'calibrate.c',
  'color-map.c', 'color-scales.c', 'cues.c', 'depth.c', 'field.c', 'holes.c', 'import.c',
  'keys.c', 'layout.c', 'map.c', 'photo.c', 'read.c', 'source.c', 'stored-map.c', 'strokes.c',
  'subject.c', 'surface.c', 'texels.c', 'upsample.c')
kernel_sources += files('map-kernels.c', 'upsample-kernels.c')
