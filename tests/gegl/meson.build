test('gegl',
  executable('test-gegl', 'chunks.c', 'graph.c', 'main.c', 'odd-inputs.c', 'properties.c',
    c_args: [
      '-DFB_MODULE_FOLDER="@0@"'.format(meson.project_build_root() / 'plug-in' / 'gegl'),
      '-DFB_GEGL_FOLDER="@0@"'.format(gegl_dep.get_variable('pluginsdir')),
      '-DFB_STORED_PROPERTIES="@0@"'.format(meson.current_source_dir() / 'stored-properties.txt'),
    ],
    dependencies: reference_dep,
  ),
  depends: gegl_module, suite: 'gegl', protocol: 'tap', env: test_env, timeout: 300,
)

test('gegl-in-hosts', find_program('in-hosts.py'),
  args: [gegl_module, gimp_plug_in, gimp_dep.version()],
  suite: 'gimp', protocol: 'tap', env: test_env, timeout: 900,
)
