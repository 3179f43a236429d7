// SPDX-License-Identifier: GPL-3.0-or-later
// Registers the procedures with GIMP 2.10, and answers its calls.
#include "core/render.h"
#include "plug-in/batch/batch.h"
#include "plug-in/gimp/run.h"
#include "plug-in/gimp/watchdog.h"

static void install_batch(const GimpParamDef *run_mode) {
  GimpParamDef arguments[1 + FB_N_BATCH_ARGUMENTS] = {*run_mode};
  for (int i = 0; i < FB_N_BATCH_ARGUMENTS; i++)
    arguments[1 + i] = (GimpParamDef){GIMP_PDB_STRING, (char *)fb_batch_arguments[i].name,
                                      (char *)fb_batch_arguments[i].help};
  g_autofree char *help = fb_batch_help();
  gimp_install_procedure(FB_BATCH_PROCEDURE, fb_batch_blurb, help, FB_AUTHORS, FB_COPYRIGHT,
                         FB_DATE, NULL, NULL, GIMP_PLUGIN, G_N_ELEMENTS(arguments), 0, arguments,
                         NULL);
}

static void query(void) {
  // Script-Fu insists on an exact number of arguments, so this list must never grow.
  static const GimpParamDef arguments[] = {
      {GIMP_PDB_INT32, "run-mode",
       "The run mode { RUN-INTERACTIVE (0), RUN-NONINTERACTIVE (1), RUN-WITH-LAST-VALS (2) }"},
      {GIMP_PDB_IMAGE, "image", "The image"},
      {GIMP_PDB_DRAWABLE, "drawable", "The layer, mask or channel to filter"},
      {GIMP_PDB_DRAWABLE, "depth", "A depth map in any open image, or -1 for none"},
      {GIMP_PDB_STRING, "settings", "key=value words; the help lists them"},
  };
  static const GimpParamDef results[] = {
      {GIMP_PDB_DRAWABLE, "result", "The drawable that holds the result"}};

  g_autofree char *locale = fb_language_init();
  gimp_plugin_domain_register(GETTEXT_PACKAGE, locale);
  for (const FbMenuEntry *entry = fb_menu_entries(); entry->name; entry++) {
    g_autofree char *name = fb_procedure_name(entry);
    g_autofree char *help = fb_procedure_help(entry);
    gimp_install_procedure(name, entry->blurb, help, FB_AUTHORS, FB_COPYRIGHT, FB_DATE,
                           entry->menu_label, FB_IMAGE_TYPES, GIMP_PLUGIN, G_N_ELEMENTS(arguments),
                           G_N_ELEMENTS(results), arguments, results);
    g_autofree char *menu = fb_menu_path(entry->filter);
    gimp_plugin_menu_register(name, menu);
  }
  gimp_install_procedure(FB_UPDATE_PROCEDURE, fb_update_blurb, fb_update_help, FB_AUTHORS,
                         FB_COPYRIGHT, FB_DATE, fb_update_label, FB_IMAGE_TYPES, GIMP_PLUGIN, 2, 0,
                         arguments, NULL);
  g_autofree char *update_menu = fb_menu_path(fb_filter_with_key("source"));
  gimp_plugin_menu_register(FB_UPDATE_PROCEDURE, update_menu);
  install_batch(&arguments[0]);
  gimp_install_procedure(FB_WATCHDOG_PROCEDURE, fb_watchdog_blurb, "", FB_AUTHORS, FB_COPYRIGHT,
                         FB_DATE, NULL, NULL, GIMP_PLUGIN, 2, 0, arguments, NULL);
}

static void answer_batch(int n_arguments, const GimpParam *arguments, GError **error) {
  const char *texts[FB_N_BATCH_ARGUMENTS] = {0};
  for (int i = 0; i < MIN(FB_N_BATCH_ARGUMENTS, n_arguments - 1); i++)
    texts[i] = arguments[1 + i].data.d_string;
  fb_batch_run(texts, error);
}

// From the menu, the last two arguments are left out.
static FbItemId answer(const char *name, int n_arguments, const GimpParam *arguments,
                       GError **error) {
  const FbArguments given = {
      .procedure = name,
      .mode = arguments[0].data.d_int32,
      .image = arguments[1].data.d_image,
      .drawable = arguments[2].data.d_drawable,
      .depth = n_arguments > 3 ? arguments[3].data.d_drawable : FB_NO_ID,
      .settings = n_arguments > 4 ? arguments[4].data.d_string : "",
  };
  return fb_procedure_run(&given, error);
}

static void run(const char *name, int n_arguments, const GimpParam *arguments, int *n_results,
                GimpParam **results) {
  static GimpParam values[2];
  values[0] = (GimpParam){GIMP_PDB_STATUS, {.d_status = GIMP_PDB_SUCCESS}};
  *results = values;
  *n_results = 1;
  if (g_str_equal(name, FB_WATCHDOG_PROCEDURE)) {
    fb_watchdog_run(gimp_image_get_by_id(arguments[1].data.d_image));
    return;
  }
  g_free(fb_language_init());
  fb_init();
  gimp_plugin_enable_precision(); // GIMP would otherwise pass every picture off as 8 bits

  GError *error = NULL; // its message must outlive this function
  FbItemId result = FB_NO_ID;
  if (g_str_equal(name, FB_BATCH_PROCEDURE))
    answer_batch(n_arguments, arguments, &error);
  else if (g_str_equal(name, FB_UPDATE_PROCEDURE))
    fb_update_run(arguments[0].data.d_int32, arguments[1].data.d_image, &error);
  else
    result = answer(name, n_arguments, arguments, &error);
  values[0] = (GimpParam){GIMP_PDB_STATUS, {.d_status = fb_procedure_status(error)}};
  values[1] = error ? (GimpParam){GIMP_PDB_STRING, {.d_string = error->message}}
                    : (GimpParam){GIMP_PDB_DRAWABLE, {.d_drawable = result}};
  *n_results = fb_procedure_status(error) == GIMP_PDB_CANCEL || (result == FB_NO_ID && !error)
                   ? 1
                   : G_N_ELEMENTS(values);
}

const GimpPlugInInfo PLUG_IN_INFO = {.query_proc = query, .run_proc = run};

MAIN()
