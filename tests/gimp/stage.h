// SPDX-License-Identifier: GPL-3.0-or-later
// Setting up images, and calling the filters, from a test that runs inside GIMP.
#pragma once

#include "tests/reference/reference.h"
#include "tests/support/patterns.h"

#include <libgimp/gimp.h>

// The main() of a plug-in with one procedure, named as the program is, that runs the tests which
// `add_tests` registers.
int stage_main(int argc, char **argv, void (*add_tests)(void));

// Each of these images is deleted when the test ends.
int32_t stage_own(int32_t image);
int32_t stage_image(int width, int height, GimpImageBaseType type, GimpPrecision precision);
// The layer of one of the real pictures, or -1 if the test must skip.
int32_t stage_load(const char *name);

// A new layer on top of the image.
int32_t stage_layer(int32_t image, FbRect bounds, bool alpha, TestPainter paint, const void *data);
void stage_paint(int32_t drawable, TestPainter paint, const void *data);

// In sRGB's curve, or none for a mask or channel, whatever the image's profile.
FbPicture *stage_pixels(int32_t drawable);

// Calls a filter as a script does. On failure, returns -1 and GIMP's message.
int32_t stage_try(const FbFilter *filter, int32_t drawable, int32_t depth, const char *words,
                  GError **error);
int32_t stage_call(const FbFilter *filter, int32_t drawable, int32_t depth, const char *words);

// Calls a procedure whose arguments are the run mode and an image. Returns GIMP's message if that
// fails, and else NULL.
const char *stage_call_on_image(const char *name, int32_t image);

// Asserts that the call fails with a message that contains `says`, and changes nothing.
void stage_assert_refused(const FbFilter *filter, int32_t drawable, int32_t depth,
                          const char *words, const char *says);
