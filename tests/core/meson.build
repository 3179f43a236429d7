foreach name : ['animation', 'blur-accuracy', 'blur-properties', 'codec', 'render', 'settings', 'spread']
  test(name, executable('test-' + name, name + '.c', dependencies: reference_dep),
    suite: 'core', protocol: 'tap', env: test_env, timeout: 900)
endforeach
