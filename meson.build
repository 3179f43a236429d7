project('frostbloom', 'c', 'cpp',
  version: '0.5.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
# Each filter keeps its own structure in the bytes of FbSettings.own, which strict aliasing forbids.
add_project_arguments(
  '-fno-strict-aliasing',
  '-D_DEFAULT_SOURCE',
  '-DG_LOG_DOMAIN="Frostbloom"',
  '-DGETTEXT_PACKAGE="frostbloom"',
  cc.get_supported_arguments(
    '-Wshadow', '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wvla', '-Wformat-security',
    '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-fno-math-errno',
  ),
  language: 'c',
)
root_include = include_directories('.')

gimp_api = get_option('gimp')
if gimp_api == 'auto'
  gimp_api = dependency('gimp-3.0', required: false).found() ? '3' : '2'
endif
gimp_dep = dependency('gimp-@0@.0'.format(gimp_api), version: '>= 2.10', include_type: 'system')
gimp_major = gimp_api.to_int()

windows = host_machine.system() == 'windows'
exr_dep = dependency('OpenEXR', version: '>= 3.1', required: get_option('openexr'), include_type: 'system')
heif_dep = dependency('libheif', version: '>= 1.15', required: get_option('heif'), include_type: 'system')
curl_dep = dependency('libcurl', version: '>= 7.85', required: get_option('model'), include_type: 'system')
summary({
  'OpenEXR files': exr_dep.found(),
  'Depth maps in HEIC photos (libheif)': heif_dep.found(),
  'Depth from the photo (libcurl)': curl_dep.found(),
}, bool_yn: true)

# A user's folder is named for the release, as in GIMP/2.10 and GIMP/3.0.
if get_option('user_install')
  settings_folder = {'windows': '$APPDATA', 'darwin': '$HOME/Library/Application Support'}.get(
    host_machine.system(), '${XDG_CONFIG_HOME:-$HOME/.config}')
  gimp_folder = run_command('sh', '-c', 'printf %s "${GIMP@0@_DIRECTORY:-@1@/GIMP/@0@.@2@}"'.format(
      gimp_major, settings_folder, gimp_dep.version().split('.')[1]),
    check: true).stdout()
  programs_prefix = run_command('sh', '-c', 'printf %s "$HOME/.local"', check: true).stdout()
else
  gimp_folder = gimp_dep.get_variable('gimplibdir')
  programs_prefix = get_option('prefix')
endif
plug_in_folder = get_option('folder') == '' ? gimp_folder / 'plug-ins' / 'frostbloom' : get_option('folder')

# In one folder, the commands and the GEGL module lie beside the plug-in, and there are no man pages.
one_folder = windows or get_option('folder') != ''
commands_folder = one_folder ? plug_in_folder : programs_prefix / get_option('bindir')
manuals_folder = programs_prefix / get_option('mandir') / 'man1'

subdir('core')
subdir('ui')
subdir('plug-in')
subdir('po')
subdir('build-aux')
if get_option('tests') and curl_dep.found()
  subdir('tests')
elif get_option('tests')
  warning('The tests are left out, because they need libcurl.')
endif
