// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/source/map-kernels.h"

#include "core/base/simd.h"

FB_INLINE int sample_at(bool wide, const uint8_t *native, int index) {
  return wide ? ((const uint16_t *)native)[index] : native[index];
}

// The compiler vectorizes this for each constant layout.
FB_INLINE void read_layout(bool wide, int channels, const uint8_t *restrict native,
                           float *restrict values, int count) {
  for (int i = 0; i < count; i++) {
    const float value = (float)sample_at(wide, native, i * channels);
    const bool hole = channels % 2 == 0 && sample_at(wide, native, (i + 1) * channels - 1) == 0;
    values[i] = value + (hole ? NAN : 0);
  }
}

FB_INLINE void read_type(bool wide, int channels, const uint8_t *native, float *values, int count) {
  switch (channels) {
  case 1: read_layout(wide, 1, native, values, count); break;
  case 2: read_layout(wide, 2, native, values, count); break;
  case 3: read_layout(wide, 3, native, values, count); break;
  default: read_layout(wide, 4, native, values, count); break;
  }
}

static void read_whole(const FbFormat *format, const uint8_t *native, float *values, int count) {
  if (format->type == FB_U16)
    read_type(true, format->channels, native, values, count);
  else
    read_type(false, format->channels, native, values, count);
}

static void to_whole(float *values, int count, float white) {
  // Adding 2^23 leaves a float no bits for a fraction.
  const float rounder = white < 0x1p23F ? 0x1p23F : 0;
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(values + i, (vec_load(values + i) * white + rounder) - rounder);
}

static void drop_transparent(float *values, const float *alpha, int count) {
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(values + i,
              vec_select(vec_load(alpha + i) > 0, vec_load(values + i), vec_splat(NAN)));
}

const FbDepthMapKernels FB_KERNELS(fb_depth_map_kernels) = {read_whole, to_whole, drop_transparent};
