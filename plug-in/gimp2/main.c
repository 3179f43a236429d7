// SPDX-License-Identifier: GPL-3.0-or-later
// Registers both filters with GIMP 2.10, and answers its calls.
#include "core/base/init.h"
#include "core/settings/help.h"
#include "plug-in/common/apply.h"

#include <libgimp/gimp.h>

static const FbFilter *const filters[] = {&fb_frosted_glass, &fb_color_spread};

static char *procedure_name(const FbFilter *filter) {
  return g_strconcat("plug-in-", filter->name, NULL);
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

  for (size_t i = 0; i < G_N_ELEMENTS(filters); i++) {
    g_autofree char *name = procedure_name(filters[i]);
    g_autofree char *help = fb_filter_help(filters[i]);
    gimp_install_procedure(name, filters[i]->blurb, help, "The Frostbloom developers",
                           "GPL-3.0-or-later", "2027", NULL, "RGB*, GRAY*", GIMP_PLUGIN,
                           G_N_ELEMENTS(arguments), G_N_ELEMENTS(results), arguments, results);
  }
}

static const FbFilter *filter_for(const char *procedure) {
  return g_str_has_suffix(procedure, filters[0]->name) ? filters[0] : filters[1];
}

static void run(const char *name, int n_arguments, const GimpParam *arguments, int *n_results,
                GimpParam **results) {
  static GimpParam values[2];
  *results = values;
  *n_results = G_N_ELEMENTS(values);
  fb_init();

  FbCall call = {
      .image = arguments[1].data.d_image,
      .drawable = arguments[2].data.d_drawable,
      .depth = arguments[3].data.d_drawable,
      .settings = fb_settings_defaults(filter_for(name)),
  };
  GError *error = NULL; // its message must outlive this function
  FbItemId result = FB_NO_ID;
  if (fb_settings_parse(&call.settings, arguments[4].data.d_string, &error))
    result = fb_call_apply(&call, &error);

  if (error) {
    const bool bad_call = g_error_matches(error, FB_ERROR, FB_ERROR_SETTING);
    values[0] =
        (GimpParam){GIMP_PDB_STATUS,
                    {.d_status = bad_call ? GIMP_PDB_CALLING_ERROR : GIMP_PDB_EXECUTION_ERROR}};
    values[1] = (GimpParam){GIMP_PDB_STRING, {.d_string = error->message}};
  } else {
    values[0] = (GimpParam){GIMP_PDB_STATUS, {.d_status = GIMP_PDB_SUCCESS}};
    values[1] = (GimpParam){GIMP_PDB_DRAWABLE, {.d_drawable = result}};
  }
}

const GimpPlugInInfo PLUG_IN_INFO = {.query_proc = query, .run_proc = run};

MAIN()
