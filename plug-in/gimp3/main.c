// SPDX-License-Identifier: GPL-3.0-or-later
// Registers the procedures with GIMP 3, and answers its calls.
#include "core/render.h"
#include "plug-in/batch/batch.h"
#include "plug-in/gegl/offer.h"
#include "plug-in/gimp/run.h"
#include "plug-in/gimp/watchdog.h"
#include "plug-in/gimp3/arguments.h"

// GIMP's own kinds of procedure replace the arguments of an interactive call with those of the last
// one, and store them in the image. The dialog has last values of its own, so this kind takes the
// arguments as they come.
G_DECLARE_FINAL_TYPE(FbProcedure, fb_procedure, FB, PROCEDURE, GimpProcedure)
struct _FbProcedure {
  GimpProcedure parent;
};
G_DEFINE_FINAL_TYPE(FbProcedure, fb_procedure, GIMP_TYPE_PROCEDURE)

static GimpValueArray *run_batch(GimpProcedure *procedure, const GimpValueArray *arguments) {
  const char *texts[FB_N_BATCH_ARGUMENTS];
  for (int i = 0; i < FB_N_BATCH_ARGUMENTS; i++)
    texts[i] = g_value_get_string(gimp_value_array_index(arguments, 1 + i));
  GError *error = NULL;
  fb_batch_run(texts, &error);
  return gimp_procedure_new_return_values(procedure, fb_procedure_status(error), error);
}

static GimpValueArray *run_update(GimpProcedure *procedure, const GimpValueArray *arguments) {
  GError *error = NULL;
  fb_update_run(g_value_get_enum(gimp_value_array_index(arguments, 0)),
                gimp_image_get_id(g_value_get_object(gimp_value_array_index(arguments, 1))),
                &error);
  return gimp_procedure_new_return_values(procedure, fb_procedure_status(error), error);
}

static GimpValueArray *run(GimpProcedure *procedure, const GimpValueArray *arguments) {
  if (g_str_equal(gimp_procedure_get_name(procedure), FB_BATCH_PROCEDURE))
    return run_batch(procedure, arguments);
  if (g_str_equal(gimp_procedure_get_name(procedure), FB_UPDATE_PROCEDURE))
    return run_update(procedure, arguments);
  GError *error = NULL;
  FbArguments given;
  const FbItemId result = fb_arguments_read(procedure, arguments, &given, &error)
                              ? fb_procedure_run(&given, &error)
                              : FB_NO_ID;
  const GimpPDBStatusType status = fb_procedure_status(error);
  if (status == GIMP_PDB_CANCEL)
    g_clear_error(&error);
  GimpValueArray *results = gimp_procedure_new_return_values(procedure, status, error);
  if (status == GIMP_PDB_SUCCESS)
    g_value_set_object(gimp_value_array_index(results, 1), gimp_item_get_by_id(result));
  return results;
}

static void fb_procedure_class_init(FbProcedureClass *class) {
  GIMP_PROCEDURE_CLASS(class)->run = run;
}

static void fb_procedure_init(FbProcedure *self) {
}

G_DECLARE_FINAL_TYPE(FbPlugIn, fb_plug_in, FB, PLUG_IN, GimpPlugIn)
struct _FbPlugIn {
  GimpPlugIn parent;
};
G_DEFINE_FINAL_TYPE(FbPlugIn, fb_plug_in, GIMP_TYPE_PLUG_IN)

static GList *query_procedures(GimpPlugIn *plug_in) {
  fb_offer_gegl_module();
  GList *names = g_list_append(NULL, g_strdup(FB_BATCH_PROCEDURE));
  names = g_list_append(names, g_strdup(FB_WATCHDOG_PROCEDURE));
  names = g_list_append(names, g_strdup(FB_UPDATE_PROCEDURE));
  for (const FbMenuEntry *entry = fb_menu_entries(); entry->name; entry++)
    names = g_list_append(names, fb_procedure_name(entry));
  return names;
}

static void describe_batch(GimpProcedure *procedure) {
  g_autofree char *help = fb_batch_help();
  gimp_procedure_set_documentation(procedure, _(fb_batch_blurb), help, NULL);
  fb_arguments_add_run_mode(procedure);
  for (int i = 0; i < FB_N_BATCH_ARGUMENTS; i++)
    gimp_procedure_add_string_argument(procedure, fb_batch_arguments[i].name,
                                       fb_batch_arguments[i].name, fb_batch_arguments[i].help, "",
                                       G_PARAM_READWRITE);
}

