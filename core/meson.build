gegl_dep = dependency('gegl-0.4', include_type: 'system')
core_deps = [
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  gegl_dep,
  dependency('lcms2', include_type: 'system'),
  dependency('pango', include_type: 'system'),
  cc.find_library('m'),
]

config = configuration_data()
config.set_quoted('FB_PLUG_IN_FOLDER', plug_in_folder)
config.set_quoted('FB_COMMANDS_FOLDER', commands_folder)
config.set_quoted('FB_SYSTEM_LIBRARY_FOLDER', dependency('gio-2.0').get_variable('libdir'))
config.set10('FB_ONE_FOLDER', one_folder)
config.set10('FB_WITH_OPENEXR', exr_dep.found())
config.set10('FB_WITH_HEIF', heif_dep.found())
config.set10('FB_WITH_MODEL', curl_dep.found())
configure_file(output: 'build-config.h', configuration: config)

core_sources = files(
  'base/base.c', 'base/memo.c', 'base/memory.c', 'base/parallel.c', 'base/system.c',
  'pixels/codec.c', 'pixels/curves.c', 'pixels/format.c', 'pixels/picture.c',
  'keys/keys.c', 'keys/words.c',
  'stages/blend.c', 'stages/blocks.c', 'stages/cache.c', 'stages/edge.c', 'stages/graph.c', 'stages/picture.c',
  'stages/resample.c',
  'filter/job.c', 'filter/settings.c', 'filter/shape.c',
  'presets/presets.c', 'presets/store.c',
  'render.c',
)
kernel_sources = files(
  'pixels/codec-kernels.c', 'stages/blend-kernels.c', 'stages/resample-kernels.c',
)
foreach module : ['io', 'blur', 'model', 'movie', 'depth', 'matte', 'lens', 'frost', 'spread']
  subdir(module)
endforeach

# Each kernel file is compiled once for each instruction set; base/isa.h picks one at run time.
instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  # On Windows GCC aligns the stack to 16 bytes, yet spills 32-byte vectors with aligned moves.
  unaligned = windows and cc.get_id() == 'gcc' ? ['-Wa,-muse-unaligned-vector-move'] : []
  instruction_sets += {'avx2': ['-mavx2', '-mfma'] + unaligned}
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

manifest = []
if windows
  manifest = import('windows').compile_resources('base/windows.rc',
    depend_files: 'base/windows.manifest', include_directories: include_directories('base'))
endif

core_dep = declare_dependency(
  sources: manifest,
  link_with: static_library('core', core_sources,
    link_whole: kernel_libraries,
    include_directories: root_include,
    dependencies: core_deps,
  ),
  include_directories: root_include,
  dependencies: core_deps,
)
