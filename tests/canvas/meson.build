canvas_support_dep = declare_dependency(
  link_with: static_library('canvas-support', 'hand.c', dependencies: ui_rig_dep),
  dependencies: ui_rig_dep,
)

foreach name : ['brush', 'photos', 'spheres', 'thumbnails']
  program = executable('test-canvas-' + name, name + '.c', dependencies: canvas_support_dep)
  test('canvas-' + name, xvfb_run, args: ['-a', '-s', '-screen 0 1366x768x24', program],
    suite: 'ui', protocol: 'tap', env: test_env, timeout: 300, is_parallel: false)
endforeach
