gmodule_dep = dependency('gmodule-no-export-2.0', include_type: 'system')

# A module shares its process with other code, so it keeps its symbols to itself.
module_kwargs = {
  'name_prefix': '',
  'name_suffix': windows ? 'dll' : 'so', # G_MODULE_SUFFIX, which on macOS is not meson's choice
  'gnu_symbol_visibility': 'hidden',
  'link_args': cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  'install': true,
}

# Three ways to run a filter on GIMP's images, written against the host*.h headers.
subdir('apply')
subdir('interactive')
subdir('batch')

# The hosts, and what two of them share.
subdir('properties')
subdir('gegl')
subdir('gimp')
subdir('gimp@0@'.format(gimp_major))

# The program that runs the depth model for all of them.
if curl_dep.found()
  subdir('depth')
endif
