check_kernels = executable('check-kernels',
  'harness.c', 'main.c', 'blur.c', 'depth.c', 'frost.c', 'layers.c', 'lens.c', 'matte.c',
  'pixels.c', 'spread.c', 'stages.c',
  c_args: '-DCORE_SOURCES="@0@"'.format(meson.project_source_root() / 'core'),
  dependencies: support_dep,
)
test('kernels', check_kernels, suite: ['core', 'survey'],
  protocol: 'tap', env: test_env, timeout: 900)
