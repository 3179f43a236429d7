// SPDX-License-Identifier: GPL-3.0-or-later
// Painters for test_picture().
#pragma once

#include "tests/support/support.h"

// `data` is four floats.
void paint_flat(int x, int y, float rgba[4], const void *data);

// Random colours and alpha, from the test's seed.
void paint_random(int x, int y, float rgba[4], const void *data);

// Smooth and opaque, with scattered squares of paint_random(), so that the blur's methods mix.
void paint_patchy(int x, int y, float rgba[4], const void *data);

// `data` is an FbRect, which is white; the rest is black.
void paint_white_box(int x, int y, float rgba[4], const void *data);

// Rings whose fineness grows to one pixel at the sides of a square; `data` is its width, an int.
void paint_zone_plate(int x, int y, float rgba[4], const void *data);

// White discs, boxes and bars on black, within 400 × 300.
void paint_shapes(int x, int y, float rgba[4], const void *data);

void paint_grey(float rgba[4], double value);

// Renders Frosted Glass or Color Spread, with settings made as by printf, from one picture.
FbPicture *test_filter(const FbFilter *filter, const FbPicture *picture, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// One of a pixel's working values.
float test_value(const FbPicture *picture, int x, int y, int channel);

extern const char *const test_edges[4];
