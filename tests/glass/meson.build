glass_dep = declare_dependency(
  link_with: static_library('glass', 'glass.c', dependencies: reference_dep),
  dependencies: reference_dep,
)

foreach name : ['bevel', 'mean', 'pattern', 'properties', 'shadow', 'surface']
  test('glass-' + name, executable('test-glass-' + name, name + '.c', dependencies: glass_dep),
    suite: 'core', protocol: 'tap', env: test_env, timeout: 900)
endforeach

fonts_env = test_env
fonts_env.set('GIMP_FONTS', '1')
test('glass-panes', run_gimp,
  args: [
    gimp_plug_in,
    executable('test-panes', 'panes.c', 'panes-again.c', dependencies: [glass_dep, stage_dep]),
    '--', '(test-panes RUN-NONINTERACTIVE)',
  ],
  suite: 'gimp', protocol: 'tap', env: fonts_env, timeout: 900,
)
