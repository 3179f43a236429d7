depth_support_dep = declare_dependency(
  link_with: static_library('depth-support', 'helpers.c', 'writers.c', dependencies: support_dep),
  dependencies: [support_dep, scene_dep],
)

foreach name : ['auto', 'colors', 'upsample', 'files', 'fuzz', 'reading', 'real']
  test('depth-' + name, executable('test-depth-' + name, name + '.c', dependencies: depth_support_dep),
    suite: name == 'auto' ? ['core', 'survey'] : 'core',
    protocol: 'tap', env: test_env, timeout: 900)
endforeach

test('depth-embedded',
  executable('test-depth-embedded', 'embedded.c', 'phone-writers.c', dependencies: depth_support_dep),
  suite: 'core', protocol: 'tap', env: test_env, timeout: 900)

test('depth-subject',
  executable('test-depth-subject', 'subject.c', dependencies: [depth_support_dep, reference_dep]),
  suite: 'core', protocol: 'tap', env: test_env, timeout: 900)

test('depth-photo', executable('test-depth-photo', 'photo.c', dependencies: depth_support_dep),
  suite: 'core', protocol: 'tap', env: test_env, depends: depth_helper, timeout: 900)
