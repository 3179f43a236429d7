# Leaves the result of each case in this folder of the build, for `compare`.
test('gimp-cases', run_gimp,
  args: [
    gimp_plug_in, executable('test-cases', 'cases.c', dependencies: stage_dep),
    '--', '(test-cases RUN-NONINTERACTIVE)',
  ],
  workdir: meson.current_build_dir(),
  suite: 'gimp', protocol: 'tap', env: test_env, timeout: 900,
)
