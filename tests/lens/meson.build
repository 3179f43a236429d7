foreach name : ['aperture', 'grain', 'highlights']
  test('lens-' + name, executable('test-lens-' + name, name + '.c', dependencies: reference_dep),
    suite: 'core', protocol: 'tap', env: test_env, timeout: 300)
endforeach
