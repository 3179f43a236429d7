// SPDX-License-Identifier: GPL-3.0-or-later
// Between floats and the other types of sample. Whole numbers are scaled to 0 to 1.
#pragma once

#include "core/base/isa.h"

#include <stdint.h>

typedef struct {
  void (*bytes_to_floats)(const uint8_t *bytes, float *floats, int samples);
  void (*shorts_to_floats)(const uint16_t *shorts, float *floats, int samples);
  void (*floats_to_shorts)(const float *floats, uint16_t *shorts, int samples);
  void (*halves_to_floats)(const uint16_t *halves, float *floats, int samples);
  void (*floats_to_halves)(const float *floats, uint16_t *halves, int samples);
} FbSampleKernels;

FB_DECLARE_KERNELS(FbSampleKernels, fb_sample_kernels)
