// SPDX-License-Identifier: GPL-3.0-or-later
// Colours and luminance in a picture's own colour space.
#pragma once

#include "core/pixels/format.h"

typedef struct {
  uint8_t red, green, blue; // sRGB
} FbColor;

// What red, green and blue add to luminance, under a D65 white. The fourth weight is 0.
void fb_luminance_weights(const FbFormat *format, float weights[4]);

// `color` as linear light in the format's space, with alpha 1. In a grey format, its luminance.
void fb_color_to_linear(FbColor color, const FbFormat *format, float rgba[4]);
