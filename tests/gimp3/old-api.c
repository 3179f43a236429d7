// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/gimp3/old-api.h"

#include "core/base/base.h"

enum { MAX_ARGUMENTS = 3 };

static const GimpPlugInInfo *plug_in_info;
static const char *procedure_name, *last_error;
static const GimpParamDef *definitions;
static int n_definitions;

int32_t old_id(void *object) {
  return GIMP_IS_IMAGE(object) ? gimp_image_get_id(object) : gimp_item_get_id(object);
}

int32_t *old_take_ids(void *objects, int *count) {
  g_autofree GObject **array = objects;
  *count = array ? (int)gimp_core_object_array_get_length(array) : 0;
  int32_t *ids = g_new(int32_t, *count);
  for (int i = 0; i < *count; i++)
    ids[i] = old_id(array[i]);
  return ids;
}

int32_t old_channel_new(int32_t image, const char *name, int width, int height, double opacity,
                        const GimpRGB *color) {
  g_autoptr(GObject) object = G_OBJECT(gegl_color_new(NULL));
  gegl_color_set_pixel(GEGL_COLOR(object), babl_format("R'G'B'A double"), color);
  return old_id((gimp_channel_new)(IMAGE(image), name, width, height, opacity, GEGL_COLOR(object)));
}

void old_install_procedure(const char *name, int n_arguments, const GimpParamDef *arguments) {
  g_assert_cmpint(n_arguments, <=, MAX_ARGUMENTS);
  procedure_name = name;
  n_definitions = n_arguments;
  definitions = arguments;
}

static GimpValueArray *run(GimpProcedure *procedure, GimpProcedureConfig *config, void *data) {
  GimpParam arguments[MAX_ARGUMENTS] = {0}, *results = NULL;
  for (int i = 1; i < n_definitions; i++) {
    g_autoptr(GObject) object = NULL;
    g_object_get(config, definitions[i].name, &object, NULL);
    arguments[i].data.d_drawable = old_id(object);
  }
  int n_results = 0;
  plug_in_info->run_proc(procedure_name, n_definitions, arguments, &n_results, &results);
  // libgimp warns if GIMP hangs up before it says goodbye, and GLib tests make warnings fatal.
  g_log_set_always_fatal(G_LOG_FATAL_MASK);
  return gimp_procedure_new_return_values(procedure, results[0].data.d_status, NULL);
}

static GList *query_procedures(GimpPlugIn *plug_in) {
  return g_list_append(NULL, g_strdup(procedure_name));
}

static GimpProcedure *create_procedure(GimpPlugIn *plug_in, const char *name) {
  GimpProcedure *procedure =
      gimp_procedure_new(plug_in, name, GIMP_PDB_PROC_TYPE_PLUGIN, run, NULL, NULL);
  gimp_procedure_add_enum_argument(procedure, "run-mode", "", "", GIMP_TYPE_RUN_MODE,
                                   GIMP_RUN_NONINTERACTIVE, G_PARAM_READWRITE);
  for (int i = 1; i < n_definitions; i++)
    (definitions[i].type == GIMP_PDB_IMAGE ? gimp_procedure_add_image_argument
                                           : gimp_procedure_add_drawable_argument)(
        procedure, definitions[i].name, "", "", FALSE, G_PARAM_READWRITE);
  return procedure;
}

static gboolean set_i18n(GimpPlugIn *plug_in, const char *name, char **domain, char **folder) {
  return FALSE;
}

static void class_init(void *class, void *data) {
  GIMP_PLUG_IN_CLASS(class)->query_procedures = query_procedures;
  GIMP_PLUG_IN_CLASS(class)->create_procedure = create_procedure;
  GIMP_PLUG_IN_CLASS(class)->set_i18n = set_i18n;
}

int old_main(const GimpPlugInInfo *info, int argc, char **argv) {
  plug_in_info = info;
  info->query_proc();
  fb_init();
  const GType type =
      g_type_register_static_simple(GIMP_TYPE_PLUG_IN, "OldPlugIn", sizeof(GimpPlugInClass),
                                    class_init, sizeof(GimpPlugIn), NULL, 0);
#undef gimp_main
  return gimp_main(type, argc, argv);
}

GimpParam *old_run_filter(const char *name, int32_t image, int32_t drawable, int32_t depth,
                          const char *words) {
  GimpParam *params = g_new0(GimpParam, 2);
  GimpValueArray *results = gimp_procedure_run(
      gimp_pdb_lookup_procedure(gimp_get_pdb(), name), "image", IMAGE(image), "drawables",
      (void *[]){ITEM(drawable), NULL}, "depth", ITEM(depth), "settings", words, NULL);
  params[0].data.d_status = GIMP_VALUES_GET_ENUM(results, 0);
  if (params[0].data.d_status == GIMP_PDB_SUCCESS)
    params[1].data.d_drawable = old_id(GIMP_VALUES_GET_DRAWABLE(results, 1));
  else // libgimp's own refusals are only here, and not in gimp_pdb_get_last_error()
    last_error = g_intern_string(GIMP_VALUES_GET_STRING(results, 1));
  gimp_value_array_unref(results);
  return params;
}

const char *old_run_on_image(const char *name, int32_t image) {
  GimpValueArray *results = gimp_procedure_run(gimp_pdb_lookup_procedure(gimp_get_pdb(), name),
                                               "image", IMAGE(image), NULL);
  const bool worked = GIMP_VALUES_GET_ENUM(results, 0) == GIMP_PDB_SUCCESS;
  const char *message = worked ? NULL : g_intern_string(GIMP_VALUES_GET_STRING(results, 1));
  gimp_value_array_unref(results);
  return message;
}

const char *old_pdb_error(void) {
  return last_error;
}

int32_t old_file_load(const char *path) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  return old_id((gimp_file_load)(GIMP_RUN_NONINTERACTIVE, file));
}

gboolean old_file_save(int32_t image, const char *path) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  return (gimp_file_save)(GIMP_RUN_NONINTERACTIVE, IMAGE(image), file, NULL);
}

int32_t old_first(void *objects) {
  int count = 0;
  g_autofree int32_t *ids = old_take_ids(objects, &count);
  return count > 0 ? ids[0] : -1;
}
