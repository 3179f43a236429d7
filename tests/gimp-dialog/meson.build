foreach name, script : {
  'gimp-dialog': 'dialogs.py',
  'gimp-dialog-cards': 'cards.py',
  'gimp-dialog-recall': 'recall.py',
}
  test(name, xvfb_run,
    args: ['-a', '-s', '-screen 0 1366x768x24', find_program(script).full_path(),
           meson.project_build_root(), scene_program],
    depends: [gimp_plug_in, gegl_module, catalogs, depth_helper, batch_command, manual],
    suite: 'gimp', protocol: 'tap', env: test_env, timeout: 900, is_parallel: false,
  )
endforeach
