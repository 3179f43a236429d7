// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/gimp/stage.h"

static void (*register_tests)(void);
static char *procedure;

static void query(void) {
  static const GimpParamDef run_mode = {GIMP_PDB_INT32, "run-mode", "The run mode"};
  gimp_install_procedure(procedure, "Runs tests", "", "", "", "", NULL, NULL, GIMP_PLUGIN, 1, 0,
                         &run_mode, NULL);
}

static void run(const char *name, int n_arguments, const GimpParam *arguments, int *n_results,
                GimpParam **results) {
  static GimpParam status = {GIMP_PDB_STATUS, {.d_status = GIMP_PDB_SUCCESS}};
  *results = &status;
  *n_results = 1;
  // TEST_PATH, such as /gimp/strain, picks some of the tests.
  char *words[] = {procedure, "-p", getenv("TEST_PATH"), NULL}, **argv = words;
  int argc = words[2] ? 3 : 1;
  test_init(&argc, &argv);
  gimp_plugin_enable_precision();
  gimp_plugin_set_pdb_error_handler(GIMP_PDB_ERROR_HANDLER_PLUGIN);
  register_tests();
  g_test_run();
}

int stage_main(int argc, char **argv, void (*add_tests)(void)) {
  static const GimpPlugInInfo info = {.query_proc = query, .run_proc = run};
  register_tests = add_tests;
  procedure = g_path_get_basename(argv[0]);
  procedure[strcspn(procedure, ".")] = '\0'; // without Windows' .exe
  return gimp_main(&info, argc, argv);
}

static void delete_image(void *image) {
  if (gimp_image_is_valid(GPOINTER_TO_INT(image)))
    gimp_image_delete(GPOINTER_TO_INT(image));
}

int32_t stage_own(int32_t image) {
  g_test_queue_destroy(delete_image, GINT_TO_POINTER(image));
  return image;
}

int32_t stage_image(int width, int height, GimpImageBaseType type, GimpPrecision precision) {
  return stage_own(gimp_image_new_with_precision(width, height, type, precision));
}

int32_t stage_load(const char *name) {
  g_autofree char *path = test_data_path(name);
  if (!path)
    return -1;
  const int32_t image = gimp_file_load(GIMP_RUN_NONINTERACTIVE, path, path);
  g_assert_cmpint(image, >, 0);
  return gimp_image_get_active_layer(stage_own(image));
}

static const FbFormat *format_of(int32_t drawable) {
  const FbFormat *format = fb_format_get(gimp_drawable_get_format(drawable));
  return gimp_item_is_layer(drawable) ? format : fb_format_stored(format);
}

void stage_paint(int32_t drawable, TestPainter paint, const void *data) {
  const FbFormat *format = format_of(drawable);
  g_autofree char *encoding = g_strdup(babl_format_get_encoding(format->babl));
  if (!gimp_item_is_layer(drawable) && encoding[1] == '\'')
    memmove(encoding + 1, encoding + 2, strlen(encoding) - 1);
  g_autoptr(FbPicture) picture = test_picture(encoding, gimp_drawable_width(drawable),
                                              gimp_drawable_height(drawable), paint, data);
  g_autoptr(GeglBuffer) buffer = gimp_drawable_get_buffer(drawable);
  gegl_buffer_set(buffer, NULL, 0, NULL, picture->pixels, GEGL_AUTO_ROWSTRIDE);
}

int32_t stage_layer(int32_t image, FbRect bounds, bool alpha, TestPainter paint, const void *data) {
  const GimpImageType opaque =
      gimp_image_base_type(image) == GIMP_RGB ? GIMP_RGB_IMAGE : GIMP_GRAY_IMAGE;
  const int32_t layer = gimp_layer_new(image, "layer", bounds.width, bounds.height, opaque + alpha,
                                       100, GIMP_LAYER_MODE_NORMAL);
  gimp_image_insert_layer(image, layer, 0, 0);
  gimp_layer_set_offsets(layer, bounds.x, bounds.y);
  stage_paint(layer, paint, data);
  gimp_drawable_update(layer, 0, 0, bounds.width, bounds.height);
  return layer;
}

FbPicture *stage_pixels(int32_t drawable) {
  const FbSize size = {gimp_drawable_width(drawable), gimp_drawable_height(drawable)};
  FbPicture *picture = fb_picture_new(format_of(drawable), size, fb_rect_of_size(size), NULL);
  g_autoptr(GeglBuffer) buffer = gimp_drawable_get_buffer(drawable);
  gegl_buffer_get(buffer, NULL, 1, NULL, picture->pixels, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
  return picture;
}

int32_t stage_try(const FbFilter *filter, int32_t drawable, int32_t depth, const char *words,
                  GError **error) {
  g_autofree char *name = g_strconcat("plug-in-", filter->name, NULL);
  int count = 0;
  GimpParam *results =
      gimp_run_procedure(name, &count, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE,
                         gimp_item_get_image(drawable), GIMP_PDB_DRAWABLE, drawable,
                         GIMP_PDB_DRAWABLE, depth, GIMP_PDB_STRING, words, GIMP_PDB_END);
  const bool worked = results[0].data.d_status == GIMP_PDB_SUCCESS;
  const int32_t result = worked ? results[1].data.d_drawable : -1;
  if (!worked)
    g_set_error_literal(error, FB_ERROR, FB_ERROR_INPUT, gimp_get_pdb_error());
  gimp_destroy_params(results, count);
  return result;
}

int32_t stage_call(const FbFilter *filter, int32_t drawable, int32_t depth, const char *words) {
  g_autoptr(GError) error = NULL;
  const int32_t result = stage_try(filter, drawable, depth, words, &error);
  g_assert_no_error(error);
  return result;
}

const char *stage_call_on_image(const char *name, int32_t image) {
#if GIMP_MAJOR_VERSION >= 3
  return old_run_on_image(name, image);
#else
  int count = 0;
  GimpParam *results = gimp_run_procedure(name, &count, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE,
                                          GIMP_PDB_IMAGE, image, GIMP_PDB_END);
  const bool worked = results[0].data.d_status == GIMP_PDB_SUCCESS;
  gimp_destroy_params(results, count);
  return worked ? NULL : g_intern_string(gimp_get_pdb_error());
#endif
}

void stage_assert_refused(const FbFilter *filter, int32_t drawable, int32_t depth,
                          const char *words, const char *says) {
  const int32_t image = gimp_item_get_image(drawable);
  g_autoptr(GError) error = NULL;
  gimp_image_clean_all(image);
  g_assert_cmpint(stage_try(filter, drawable, depth, words, &error), ==, -1);
  test_assert_error_says(error, says);
  g_assert_false(gimp_image_is_dirty(image));
}
