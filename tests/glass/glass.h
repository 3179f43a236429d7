// SPDX-License-Identifier: GPL-3.0-or-later
// What the tests of panes and finishes share.
#pragma once

#include "tests/reference/reference.h"
#include "tests/support/patterns.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_PIXEL(column, row, rect)                     \
  for (int row = (rect).y; row < fb_rect_bottom(rect); row++) \
    for (int column = (rect).x; column < fb_rect_right(rect); column++)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
  double x, y, radius;
} Circle;

// How far the middle of a pixel is inside.
double circle_depth(const Circle *circle, int x, int y);

// `data` is a Circle: anti-aliased, white on black, or red on transparent black.
void paint_circle(int x, int y, float rgba[4], const void *data);
void paint_round_card(int x, int y, float rgba[4], const void *data);

// Red is x, green is y and blue is x again, so that a result shows where it was taken from.
void paint_places(int x, int y, float rgba[4], const void *data);

RefPixel pixel_of(const FbPicture *picture, int x, int y);
void assert_near(RefPixel actual, RefPixel expected, double tolerance);

// Renders Frosted Glass.
FbPicture *glass(const FbInputs *inputs, const char *format, ...) G_GNUC_PRINTF(2, 3);
