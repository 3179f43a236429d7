core_sources += files(
  'cache.c', 'decode.c', 'edge.c', 'encode.c', 'enlarge.c', 'reduce.c', 'sharpen.c', 'source.c', 'stage.c', 'tile.c',
)
kernel_sources += files('resample-kernels.c', 'sharpen-kernels.c')
