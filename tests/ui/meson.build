ui_rig_dep = declare_dependency(
  link_with: static_library('ui-rig', 'rig.c', dependencies: [ui_dep, reference_dep]),
  dependencies: [ui_dep, reference_dep],
)

xvfb_run = find_program('xvfb-run', required: false, disabler: true)
foreach name : ['aiming', 'controls', 'depth', 'drafts', 'glass', 'help', 'layers', 'presets',
                'preview', 'running', 'undo']
  program = executable('test-ui-' + name, name + '.c', dependencies: ui_rig_dep)
  test('ui-' + name, xvfb_run, args: ['-a', '-s', '-screen 0 1366x768x24', program],
    suite: 'ui', protocol: 'tap', env: test_env, timeout: 300, is_parallel: false)
  if name == 'preview'
    test('ui-preview-hidpi', xvfb_run,
      args: ['-a', '-s', '-screen 0 2732x1536x24', 'env', 'GDK_SCALE=2', program],
      suite: 'ui', protocol: 'tap', env: test_env, timeout: 300, is_parallel: false)
  endif
endforeach

# Gettext ignores the language in the C locale, so the tests have a Chinese one of their own.
chinese_locale = custom_target('chinese-locale', output: 'zh_CN.UTF-8',
  command: [find_program('localedef', required: false, disabler: true), '-i', 'C', '-f', 'UTF-8',
            '@OUTDIR@/zh_CN.UTF-8'])
languages = {
  '': [],
  '-chinese': ['env', 'LOCPATH=' + meson.current_build_dir(), 'LC_ALL=zh_CN.UTF-8',
               'LANGUAGE=zh_CN', 'TEST_CATALOGS=' + meson.project_build_root() / 'po'],
}
programs = {
  'arrangement': [executable('test-ui-arrangement', 'arrangement.c', dependencies: ui_rig_dep)],
  'wording': ['sh', '-c', '"$0" | msgcat --no-wrap - | "$1"', files('../../po/extract'),
              executable('test-ui-wording', 'wording.c', dependencies: ui_rig_dep)],
}
foreach name, program : programs
  foreach suffix, language : languages
    test('ui-' + name + suffix, xvfb_run,
      args: ['-a', '-s', '-screen 0 1366x768x24', language, program],
      depends: [chinese_locale, catalogs],
      suite: 'ui', protocol: 'tap', env: test_env, timeout: 300, is_parallel: false)
  endforeach
endforeach

if manual.length() > 0
  test('manual', find_program('manual.py'), args: manual, suite: 'docs')
endif

held_depth_helper = executable('held-depth-helper', 'held-helper.c', '../model/downloads.c',
  dependencies: depth_helper_dep)
test('ui-photo', find_program('with-models.py'),
  args: [held_depth_helper, xvfb_run.full_path(), '-a', '-s', '-screen 0 1366x768x24',
         executable('test-ui-photo', 'photo.c', dependencies: ui_rig_dep)],
  depends: depth_helper,
  suite: 'ui', protocol: 'tap', env: test_env, timeout: 300, is_parallel: false)