static void describe_filter(GimpProcedure *procedure, const FbMenuEntry *entry) {
  g_autofree char *help = fb_procedure_help(entry);
  gimp_procedure_set_documentation(procedure, _(entry->blurb), help, NULL);
  gimp_procedure_set_image_types(procedure, FB_IMAGE_TYPES);
  gimp_procedure_set_sensitivity_mask(procedure, GIMP_PROCEDURE_SENSITIVE_DRAWABLE);
  gimp_procedure_set_menu_label(procedure, _(entry->menu_label));
  g_autofree char *menu = fb_menu_path(entry->filter);
  gimp_procedure_add_menu_path(procedure, menu);
  fb_arguments_add_run_mode(procedure);
  fb_arguments_add(procedure, entry->filter);
}

static void describe_update(GimpProcedure *procedure) {
  gimp_procedure_set_documentation(procedure, _(fb_update_blurb), _(fb_update_help), NULL);
  gimp_procedure_set_image_types(procedure, FB_IMAGE_TYPES);
  gimp_procedure_set_sensitivity_mask(procedure, GIMP_PROCEDURE_SENSITIVE_DRAWABLE |
                                                     GIMP_PROCEDURE_SENSITIVE_DRAWABLES |
                                                     GIMP_PROCEDURE_SENSITIVE_NO_DRAWABLES);
  gimp_procedure_set_menu_label(procedure, _(fb_update_label));
  g_autofree char *menu = fb_menu_path(fb_filter_with_key("source"));
  gimp_procedure_add_menu_path(procedure, menu);
  fb_arguments_add_run_mode(procedure);
  fb_arguments_add_image(procedure);
}

static GimpValueArray *run_watchdog(GimpProcedure *procedure, GimpProcedureConfig *config,
                                    void *data) {
  g_autoptr(GimpImage) image = NULL;
  g_object_get(config, "image", &image, NULL);
  fb_watchdog_run(image);
  return gimp_procedure_new_return_values(procedure, GIMP_PDB_SUCCESS, NULL);
}

static GimpProcedure *create_watchdog(GimpPlugIn *plug_in) {
  GimpProcedure *procedure = gimp_procedure_new(
      plug_in, FB_WATCHDOG_PROCEDURE, GIMP_PDB_PROC_TYPE_PLUGIN, run_watchdog, NULL, NULL);
  gimp_procedure_set_attribution(procedure, FB_AUTHORS, FB_COPYRIGHT, FB_DATE);
  gimp_procedure_set_documentation(procedure, fb_watchdog_blurb, NULL, NULL);
  fb_arguments_add_run_mode(procedure);
  fb_arguments_add_image(procedure);
  return procedure;
}

static GimpProcedure *create_procedure(GimpPlugIn *plug_in, const char *name) {
  if (g_str_equal(name, FB_WATCHDOG_PROCEDURE))
    return create_watchdog(plug_in);
  g_free(fb_language_init());
  const FbMenuEntry *entry = fb_procedure_entry(name);
  GimpProcedure *procedure = g_object_new(fb_procedure_get_type(), "plug-in", plug_in, "name", name,
                                          "procedure-type", GIMP_PDB_PROC_TYPE_PLUGIN, NULL);
  gimp_procedure_set_attribution(procedure, FB_AUTHORS, FB_COPYRIGHT, FB_DATE);
  if (entry)
    describe_filter(procedure, entry);
  else if (g_str_equal(name, FB_UPDATE_PROCEDURE))
    describe_update(procedure);
  else
    describe_batch(procedure);
  return procedure;
}

// fb_language_init() finds the catalogs, also through a link to the program.
static gboolean set_i18n(GimpPlugIn *plug_in, const char *name, char **domain, char **folder) {
  return FALSE;
}

static void fb_plug_in_class_init(FbPlugInClass *class) {
  GIMP_PLUG_IN_CLASS(class)->query_procedures = query_procedures;
  GIMP_PLUG_IN_CLASS(class)->create_procedure = create_procedure;
  GIMP_PLUG_IN_CLASS(class)->set_i18n = set_i18n;
}

static void fb_plug_in_init(FbPlugIn *self) {
}

int main(int argc, char **argv) {
  fb_init(); // before libgimp starts GEGL the slow way
  return gimp_main(fb_plug_in_get_type(), argc, argv);
}
