foreach name : ['glow', 'paths', 'real', 'spheres']
  test('spread-' + name, executable('test-spread-' + name, name + '.c', 'scenes.c',
    dependencies: reference_dep),
    suite: 'core', protocol: 'tap', env: test_env, timeout: 900)
endforeach
