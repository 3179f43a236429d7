# Tools that fit the constants again. The Python scripts beside them need no build.
corpus_dep = declare_dependency(
  link_with: static_library('depth-corpus', 'corpus.c', dependencies: depth_support_dep),
  dependencies: depth_support_dep,
)

executable('fit-depth-weights', 'depth-weights.c', dependencies: corpus_dep)

test('depth-corpus', executable('test-depth-corpus', 'test-corpus.c', dependencies: corpus_dep),
  suite: ['core', 'survey'], protocol: 'tap', env: test_env, timeout: 900,
)
