test('matte', executable('test-matte', 'matte.c', dependencies: reference_dep),
  suite: 'core', protocol: 'tap', env: test_env, timeout: 900)
