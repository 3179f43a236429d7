core_sources += files(
  'blur.c',
  'exact/dense.c', 'exact/disc.c', 'exact/exact.c', 'exact/grid.c', 'exact/ring.c', 'exact/sweep.c',
  'reduced/detail.c', 'reduced/reduced.c', 'reduced/refine.c',
)
kernel_sources += files(
  'exact/dense-kernels.c', 'exact/pack-kernels.c', 'exact/sweep-kernels.c',
  'reduced/reduced-kernels.c',
)
