reference_dep = declare_dependency(
  link_with: static_library('reference', 'frost.c', 'image.c', 'spread.c',
    '../support/patterns.c',
    # The formulas run on one thread, and watching them would be most of ThreadSanitizer's work.
    c_args: get_option('b_sanitize') == 'thread' ? ['-fno-sanitize=thread'] : [],
    dependencies: support_dep,
  ),
  dependencies: support_dep,
)
