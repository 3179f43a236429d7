# A plug-in whose one procedure runs GLib tests, inside GIMP, against the real procedures.
stage_dep = declare_dependency(
  link_with: static_library('stage', 'stage.c', dependencies: [reference_dep, test_gimp_dep]),
  dependencies: [reference_dep, test_gimp_dep],
)

test('gimp', run_gimp,
  args: [
    gimp_plug_in,
    executable('test-gimp', 'main.c', 'drawables.c', 'outputs.c', 'refusals.c', 'real-pictures.c',
      'strain.c',
      dependencies: stage_dep),
    '--', '(test-gimp RUN-NONINTERACTIVE)',
  ],
  suite: 'gimp', protocol: 'tap', env: test_env, timeout: 900,
)
