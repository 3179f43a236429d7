foreach name, arguments : {'folders': [], 'faithful': [], 'command': [batch_command, batch_manual]}
  test('batch-' + name, find_program(name + '.py'), args: [gimp_plug_in, arguments],
    suite: 'gimp', protocol: 'tap', env: test_env, timeout: 900,
  )
endforeach

test('patterns', executable('test-patterns', 'patterns.c', link_with: batch_options, dependencies: support_dep),
  suite: 'core', protocol: 'tap', env: test_env)
