dialog_module = shared_module('dialog', 'version.c',
  dependencies: [interactive_dep, gimp_dep],
  kwargs: dialog_module_kwargs,
)

gimp_plug_in = executable('frostbloom', 'arguments.c', 'main.c', 'version.c',
  dependencies: [batch_dep, properties_dep, gegl_offer_dep, gimp_dep, gmodule_dep],
  link_depends: dialog_module,
  kwargs: program_kwargs,
)
