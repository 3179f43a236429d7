// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/support/patterns.h"

#include <string.h>

const char *const test_edges[4] = {"mirror", "extend", "wrap", "transparent"};

void paint_grey(float rgba[4], double value) {
  rgba[0] = rgba[1] = rgba[2] = (float)value;
  rgba[3] = 1;
}

void paint_flat(int x, int y, float rgba[4], const void *data) {
  memcpy(rgba, data, sizeof(float[4]));
}

void paint_random(int x, int y, float rgba[4], const void *data) {
  for (int c = 0; c < 3; c++)
    rgba[c] = (float)g_test_rand_double();
  const double alpha = g_test_rand_double_range(-0.3, 1.6);
  rgba[3] = (float)CLAMP(alpha, 0, 1);
}

void paint_patchy(int x, int y, float rgba[4], const void *data) {
  if ((x / 70 + 2 * (y / 70)) % 9 == 0 && (x + y) % 900 < 400)
    paint_random(x, y, rgba, data);
  else
    paint_grey(rgba, 0.5 + 0.4 * sin(x / 40.0) * cos(y / 25.0));
}

void paint_white_box(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, fb_rect_contains(*(const FbRect *)data, (FbRect){x, y, 1, 1}));
}

void paint_zone_plate(int x, int y, float rgba[4], const void *data) {
  const double width = *(const int *)data, dx = x - width / 2, dy = y - width / 2;
  paint_grey(rgba, 0.5 + 0.5 * cos(G_PI * (dx * dx + dy * dy) / width));
}

void paint_shapes(int x, int y, float rgba[4], const void *data) {
  const bool discs = hypot(x - 110, y - 120) < 55 || hypot(x - 330, y - 60) < 9;
  const bool box = x > 230 && x < 340 && y > 150 && y < 235;
  const bool bars = y > 260 && x % 14 < 7;
  paint_grey(rgba, discs || box || bars || abs(x - y - 150) < 3);
}

FbPicture *test_filter(const FbFilter *filter, const FbPicture *picture, const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_autofree char *words = g_strdup_vprintf(format, args);
  va_end(args);
  g_test_message("%s, %d × %d", words, picture->size.width, picture->size.height);
  return test_render(filter, words, &(FbInputs){picture});
}

float test_value(const FbPicture *picture, int x, int y, int channel) {
  float rgba[4];
  test_pixel(picture, x, y, rgba);
  return rgba[channel];
}
