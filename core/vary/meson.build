core_sources += files('outside.c', 'vary-settings.c', 'vary.c')

subdir('discs')
subdir('layers')
subdir('shares')
