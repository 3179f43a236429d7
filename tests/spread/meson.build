spread_support = static_library('spread-support', 'scenes.c', dependencies: reference_dep)

foreach name : ['glow', 'paths', 'real', 'spheres']
  test('spread-' + name, executable('test-spread-' + name, name + '.c', link_with: spread_support,
    dependencies: reference_dep),
    suite: 'core', protocol: 'tap', env: test_env, timeout: 900)
endforeach
