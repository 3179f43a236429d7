# GIMP 2.10 itself runs only on X11.
if gimp_major == 3
  test('wayland', find_program('dialog.py'), args: [gimp_plug_in, scene_program],
    suite: 'gimp', protocol: 'tap', env: test_env, timeout: 900, is_parallel: false,
  )
endif
