core_sources += files(
  'io.c', 'convert.c', 'metadata.c',
  'jpeg.c', 'netpbm.c', 'numpy.c', 'png.c', 'radiance.c', 'tiff.c', 'webp.c',
  'embedded.c', 'jpeg-depth.c', 'xmp.c',
)
if exr_dep.found()
  core_sources += files('exr.c', 'openexr.cpp')
endif
if heif_dep.found()
  core_sources += files('heic.c')
endif

# gexiv2 has another name from 0.16 on, and one process cannot hold both. So it must be GIMP's.
gexiv2_minor = gimp_major < 3 ? '14' : cc.get_define('GEXIV2_MINOR_VERSION',
  prefix: '#include <gexiv2/gexiv2.h>', dependencies: gimp_dep)
gexiv2_dep = dependency(gexiv2_minor.version_compare('>= 16') ? 'gexiv2-0.16' : 'gexiv2',
  version: '>= 0.14', include_type: 'system')

core_deps += [exr_dep, heif_dep, gexiv2_dep]
foreach name, version : {
  'libarchive': '3', 'libjpeg': '2', 'libpng': '1.6',
  'libtiff-4': '4.5', 'libwebp': '1', 'libwebpdemux': '1', 'libwebpmux': '1',
}
  core_deps += dependency(name, version: '>= ' + version, include_type: 'system')
endforeach
