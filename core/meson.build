gegl_dep = dependency('gegl-0.4', include_type: 'system')
core_deps = [
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  gegl_dep,
  dependency('lcms2', include_type: 'system'),
  dependency('pango', include_type: 'system'),
  cc.find_library('m'),
]
core_sources = files(
  'base/base.c', 'base/memo.c', 'base/memory.c', 'base/parallel.c',
  'pixels/codec.c', 'pixels/curves.c', 'pixels/format.c', 'pixels/picture.c',
  'keys/keys.c', 'keys/words.c',
  'stages/blend.c', 'stages/cache.c', 'stages/edge.c', 'stages/graph.c', 'stages/picture.c',
  'stages/resample.c',
  'filter/job.c', 'filter/settings.c', 'filter/shape.c',
  'presets/presets.c', 'presets/store.c',
  'render.c',
)
kernel_sources = files(
  'pixels/codec-kernels.c', 'stages/blend-kernels.c', 'stages/resample-kernels.c',
)
foreach module : ['io', 'blur', 'model', 'movie', 'depth', 'lens', 'frost', 'spread']
  subdir(module)
endforeach

# Each kernel file is compiled once for each instruction set; base/isa.h picks one at run time.
instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {'avx2': ['-mavx2', '-mfma']}
endif

# Carrying loads from one turn of a loop to the next makes GCC spill the blur's registers.
kernel_flags = cc.get_supported_arguments('-ffp-contract=fast', '-fno-predictive-commoning')

kernel_libraries = []
foreach name, flags : instruction_sets
  kernel_libraries += static_library('kernels-' + name, kernel_sources,
    c_args: ['-DFB_ISA_NAME=' + name] + kernel_flags + flags,
    include_directories: root_include,
    dependencies: core_deps,
  )
endforeach

core_dep = declare_dependency(
  link_with: static_library('core', core_sources,
    link_whole: kernel_libraries,
    include_directories: root_include,
    dependencies: core_deps,
  ),
  include_directories: root_include,
  dependencies: core_deps,
)
