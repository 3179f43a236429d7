test('presets', executable('test-presets', 'presets.c', dependencies: support_dep),
  suite: 'core', protocol: 'tap', env: test_env)
