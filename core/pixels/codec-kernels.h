// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/pixels/codec.h"

// Counts are in pixels, unless they are named `samples`.
typedef struct {
  void (*decode_bytes)(const FbFormat *format, const uint8_t *bytes, float *rgba, int count,
                       FbAlphaForm form);
  void (*encode_bytes)(const FbFormat *format, float *rgba, uint8_t *bytes, int count);
  void (*bytes_to_floats)(const uint8_t *bytes, float *floats, int samples);
  void (*shorts_to_floats)(const uint16_t *shorts, float *floats, int samples);
  void (*floats_to_shorts)(const float *floats, uint16_t *shorts, int samples);
  void (*halves_to_floats)(const uint16_t *halves, float *floats, int samples);
  void (*floats_to_halves)(const float *floats, uint16_t *halves, int samples);
  void (*widen)(const float *samples, int channels, float *rgba, int count);
  void (*narrow)(const float *rgba, int channels, float *samples, int count);
  void (*stream)(const float *rgba, float *native, int count);
  void (*apply_curves)(const FbCurveTable *table, float *rgba, int count);
  void (*premultiply)(float *rgba, int count);
  // From linear RGBA float.
  void (*read_floats)(const FbRows *rows, FbAlphaForm form);
} FbCodecKernels;

FB_DECLARE_KERNELS(FbCodecKernels, fb_codec_kernels)
