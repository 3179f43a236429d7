// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/pixels/codec.h"

// Counts are in pixels.
typedef struct {
  void (*decode_bytes)(const FbFormat *format, const uint8_t *bytes, float *rgba, int count,
                       FbAlphaForm form);
  void (*encode_bytes)(const FbFormat *format, float *rgba, uint8_t *bytes, int count);
  void (*widen)(const float *samples, int channels, float *rgba, int count);
  void (*narrow)(const float *rgba, int channels, float *samples, int count);
  void (*stream)(const float *rgba, float *native, int count);
  void (*apply_curves)(const FbCurveTable *table, float *rgba, int count);
  void (*premultiply)(float *rgba, int count);
  // From linear RGBA float.
  void (*read_floats)(const FbRows *rows, FbAlphaForm form);
} FbCodecKernels;

FB_DECLARE_KERNELS(FbCodecKernels, fb_codec_kernels)
