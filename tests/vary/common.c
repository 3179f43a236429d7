// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/vary/common.h"

FbPicture *frost_by(const FbPicture *picture, const FbPicture *map, const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_autofree char *words = g_strdup_vprintf(format, args);
  va_end(args);
  return test_render(&fb_frosted_glass, words, &(FbInputs){picture, .depth = {map}});
}

typedef struct {
  FbRect box;
  float inside, outside;
} Boxed;

static void paint_boxed(int x, int y, float rgba[4], const void *data) {
  const Boxed *b = data;
  paint_grey(rgba, fb_rect_contains(b->box, (FbRect){x, y, 1, 1}) ? b->inside : b->outside);
}

FbPicture *boxed(FbSize size, FbRect box, float inside, float outside) {
  return test_picture("Y float", size.width, size.height, paint_boxed,
                      &(Boxed){box, inside, outside});
}

double error_in(const FbPicture *result, const RefImage *source, FbRect area, int samples,
                const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_autofree char *words = g_strdup_vprintf(format, args);
  va_end(args);
  const FbSettings settings = test_settings(&fb_frosted_glass, words);
  g_autoptr(GArray) kernel = ref_frost_kernel(&settings, result->size);
  double worst = 0;
  for (int i = 0; i < samples; i++) {
    const int x = area.x + g_test_rand_int_range(0, area.width);
    const int y = area.y + g_test_rand_int_range(0, area.height);
    float v[4];
    test_pixel(result, x, y, v);
    const double error = ref_difference((RefPixel){v[0], v[1], v[2], v[3]},
                                        ref_frost(source, &settings, kernel, x, y));
    g_assert_false(isnan(error));
    worst = MAX(worst, error);
  }
  return worst;
}

void paint_opaque_random(int x, int y, float rgba[4], const void *data) {
  paint_random(x, y, rgba, data);
  rgba[3] = 1;
}
