// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gimp/run.h"

#include "plug-in/gimp/dialog-module.h"

// GIMP may have been given a link to the program.
static char *beside_program(const char *name) {
  g_autofree char *program = fb_path_follow_links(gimp_get_progname());
  g_autofree char *folder = g_path_get_dirname(program);
  return g_build_filename(folder, name, NULL);
}

char *fb_language_init(void) {
  char *folder = beside_program("locale");
  bindtextdomain(GETTEXT_PACKAGE, folder);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  return folder;
}

static FbItemId run_in_module(const FbArguments *arguments, GError **error) {
  g_autofree char *path = beside_program("dialog." G_MODULE_SUFFIX);
  GModule *module = g_module_open(path, G_MODULE_BIND_LAZY);
  FbDialogModuleRun *run = NULL;
  if (module && g_module_symbol(module, "fb_dialog_module_run", (void **)&run))
    return run(arguments, error);
  fb_fail(error, FB_ERROR_INPUT, _("The dialog cannot be loaded. Install Frostbloom again. %s"),
          g_module_error());
  return FB_NO_ID;
}

bool fb_update_run(GimpRunMode mode, FbImageId image, GError **error) {
  const bool attending = mode != GIMP_RUN_NONINTERACTIVE;
  const bool updated = fb_frosts_update(image, attending, error);
  if (attending)
    gimp_displays_flush();
  return updated;
}

FbItemId fb_procedure_run(const FbArguments *arguments, GError **error) {
  if (arguments->mode != GIMP_RUN_NONINTERACTIVE)
    return run_in_module(arguments, error);
  FbCall call;
  return fb_call_parse(&call, arguments, error) ? fb_call_apply(&call, error) : FB_NO_ID;
}
