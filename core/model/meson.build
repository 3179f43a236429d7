core_sources += files('cache.c', 'downloads.c', 'files.c', 'helper.c', 'input.c', 'model.c', 'setup.c')
