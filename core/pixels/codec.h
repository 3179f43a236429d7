// SPDX-License-Identifier: GPL-3.0-or-later
// Rows between a native format and the working form: four floats a pixel, RGBA, in linear light.
// Grey is repeated in all three colours, and missing alpha is 1.
#pragma once

#include "core/base/rect.h"
#include "core/pixels/format.h"

#include <stddef.h>

// A row of working pixels has room for this many more, which kernels may overwrite.
#define FB_ROW_SLACK 8

typedef enum {
  FB_STRAIGHT,
  FB_PREMULTIPLIED, // ready for averaging, so NaN and infinity also become 0
} FbAlphaForm;

void fb_decode_row(const FbFormat *format, const uint8_t *native, float *rgba, int count,
                   FbAlphaForm form);

// Takes straight alpha, and may change `rgba`. Writes exactly `count` pixels.
void fb_encode_row(const FbFormat *format, float *rgba, uint8_t *native, int count);

typedef struct {
  uint8_t *native;
  ptrdiff_t native_stride; // in bytes
  float *rgba;
  ptrdiff_t stride; // in floats
  FbSize size;
} FbRows;

// The same for many rows, with less waiting for memory.
void fb_decode_rows(const FbFormat *format, const FbRows *rows, FbAlphaForm form);
void fb_encode_rows(const FbFormat *format, const FbRows *rows);

// One channel's stored values, with no curve; whole numbers are scaled to 0 to 1.
// `values` has slack like a row of pixels.
void fb_read_channel(const FbFormat *format, const uint8_t *native, int channel, float *values,
                     int count);
