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

core_deps += [exr_dep, heif_dep]
foreach name, version : {
  'gexiv2': '0.14', 'libarchive': '3', 'libjpeg': '2', 'libpng': '1.6',
  'libtiff-4': '4.5', 'libwebp': '1', 'libwebpdemux': '1', 'libwebpmux': '1',
}
  core_deps += dependency(name, version: '>= ' + version, include_type: 'system')
endforeach
