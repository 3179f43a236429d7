// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gimp/version.h"

#include "plug-in/interactive/host-dialog.h"

// 2.10 calls every loader properly the first time.
GimpImage *fb_version_retry_load(GFile *file) {
  return NULL;
}

// 2.10 hands a temporary procedure no data of its own.
static struct {
  FbHostWork *work;
  void *data;
} temporary;

static void run_temporary(const char *name, int n_arguments, const GimpParam *arguments,
                          int *n_results, GimpParam **results) {
  static GimpParam status = {GIMP_PDB_STATUS, {.d_status = GIMP_PDB_SUCCESS}};
  temporary.work(temporary.data);
  *n_results = 1;
  *results = &status;
}

void fb_version_add_temporary_procedure(const char *name, FbHostWork *work, void *data) {
  static const GimpParamDef arguments[] = {{GIMP_PDB_INT32, "run-mode", "The run mode"},
                                           {GIMP_PDB_IMAGE, "image", "The image"}};
  temporary.work = work;
  temporary.data = data;
  gimp_install_temp_proc(name, "", "", "", "", "", NULL, NULL, GIMP_TEMPORARY,
                         G_N_ELEMENTS(arguments), 0, arguments, NULL, run_temporary);
}

void fb_version_remove_temporary_procedure(const char *name) {
  gimp_uninstall_temp_proc(name);
}

bool fb_version_call_with_image(const char *name, GimpImage *image) {
  int count = 0;
  GimpParam *results = gimp_run_procedure(name, &count, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE,
                                          GIMP_PDB_IMAGE, gimp_image_get_id(image), GIMP_PDB_END);
  const bool succeeded = results[0].data.d_status == GIMP_PDB_SUCCESS;
  gimp_destroy_params(results, count);
  return succeeded;
}

void fb_version_copy_link(GimpItem *to, GimpItem *from) {
  gimp_item_set_linked(gimp_item_get_id(to), gimp_item_get_linked(gimp_item_get_id(from)));
}

char *fb_version_theme(void) {
  return gimp_gimprc_query("theme");
}

void fb_version_check_greys(uint8_t greys[2]) {
  gimp_checks_get_shades(gimp_check_type(), &greys[0], &greys[1]);
}

const char *fb_host_script_images(void) {
  return "(cadr (gimp-image-list))";
}

char *fb_host_script_call(const char *filter_name, bool has_depth, const char *words) {
  return g_strdup_printf("(plug-in-%s RUN-NONINTERACTIVE image layer %s\n    %s)", filter_name,
                         has_depth ? "depth" : "-1", words);
}
