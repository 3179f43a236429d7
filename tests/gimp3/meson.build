test_gimp_dep = declare_dependency(
  # The header comes before a file's own first line, too late for a file to ask for GNU's functions.
  compile_args: ['-D_GNU_SOURCE=', '-include', 'tests/gimp3/old-api.h'],
  link_with: static_library('old-api', 'old-api.c', dependencies: [core_dep, gimp_dep]),
  dependencies: [core_dep, gimp_dep],
)

test('gimp-arguments', run_gimp,
  args: [gimp_plug_in, '--python', files('arguments.py')],
  suite: 'gimp', protocol: 'tap', env: test_env, timeout: 900,
)
