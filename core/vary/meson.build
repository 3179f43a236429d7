core_sources += files('band.c', 'discs.c', 'gather.c', 'layer.c', 'map.c', 'members.c', 'outline.c',
  'outside.c', 'shares.c', 'survey.c', 'vary-settings.c', 'vary.c', 'varying.c')
kernel_sources += files('band-kernels.c', 'gather-kernels.c', 'share-kernels.c')
