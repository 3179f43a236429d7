export_movie = executable('export-movie', 'export-movie.c', dependencies: core_dep)

test('animation-frames', executable('test-animation-frames', 'frames.c', dependencies: reference_dep),
  suite: 'core', protocol: 'tap', env: test_env, timeout: 900)

test('animation-files', find_program('files.py'), args: export_movie,
  suite: 'formats', protocol: 'tap', env: test_env, timeout: 900)

test('animation-in-gimp', run_gimp,
  args: [
    gimp_plug_in,
    executable('test-animation-in-gimp', 'in-gimp.c', dependencies: stage_dep),
    '--', '(test-animation-in-gimp RUN-NONINTERACTIVE)',
  ],
  suite: 'gimp', protocol: 'tap', env: test_env, timeout: 900,
)

test('animation-dialog', xvfb_run,
  args: ['-a', '-s', '-screen 0 1366x768x24',
         executable('test-animation-dialog', 'dialog.c', dependencies: ui_rig_dep)],
  suite: 'ui', protocol: 'tap', env: test_env, timeout: 300, is_parallel: false)
