core_sources += files('export.c', 'frames.c', 'mp4.c', 'reel.c', 'timeline.c', 'webp.c')

# Both are small enough to link. Without them, exporting a GIF says what is missing.
gif_deps = [
  cc.find_library('gif', has_headers: 'gif_lib.h', required: false),
  dependency('imagequant', required: false, include_type: 'system'),
]
with_gif = gif_deps[0].found() and gif_deps[1].found()
if with_gif
  core_sources += files('gif.c')
  core_deps += gif_deps
endif
core_deps += declare_dependency(compile_args: '-DFB_WITH_GIF=@0@'.format(with_gif.to_int()))
