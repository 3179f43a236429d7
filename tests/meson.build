test_env = environment({
  'FROSTBLOOM_TEST_DATA': get_option('test_data'),
  'XDG_CONFIG_HOME': meson.current_build_dir() / 'config',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
  'XDG_DATA_HOME': meson.current_build_dir() / 'data', # build-aux/test puts ONNX Runtime there
  'FROSTBLOOM_DEPTH_HELPER': depth_helper.full_path(),
  'FROSTBLOOM_DEPTH_MODEL': '',
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'LSAN_OPTIONS': 'suppressions=@0@:print_suppressions=0'.format(
    meson.current_source_dir() / 'support/leaks.supp'),
})

support_dep = declare_dependency(
  sources: get_option('b_sanitize') == 'thread' ? files('support/visible-locks.c') : [],
  link_with: static_library('test-support', 'support/support.c', dependencies: core_dep),
  dependencies: core_dep,
)

subdir('scene')

# The suite "core" needs neither GIMP nor a display, and also runs under the sanitizers. Those of its
# tests that are also in "survey" try many inputs on code that the others run on threads already, or
# that has no threads, so ThreadSanitizer leaves them out.
subdir('reference')
subdir('core')
subdir('kernels')
subdir('depth')
subdir('fit')
subdir('formats')
subdir('model')
subdir('vary')
subdir('matte')
subdir('spread')
subdir('presets')
subdir('docs')
subdir('ui')
subdir('canvas')
subdir('lens')
subdir('gegl')
subdir('batch')

# The tests inside GIMP use 2.10's interface, which gimp3/ provides on GIMP 3.
run_gimp = find_program('gimp/run-gimp')
test_gimp_dep = gimp_dep
if gimp_major == 3
  subdir('gimp3')
endif
subdir('gimp')
subdir('glass')
subdir('cards')
subdir('animation')
subdir('same-pixels')
subdir('gimp-dialog')
subdir('wayland')
subdir('bench')
