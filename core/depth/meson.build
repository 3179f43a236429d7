core_sources += files(
  'auto/auto.c', 'auto/census.c', 'auto/cues.c', 'auto/planes.c', 'auto/relief.c',
  'enlarge/block.c', 'enlarge/enlarger.c', 'enlarge/guide.c',
  'files/exr.c', 'files/file.c', 'files/jpeg.c', 'files/pfm.c', 'files/png.c', 'files/tiff.c',
  'color-map.c', 'color-scales.c', 'depth-settings.c', 'depth.c', 'field.c', 'fit.c', 'holes.c',
  'import.c', 'layout.c', 'map.c', 'overview.c', 'reading.c', 'source.c', 'summary.c', 'surface.c',
)
kernel_sources += files('enlarge/pixel-kernels.c', 'enlarge/texel-kernels.c', 'value-kernels.c')

# OpenEXR's pkg-config file also names its C++ libraries, which only slow the start.
openexr = dependency('OpenEXR', version: '>= 3.1', include_type: 'system')
openexr_version = openexr.version().split('.')
openexr_core = cc.find_library(
  'OpenEXRCore-@0@_@1@'.format(openexr_version[0], openexr_version[1]), required: false)
core_deps += [
  dependency('libjpeg', include_type: 'system'),
  dependency('libpng', include_type: 'system'),
  dependency('libtiff-4', version: '>= 4.5', include_type: 'system'),
  openexr_core.found() ? [openexr.partial_dependency(compile_args: true), openexr_core] : openexr,
]
