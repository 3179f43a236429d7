ui_sources += files('export.c')
