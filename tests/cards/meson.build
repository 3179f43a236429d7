test('cards', run_gimp,
  args: [
    gimp_plug_in,
    executable('test-cards', 'update.c',
      c_args: '-DFB_RELEASED_FOLDER="@0@"'.format(meson.current_source_dir() / '../released'),
      dependencies: [glass_dep, stage_dep]),
    '--', '(test-cards RUN-NONINTERACTIVE)',
  ],
  suite: 'gimp', protocol: 'tap', env: test_env, timeout: 900,
)
