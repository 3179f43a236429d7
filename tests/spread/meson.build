spread_support_dep = declare_dependency(
  link_with: static_library('spread-support', 'scenes.c', dependencies: reference_dep),
  dependencies: reference_dep,
)

foreach name : ['glow', 'paths', 'real', 'spheres']
  test('spread-' + name,
    executable('test-spread-' + name, name + '.c', dependencies: spread_support_dep),
    suite: 'core', protocol: 'tap', env: test_env, timeout: 900)
endforeach
