foreach name : ['aperture', 'grain', 'highlights']
  test('lens-' + name, executable('test-lens-' + name, name + '.c', dependencies: reference_dep),
    suite: 'core', protocol: 'tap', env: test_env, timeout: 300)
endforeach

test('lens-histogram', xvfb_run,
  args: ['-a', '-s', '-screen 0 1366x768x24',
         executable('test-lens-histogram', 'histogram.c', dependencies: ui_rig_dep)],
  suite: 'ui', protocol: 'tap', env: test_env, timeout: 300, is_parallel: false)
