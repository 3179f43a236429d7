// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/support/support.h"

#include "core/base/base.h"

#include <string.h>

#ifdef G_OS_WIN32
// GTK's warnings about what Wine lacks, and about its theme's SVG files, for which the tests' GTK
// has no reader. Any other warning ends the test, as elsewhere.
static const char wine_warnings[] = "Failed to get device node property|DwmEnableBlurBehindWindow|"
                                    "Could not load a pixbuf from /org/gtk/";

static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, size_t count,
                                  void *data) {
  for (size_t i = 0; i < count; i++)
    if (g_str_equal(fields[i].key, "MESSAGE") && level & G_LOG_LEVEL_WARNING &&
        g_regex_match_simple(wine_warnings, fields[i].value, 0, 0))
      return G_LOG_WRITER_HANDLED;
  return g_log_writer_default(level, fields, count, data);
}
#endif

void test_init(int *argc, char ***argv) {
  static char *arguments[64];
  g_assert_cmpint(*argc, <, G_N_ELEMENTS(arguments) - 1);
  arguments[0] = (*argv)[0];
  arguments[1] = "--seed=R02S00000001000000020000000300000004";
  memcpy(arguments + 2, *argv + 1, (size_t)(*argc - 1) * sizeof *arguments);
  ++*argc;
  *argv = arguments;
  g_test_init(argc, argv, NULL);
#ifdef G_OS_WIN32
  g_log_set_writer_func(write_log, NULL, NULL);
#endif
  fb_init();
}

typedef struct {
  void (*test)(void);
  FbIsa isa;
} IsaTest;

static void run_with_isa(const void *data) {
  const IsaTest *entry = data;
  const FbIsa usual = fb_isa();
  if (fb_isa_force(entry->isa))
    entry->test();
  else
    g_test_skip("This processor lacks the instruction set");
  fb_isa_force(usual);
}

void test_add_for_each_isa(const char *path, void (*test)(void)) {
#ifdef __SANITIZE_THREAD__
  // Threads share out the work alike in every instruction set, and the widest vectors are the ones
  // that reach furthest into a neighbor's pixels.
  const FbIsa first = fb_isa(), end = first + 1;
#else
  const FbIsa first = FB_ISA_BASELINE, end = FB_N_ISAS;
#endif
  for (FbIsa isa = first; isa < end; isa++) {
    g_autofree char *name = g_strconcat(path, "/", fb_isa_name(isa), NULL);
    g_test_add_data_func_full(name, g_memdup2(&(IsaTest){test, isa}, sizeof(IsaTest)), run_with_isa,
                              g_free);
  }
}

char *test_data_path(const char *name) {
  const char *folder = g_getenv("FROSTBLOOM_TEST_DATA");
  if (!folder || !*folder) {
    g_test_skip("FROSTBLOOM_TEST_DATA does not name the folder of real pictures");
    return NULL;
  }
  char *path = g_build_filename(folder, name, NULL);
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    g_error("The folder of real pictures has no %s", name);
  return path;
}

FbPicture *test_picture(const char *encoding, int width, int height, TestPainter paint,
                        const void *data) {
  const FbSize size = {width, height};
  FbPicture *picture =
      fb_picture_new(fb_format_named(encoding, NULL), size, fb_rect_of_size(size), NULL);
  g_autofree float *row = g_new0(float, 4 * (width + FB_ROW_SLACK));
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++)
      paint(x, y, row + 4 * x, data);
    fb_encode_row(picture->format, row, fb_picture_at(picture, 0, y), width);
  }
  return picture;
}

void test_pixel(const FbPicture *picture, int x, int y, float rgba[4]) {
  float row[4 * (1 + FB_ROW_SLACK)] = {0};
  fb_decode_row(picture->format, fb_picture_at(picture, x, y), row, 1, FB_STRAIGHT);
  memcpy(rgba, row, sizeof(float[4]));
}

FbSettings test_settings(const FbFilter *filter, const char *words) {
  g_autoptr(GError) error = NULL;
  FbSettings settings = fb_settings_defaults(filter);
  fb_settings_parse(&settings, words, &error);
  g_assert_no_error(error);
  return settings;
}

static FbPicture *render_view(const FbSettings *settings, const FbInputs *inputs, FbSize size,
                              FbRect area, GError **error) {
  const FbJob job = {settings, inputs, {inputs->picture->size, size}};
  g_autoptr(FbStage) graph = fb_render_graph(&job, error);
  g_autoptr(FbPicture) result = fb_picture_new(inputs->picture->format, size, area, NULL);
  return graph && fb_encode(graph, result, NULL, error) ? g_steal_pointer(&result) : NULL;
}

FbPicture *test_try_render(const FbSettings *settings, const FbInputs *inputs, GError **error) {
  const FbSize size = inputs->picture->size;
  return render_view(settings, inputs, size, fb_rect_of_size(size), error);
}

FbPicture *test_render_view(const FbSettings *settings, const FbInputs *inputs, FbSize size,
                            FbRect area) {
  g_autoptr(GError) error = NULL;
  FbPicture *result = render_view(settings, inputs, size, area, &error);
  g_assert_no_error(error);
  return result;
}

FbPicture *test_render(const FbFilter *filter, const char *words, const FbInputs *inputs) {
  const FbSettings settings = test_settings(filter, words);
  const FbSize size = inputs->picture->size;
  return test_render_view(&settings, inputs, size, fb_rect_of_size(size));
}

void test_assert_same_pixels(const FbPicture *part, const FbPicture *whole) {
  const FbRect area = part->area;
  g_assert_cmpint(part->format->bytes_per_pixel, ==, whole->format->bytes_per_pixel);
  g_assert_true(fb_rect_contains(whole->area, area));
  for (int y = area.y; y < fb_rect_bottom(area); y++)
    g_assert_cmpmem(fb_picture_at(part, area.x, y), part->stride, fb_picture_at(whole, area.x, y),
                    part->stride);
}

void test_assert_error_says(const GError *error, const char *words) {
  g_assert_nonnull(error);
  if (!strstr(error->message, words))
    g_error("“%s” does not mention “%s”", error->message, words);
}
