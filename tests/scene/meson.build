scene_dep = declare_dependency(
  link_with: static_library('scene',
    'bvh.c', 'light.c', 'mesh.c', 'plants.c', 'pond.c', 'props.c', 'scene.c', 'sky.c',
    dependencies: core_dep,
  ),
  dependencies: core_dep,
)

scene_program = executable('frostbloom-scene', 'main.c', dependencies: scene_dep)

test('scene', executable('test-scene', 'test-scene.c', dependencies: [scene_dep, support_dep]),
  suite: 'core', protocol: 'tap', env: test_env,
)
