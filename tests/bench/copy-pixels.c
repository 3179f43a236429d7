// SPDX-License-Identifier: GPL-3.0-or-later
// The least that any plug-in must do: pixels out of GIMP and back, in their native format, a strip
// at a time. It loads neither babl's cache nor GEGL's operations, which most plug-ins do.
#include <libgimp/gimp.h>

static void query(void) {
  static const GimpParamDef arguments[] = {
      {GIMP_PDB_INT32, "run-mode", "The run mode"},
      {GIMP_PDB_IMAGE, "image", "The image"},
      {GIMP_PDB_DRAWABLE, "drawable", "The layer to copy"},
  };
  gimp_install_procedure("plug-in-copy-pixels", "Copies a layer out and back", "", "", "", "", NULL,
                         "*", GIMP_PLUGIN, G_N_ELEMENTS(arguments), 0, arguments, NULL);
}

static void run(const char *name, int n_arguments, const GimpParam *arguments, int *n_results,
                GimpParam **results) {
  static GimpParam status = {GIMP_PDB_STATUS, {.d_status = GIMP_PDB_SUCCESS}};
  *results = &status;
  *n_results = 1;
  g_setenv("BABL_INHIBIT_CACHE", "1", TRUE);
  g_setenv("GEGL_PATH", "", TRUE);
  gegl_init(NULL, NULL);
  gimp_plugin_enable_precision();

  const int32_t layer = arguments[2].data.d_drawable;
  const int width = gimp_drawable_width(layer), height = gimp_drawable_height(layer), rows = 128;
  g_autofree void *pixels = g_malloc_n((size_t)width * rows, (size_t)gimp_drawable_bpp(layer));
  for (int y = 0; y < height; y += rows) {
    const GeglRectangle strip = {0, y, width, MIN(rows, height - y)};
    g_autoptr(GeglBuffer) from = gimp_drawable_get_buffer(layer);
    g_autoptr(GeglBuffer) to = gimp_drawable_get_shadow_buffer(layer);
    gegl_buffer_get(from, &strip, 1, NULL, pixels, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
    gegl_buffer_set(to, &strip, 0, NULL, pixels, GEGL_AUTO_ROWSTRIDE);
  }
  gimp_drawable_merge_shadow(layer, TRUE);
  gimp_drawable_update(layer, 0, 0, width, height);
}

const GimpPlugInInfo PLUG_IN_INFO = {.query_proc = query, .run_proc = run};

MAIN()
