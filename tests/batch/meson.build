test('batch', find_program('folders.py'), args: gimp_plug_in,
  suite: 'gimp', protocol: 'tap', env: test_env, timeout: 900,
)
