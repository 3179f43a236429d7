vary_support = static_library('vary-support', 'common.c', dependencies: reference_dep)

foreach name : ['accuracy', 'depth', 'inputs', 'outside', 'properties']
  test('vary-' + name,
    executable('test-vary-' + name, name + '.c', link_with: vary_support, dependencies: reference_dep),
    suite: name == 'accuracy' ? ['core', 'survey'] : 'core',
    protocol: 'tap', env: test_env, timeout: 900)
endforeach
