core_sources += files(
  'depth-settings.c', 'depth.c', 'overview.c', 'read.c', 'summary.c',
  'files/exr.c', 'files/file.c', 'files/jpeg.c', 'files/pfm.c', 'files/png.c', 'files/tiff.c',
  'files/upright.c',
  'source/color-map.c', 'source/color-scales.c', 'source/import.c', 'source/layout.c',
  'source/map.c', 'source/source.c',
  'auto/auto.c', 'auto/census.c', 'auto/cues.c', 'auto/planes.c', 'auto/relief.c',
  'field/chart.c', 'field/field.c', 'field/flood.c', 'field/holes.c', 'field/reading.c',
  'surface/fit.c', 'surface/surface.c',
  'enlarge/block.c', 'enlarge/enlarger.c', 'enlarge/guide.c',
)
kernel_sources += files(
  'source/map-kernels.c', 'field/value-kernels.c',
  'enlarge/pixel-kernels.c', 'enlarge/texel-kernels.c',
)

# OpenEXR's pkg-config file also names its C++ libraries, which only slow the start.
openexr = dependency('OpenEXR', version: '>= 3.1', include_type: 'system')
openexr_version = openexr.version().split('.')
openexr_core = cc.find_library(
  'OpenEXRCore-@0@_@1@'.format(openexr_version[0], openexr_version[1]), required: false)
core_deps += [
  dependency('libexif', include_type: 'system'),
  dependency('libjpeg', include_type: 'system'),
  dependency('libpng', include_type: 'system'),
  dependency('libtiff-4', version: '>= 4.5', include_type: 'system'),
  openexr_core.found() ? [openexr.partial_dependency(compile_args: true), openexr_core] : openexr,
]
