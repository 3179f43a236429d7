# `build-aux/benchmark` builds and runs these.
alias_target('benchmark-tools', gimp_plug_in, gegl_module, depth_helper, scene_program,
  export_movie, batch_command,
  shared_module('bridge', 'bridge.c', 'trace.c', dependencies: [core_dep, scene_dep],
    link_args: '-Wl,--wrap=fb_parallel_tiles,--wrap=gegl_parallel_distribute'),
  executable('extreme-call', 'extreme-call.c', dependencies: core_dep),
  executable('copy-pixels', 'copy-pixels.c', dependencies: test_gimp_dep),
)
