// SPDX-License-Identifier: GPL-3.0-or-later
// What all tests of the core share.
#pragma once

#include "core/render.h"

// Starts GLib's test runner with a fixed seed, unless --seed gives another, and the core.
void test_init(int *argc, char ***argv);

// Registers `test` once for each instruction set that this processor has, but under ThreadSanitizer
// only for the best.
void test_add_for_each_isa(const char *path, void (*test)(void));

// The path of one of the real pictures. If no folder is named, skips the test and returns NULL. A
// folder that lacks it fails the test.
char *test_data_path(const char *name);

// Gives a pixel's four working values: linear light, straight alpha.
typedef void (*TestPainter)(int x, int y, float rgba[4], const void *data);

// A whole picture in a babl encoding such as "RGBA float".
FbPicture *test_picture(const char *encoding, int width, int height, TestPainter paint,
                        const void *data);

// One pixel's working values.
void test_pixel(const FbPicture *picture, int x, int y, float rgba[4]);

FbSettings test_settings(const FbFilter *filter, const char *words);

// Renders all of the layer, at full size and in its own format.
FbPicture *test_try_render(const FbSettings *settings, const FbInputs *inputs, GError **error);
FbPicture *test_render(const FbFilter *filter, const char *words, const FbInputs *inputs);

// Renders `area` of the layer as drawn at `size`.
FbPicture *test_render_view(const FbSettings *settings, const FbInputs *inputs, FbSize size,
                            FbRect area);

// Asserts that `part` has the same bytes as that part of `whole`.
void test_assert_same_pixels(const FbPicture *part, const FbPicture *whole);

// Asserts that there is an error, and that its message contains `words`.
void test_assert_error_says(const GError *error, const char *words);
