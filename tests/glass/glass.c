// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/glass/glass.h"

double circle_depth(const Circle *circle, int x, int y) {
  return circle->radius - hypot(x + 0.5 - circle->x, y + 0.5 - circle->y);
}

void paint_circle(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, fmin(fmax(circle_depth(data, x, y) + 0.5, 0), 1));
}

void paint_round_card(int x, int y, float rgba[4], const void *data) {
  paint_circle(x, y, rgba, data);
  rgba[3] = rgba[0];
  rgba[0] = rgba[3] > 0;
  rgba[1] = rgba[2] = 0;
}

void paint_places(int x, int y, float rgba[4], const void *data) {
  rgba[0] = rgba[2] = (float)x;
  rgba[1] = (float)y;
  rgba[3] = 1;
}

RefPixel pixel_of(const FbPicture *picture, int x, int y) {
  float rgba[4];
  test_pixel(picture, x, y, rgba);
  return (RefPixel){rgba[0], rgba[1], rgba[2], rgba[3]};
}

void assert_near(RefPixel actual, RefPixel expected, double tolerance) {
  g_assert_cmpfloat(ref_difference(actual, expected), <=, tolerance);
}

FbPicture *glass(const FbInputs *inputs, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *words = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return test_render(&fb_frosted_glass, words, inputs);
}
