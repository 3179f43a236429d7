project('frostbloom', 'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_DEFAULT_SOURCE',
  '-DG_LOG_DOMAIN="Frostbloom"',
  '-DGETTEXT_PACKAGE="frostbloom"',
  '-DFB_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wshadow', '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wvla', '-Wformat-security',
    '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-fno-math-errno',
  ),
  language: 'c',
)
root_include = include_directories('.')

subdir('core')
subdir('ui')
subdir('plug-in')
subdir('po')
subdir('tests')
