foreach name : ['accuracy', 'depth', 'inputs', 'outside', 'properties']
  test('vary-' + name,
    executable('test-vary-' + name, name + '.c', 'common.c', dependencies: reference_dep),
    suite: 'core', protocol: 'tap', env: test_env, timeout: 900)
endforeach
