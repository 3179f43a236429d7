// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gimp/version.h"

#include "plug-in/gimp3/arguments.h"
#include "plug-in/interactive/host-dialog.h"

#include <string.h>

// GIMP 3.0.4 passes "" for each of a loader's choices, as PCX's loader has, and then refuses its
// own call. Called directly, the loader gets its defaults. GIMP does not tell a plug-in which
// extensions or signatures a loader has registered, so only the refusal says which one it picked.
// In every language, that has the names of the procedure and of the argument's type.
GimpImage *fb_version_retry_load(GFile *file) {
  GimpPDB *pdb = gimp_get_pdb();
  g_autofree char *refusal = g_strdup(gimp_pdb_get_last_error(pdb));
  g_autoptr(GRegex) pattern = g_regex_new("file-[a-z0-9-]+-load", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (gimp_pdb_get_last_status(pdb) != GIMP_PDB_CALLING_ERROR || !strstr(refusal, "gchararray") ||
      !g_regex_match(pattern, refusal, 0, &match))
    return NULL;
  g_autofree char *name = g_match_info_fetch(match, 0);
  GimpProcedure *loader = gimp_pdb_lookup_procedure(pdb, name);
  if (!loader)
    return NULL;
  GimpValueArray *results =
      gimp_procedure_run(loader, "run-mode", GIMP_RUN_NONINTERACTIVE, "file", file, NULL);
  GimpImage *image = GIMP_VALUES_GET_ENUM(results, 0) == GIMP_PDB_SUCCESS
                         ? GIMP_VALUES_GET_IMAGE(results, 1)
                         : NULL;
  gimp_value_array_unref(results);
  return image;
}

typedef struct {
  FbHostWork *work;
  void *data;
} Temporary;

static GimpValueArray *run_temporary(GimpProcedure *procedure, GimpProcedureConfig *config,
                                     void *data) {
  const Temporary *temporary = data;
  temporary->work(temporary->data);
  return gimp_procedure_new_return_values(procedure, GIMP_PDB_SUCCESS, NULL);
}

void fb_version_add_temporary_procedure(const char *name, FbHostWork *work, void *data) {
  const Temporary temporary = {work, data};
  GimpProcedure *procedure =
      gimp_procedure_new(gimp_get_plug_in(), name, GIMP_PDB_PROC_TYPE_TEMPORARY, run_temporary,
                         g_memdup2(&temporary, sizeof temporary), g_free);
  fb_arguments_add_run_mode(procedure);
  fb_arguments_add_image(procedure);
  gimp_plug_in_add_temp_procedure(gimp_get_plug_in(), procedure);
  g_object_unref(procedure);
}

void fb_version_remove_temporary_procedure(const char *name) {
  gimp_plug_in_remove_temp_procedure(gimp_get_plug_in(), name);
}

bool fb_version_call_with_image(const char *name, GimpImage *image) {
  GimpProcedure *procedure = gimp_pdb_lookup_procedure(gimp_get_pdb(), name);
  if (!procedure)
    return false;
  GimpValueArray *results =
      gimp_procedure_run(procedure, "run-mode", GIMP_RUN_NONINTERACTIVE, "image", image, NULL);
  const bool succeeded = GIMP_VALUES_GET_ENUM(results, 0) == GIMP_PDB_SUCCESS;
  gimp_value_array_unref(results);
  return succeeded;
}

void fb_version_copy_link(GimpItem *to, GimpItem *from) {
}

char *fb_version_theme(void) {
  g_autofree char *theme = gimp_gimprc_query("theme");
  return g_strcmp0(theme, "System") == 0 ? g_steal_pointer(&theme)
                                         : gimp_gimprc_query("theme-color-scheme");
}

void fb_version_check_greys(uint8_t greys[2]) {
  GeglColor *colors[] = {gegl_color_duplicate((GeglColor *)gimp_check_custom_color1()),
                         gegl_color_duplicate((GeglColor *)gimp_check_custom_color2())};
  gimp_checks_get_colors(gimp_check_type(), &colors[0], &colors[1]);
  for (int i = 0; i < 2; i++) {
    gegl_color_get_pixel(colors[i], babl_format("Y' u8"), &greys[i]);
    g_object_unref(colors[i]);
  }
}

const char *fb_host_script_images(void) {
  return "(car (gimp-get-images))";
}

char *fb_host_script_call(const char *filter_name, bool has_depth, const char *words) {
  return g_strdup_printf("(plug-in-%s #:run-mode RUN-NONINTERACTIVE\n"
                         "    #:image image #:drawables (vector layer)%s\n"
                         "    #:settings %s)",
                         filter_name, has_depth ? " #:depth depth" : "", words);
}
