// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gimp/procedure.h"

#include "plug-in/interactive/interactive.h"

char *fb_procedure_name(const FbFilter *filter) {
  return g_strconcat("plug-in-", filter->name, NULL);
}

const FbFilter *fb_procedure_filter(const char *name) {
  const FbFilter *const *filter = fb_filters;
  while (*filter && !g_str_has_suffix(name, (*filter)->name))
    filter++;
  return *filter;
}

FbItemId fb_procedure_run(GimpRunMode mode, const FbCall *call, GError **error) {
  if (mode == GIMP_RUN_NONINTERACTIVE)
    return fb_call_apply(call, error);
  const FbItemId result =
      mode == GIMP_RUN_INTERACTIVE ? fb_run_dialog(call, error) : fb_run_last_values(call, error);
  gimp_displays_flush();
  return result;
}

GimpPDBStatusType fb_procedure_status(const GError *error) {
  if (!error)
    return GIMP_PDB_SUCCESS;
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return GIMP_PDB_CANCEL;
  return g_error_matches(error, FB_ERROR, FB_ERROR_SETTING) ? GIMP_PDB_CALLING_ERROR
                                                            : GIMP_PDB_EXECUTION_ERROR;
}
