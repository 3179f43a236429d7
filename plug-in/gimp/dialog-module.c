// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gimp/dialog-module.h"

#include "plug-in/interactive/interactive.h"

FbItemId fb_dialog_module_run(const FbArguments *arguments, GError **error) {
  FbCall call;
  if (!fb_call_parse(&call, arguments, error))
    return FB_NO_ID;
  const bool as_lens = fb_procedure_entry(arguments->procedure)->as_lens;
  const bool filled_in = fb_arguments_fill_dialog(arguments);
  const FbItemId result = arguments->mode == GIMP_RUN_INTERACTIVE
                              ? fb_run_dialog(&call, as_lens, filled_in, error)
                              : fb_run_last_values(&call, as_lens, error);
  gimp_displays_flush();
  return result;
}
