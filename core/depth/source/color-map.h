// SPDX-License-Identifier: GPL-3.0-or-later
// Turns the colors of a color-mapped depth picture back into their places, 0 to 255, on the scale.
#pragma once

#include "core/pixels/space.h"

typedef struct FbColorMap FbColorMap;

// Finds the scale that `count` RGB triples come from. `*found` is NULL if they are grey, and false
// is returned if they are neither. The colors are as `format`, 8-bit RGB, stores them.
bool fb_color_map_recognize(const uint8_t *rgb, int count, const FbFormat *format,
                            FbColorMap **found);
void fb_color_map_free(FbColorMap *map);

const char *fb_color_map_name(const FbColorMap *map);

// Colors are `step` bytes apart. One far from the scale, as JPEG leaves along edges, gives NaN.
// Any thread may call this.
void fb_color_map_decode(FbColorMap *map, const uint8_t *rgb, int step, int count, float *values);
