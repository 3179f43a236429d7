foreach name : ['animation', 'apertures', 'block-store', 'blur-accuracy', 'blur-properties', 'codec',
                'render', 'settings', 'spread', 'stages']
  test(name, executable('test-' + name, name + '.c', dependencies: reference_dep),
    suite: name == 'blur-accuracy' ? ['core', 'survey'] : 'core',
    protocol: 'tap', env: test_env, timeout: 900)
endforeach

test('structure', find_program('structure.py'), args: meson.project_source_root(),
  suite: 'core', protocol: 'tap', env: test_env)
