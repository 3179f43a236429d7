// SPDX-License-Identifier: GPL-3.0-or-later
// What GEGL calls when it loads the module. Nothing else is exported.
#include "plug-in/gegl/operation.h"

#include <gegl-plugin.h>
#include <gmodule.h>

G_MODULE_EXPORT const char *g_module_check_init(GModule *module);
G_MODULE_EXPORT const GeglModuleInfo *gegl_module_query(GTypeModule *module);
G_MODULE_EXPORT gboolean gegl_module_register(GTypeModule *module);

// Types, and the destructors of each thread's scratch memory, last as long as the process.
const char *g_module_check_init(GModule *module) {
  g_module_make_resident(module);
  return NULL;
}

const GeglModuleInfo *gegl_module_query(GTypeModule *module) {
  static const GeglModuleInfo info = {GEGL_MODULE_ABI_VERSION};
  return &info;
}

gboolean gegl_module_register(GTypeModule *module) {
  fb_translations_init();
  for (const FbFilter *const *filter = fb_filters; *filter; filter++)
    fb_operation_register(*filter);
  return TRUE;
}
