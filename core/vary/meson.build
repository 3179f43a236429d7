core_sources += files('vary-settings.c', 'vary.c')

subdir('discs')
subdir('layers')
subdir('shares')
