settings_page = executable('settings-page', 'settings-page.c', dependencies: support_dep)
settings_page_path = meson.project_source_root() / 'docs/settings.md'

run_target('settings-page-update', command: [settings_page, '--write', settings_page_path],
  env: test_env)
test('settings-page', settings_page, args: ['--check', settings_page_path],
  suite: 'docs', protocol: 'tap', env: test_env)

test('readmes', find_program('readmes.py'), args: files('../../README.md', '../../README.zh-CN.md'),
  suite: 'docs')
