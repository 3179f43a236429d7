ui_deps = [core_dep, dependency('gtk+-3.0', version: '>= 3.24', include_type: 'system')]
ui_sources = files('aiming.c', 'applying.c', 'desktop.c', 'dialog.c', 'document.c', 'help.c',
  'history.c', 'looks.c', 'mnemonic.c', 'model.c', 'pairing.c', 'sidecars.c', 'style.c',
  'widgets.c', 'wording.c')

foreach folder : ['render', 'preview', 'controls', 'filters', 'animation', 'lens']
  subdir(folder)
endforeach

ui_dep = declare_dependency(
  link_with: static_library('ui', ui_sources, dependencies: ui_deps),
  dependencies: ui_deps,
)
