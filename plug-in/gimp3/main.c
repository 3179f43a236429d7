// SPDX-License-Identifier: GPL-3.0-or-later
// Registers the procedures with GIMP 3, and answers its calls.
#include "core/base/init.h"
#include "core/settings/help.h"
#include "plug-in/gimp3/arguments.h"
#include "plug-in/interactive/language.h"

// GIMP's own kinds of procedure replace the arguments of an interactive call with those of the last
// one, and store them in the image. The dialog has last values of its own, so this kind takes the
// arguments as they come.
G_DECLARE_FINAL_TYPE(FbProcedure, fb_procedure, FB, PROCEDURE, GimpProcedure)
struct _FbProcedure {
  GimpProcedure parent;
};
G_DEFINE_FINAL_TYPE(FbProcedure, fb_procedure, GIMP_TYPE_PROCEDURE)

static GimpValueArray *run(GimpProcedure *procedure, const GimpValueArray *arguments) {
  const GimpRunMode mode = g_value_get_enum(gimp_value_array_index(arguments, 0));
  GError *error = NULL;
  FbCall call;
  const FbItemId result = fb_arguments_read(procedure, arguments, &call, &error)
                              ? fb_procedure_run(mode, &call, &error)
                              : FB_NO_ID;
  const GimpPDBStatusType status = fb_procedure_status(error);
  if (status == GIMP_PDB_CANCEL)
    g_clear_error(&error);
  GimpValueArray *results = gimp_procedure_new_return_values(procedure, status, error);
  if (status == GIMP_PDB_SUCCESS)
    g_value_set_object(gimp_value_array_index(results, 1), ITEM(result));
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
  GList *names = NULL;
  for (const FbFilter *const *filter = fb_filters; *filter; filter++)
    names = g_list_append(names, fb_procedure_name(*filter));
  return names;
}

static GimpProcedure *create_procedure(GimpPlugIn *plug_in, const char *name) {
  g_free(fb_language_init(gimp_get_progname()));
  const FbFilter *filter = fb_procedure_filter(name);
  GimpProcedure *procedure = g_object_new(fb_procedure_get_type(), "plug-in", plug_in, "name", name,
                                          "procedure-type", GIMP_PDB_PROC_TYPE_PLUGIN, NULL);
  g_autofree char *help = fb_filter_help(filter);
  gimp_procedure_set_documentation(procedure, _(filter->blurb), help, NULL);
  gimp_procedure_set_attribution(procedure, FB_AUTHORS, FB_COPYRIGHT, FB_DATE);
  gimp_procedure_set_image_types(procedure, FB_IMAGE_TYPES);
  gimp_procedure_set_sensitivity_mask(procedure, GIMP_PROCEDURE_SENSITIVE_DRAWABLE);
  gimp_procedure_set_menu_label(procedure, _(fb_menu_label(filter)));
  gimp_procedure_add_menu_path(procedure, fb_menu_path(filter));
  fb_arguments_add(procedure, filter);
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
