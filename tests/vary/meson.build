vary_support_dep = declare_dependency(
  link_with: static_library('vary-support', 'common.c', dependencies: reference_dep),
  dependencies: reference_dep,
)

foreach name : ['accuracy', 'depth', 'inputs', 'outside', 'properties']
  test('vary-' + name,
    executable('test-vary-' + name, name + '.c', dependencies: vary_support_dep),
    suite: name == 'accuracy' ? ['core', 'survey'] : 'core',
    protocol: 'tap', env: test_env, timeout: 900)
endforeach
