// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/pixels/codec-kernels.h"

#include "core/base/simd.h"

#include <float.h>

// Calls an inline function with a constant number of channels, so that each gets its own loop.
#define WITH_CHANNELS(channels, function, ...) \
  switch (channels) {                          \
  case 1: function(1, __VA_ARGS__); break;     \
  case 2: function(2, __VA_ARGS__); break;     \
  case 3: function(3, __VA_ARGS__); break;     \
  default: function(4, __VA_ARGS__); break;    \
  }

FB_INLINE void decode_bytes_of(int channels, const FbCurves *curves, const uint8_t *bytes,
                               float *rgba, int count, FbAlphaForm form) {
  const float *red = curves->byte_to_linear[0], *green = curves->byte_to_linear[1],
              *blue = curves->byte_to_linear[2];
  const bool grey = channels < 3, has_alpha = channels % 2 == 0;
  for (int i = 0; i < count; i++, bytes += channels, rgba += 4) {
    const float first = red[bytes[0]];
    FbPixel pixel = {first, grey ? first : green[bytes[1]], grey ? first : blue[bytes[2]], 1};
    if (has_alpha && bytes[channels - 1] != 255) {
      const float alpha = (float)bytes[channels - 1] * (1.0F / 255);
      pixel *= form == FB_PREMULTIPLIED ? (FbPixel){alpha, alpha, alpha, alpha}
                                        : (FbPixel){1, 1, 1, alpha};
    }
    pixel_store(rgba, pixel);
  }
}

static void decode_bytes(const FbFormat *format, const uint8_t *bytes, float *rgba, int count,
                         FbAlphaForm form) {
  WITH_CHANNELS(format->channels, decode_bytes_of, format->curves, bytes, rgba, count, form);
}

// The indices of a few pixels' bytes in the tables. That of alpha is its byte.
FB_INLINE void find_indices(float *rgba, int count) {
  const float last = FB_BYTE_TABLE_SIZE - 1;
  const FbVec range = {FB_EACH_PIXEL(last, last, last, 255)};
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const FbVec v = vec_clamp(vec_load(rgba + i), 0, 1);
    const FbInts index = vec_truncate(vec_select(FB_ALPHA_LANES, v, vec_sqrt(v)) * range + 0.5F);
    vec_store(rgba + i, (FbVec)index);
  }
}

FB_INLINE void look_up_bytes(int channels, const uint8_t *const tables[3], const float *indices,
                             uint8_t *bytes) {
  uint32_t index[4];
  FB_UNROLL
  for (int c = 0; c < 4; c++)
    memcpy(&index[c], indices + c, sizeof index[c]);
  uint32_t word = tables[0][index[0]];
  if (channels >= 3)
    word |= (uint32_t)tables[1][index[1]] << 8 | (uint32_t)tables[2][index[2]] << 16;
  if (channels % 2 == 0)
    word |= index[3] << 8 * (channels - 1);
  word = GUINT32_TO_LE(word); // one store costs less than four
  memcpy(bytes, &word, (size_t)channels);
}

// Square roots run a few pixels ahead of the look-ups, as the processor can do both at once.
FB_INLINE void encode_bytes_of(int channels, const FbCurves *curves, float *rgba, uint8_t *bytes,
                               int count) {
  enum { STEP = 2, AHEAD = FB_ROW_SLACK };
  const uint8_t *const tables[3] = {curves->root_to_byte[0], curves->root_to_byte[1],
                                    curves->root_to_byte[2]};
  find_indices(rgba, AHEAD);
  int i = 0;
  for (; i + STEP <= count; i += STEP) {
    find_indices(rgba + 4 * (i + AHEAD), STEP);
    FB_UNROLL
    for (int k = i; k < i + STEP; k++)
      look_up_bytes(channels, tables, rgba + 4 * k, bytes + channels * k);
  }
  if (i < count)
    look_up_bytes(channels, tables, rgba + 4 * i, bytes + channels * i);
}

static void encode_bytes(const FbFormat *format, float *rgba, uint8_t *bytes, int count) {
  WITH_CHANNELS(format->channels, encode_bytes_of, format->curves, rgba, bytes, count);
}

// The compiler vectorises these three as they stand.
static void bytes_to_floats(const uint8_t *restrict bytes, float *restrict floats, int samples) {
  for (int i = 0; i < samples; i++)
    floats[i] = (float)bytes[i] / 255;
}

static void shorts_to_floats(const uint16_t *shorts, float *floats, int samples) {
  for (int i = 0; i < samples; i++)
    floats[i] = (float)shorts[i] / 65535;
}

static void floats_to_shorts(const float *floats, uint16_t *shorts, int samples) {
  typedef uint16_t Shorts __attribute__((vector_size(FB_LANES * 2)));
  for (int i = 0; i < samples; i += FB_LANES) {
    const FbInts whole = vec_truncate(vec_clamp(vec_load(floats + i), 0, 1) * 65535 + 0.5F);
    const Shorts narrowed = __builtin_convertvector(whole, Shorts);
    if (i + FB_LANES <= samples)
      memcpy(shorts + i, &narrowed, sizeof narrowed);
    else
      memcpy(shorts + i, &narrowed, (size_t)(samples - i) * sizeof *shorts);
  }
}

FB_INLINE void widen_from(int channels, const float *from, float *rgba, int count) {
  const bool grey = channels < 3, has_alpha = channels % 2 == 0;
  for (int i = 0; i < count; i++, from += channels, rgba += 4)
    pixel_store(rgba, (FbPixel){from[0], from[grey ? 0 : 1], from[grey ? 0 : 2],
                                has_alpha ? from[channels - 1] : 1});
}

static void widen(const float *samples, int channels, float *rgba, int count) {
  WITH_CHANNELS(channels, widen_from, samples, rgba, count);
}

FB_INLINE void narrow_to(int channels, const float *rgba, float *to, int count) {
  for (int i = 0; i < count; i++, to += channels, rgba += 4) {
    FB_UNROLL
    for (int c = 0; c < channels; c++)
      to[c] = rgba[channels == 2 ? 3 * c : c];
  }
}

static void narrow(const float *rgba, int channels, float *samples, int count) {
  WITH_CHANNELS(channels, narrow_to, rgba, samples, count);
}

static void stream(const float *rgba, float *native, int count) {
  for (int i = 0; i < 4 * count; i += 4)
    pixel_stream(native + i, pixel_load(rgba + i));
  stream_fence();
}

// Negative values mirror positive ones. Alpha, and what lies above the table, pass unchanged.
static void apply_curves(const FbCurveTable *table, float *rgba, int count) {
  const int shift = FLT_MANT_DIG - 1 - FB_CURVE_STEP_BITS;
  const float lowest = ldexpf(1, FB_CURVE_LOWEST_EXPONENT);
  const float highest = ldexpf(0.999F, FB_CURVE_LOWEST_EXPONENT + FB_CURVE_OCTAVES);
  const int32_t *start = table->start;
  const FbInts first = (FbInts){FB_EACH_PIXEL(start[0], start[1], start[2], start[3])} -
                       ((FbInts)vec_splat(lowest) >> shift);
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const FbVec v = vec_load(rgba + i), size = vec_abs(v);
    const FbInts bits = (FbInts)vec_clamp(size, lowest, highest), knot = first + (bits >> shift);
    const FbVec share = vec_from_ints(bits & ((1 << shift) - 1)) * (1.0F / (float)(1 << shift));
    const FbVec mapped =
        vec_lerp(vec_gather(table->knots, knot), vec_gather(table->knots + 1, knot), share);
    const FbInts with_sign = ((FbInts)mapped & (size >= lowest)) | ((FbInts)v & INT32_MIN);
    vec_store(rgba + i, vec_select((size <= highest) & ~FB_ALPHA_LANES, (FbVec)with_sign, v));
  }
}

static void premultiply(const float *straight, float *rgba, int count) {
  const float largest = 1e30F; // a sum over a whole disc of these still fits a float
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const FbVec v = vec_premultiply(vec_load(straight + i));
    vec_store(rgba + i, (FbVec)((FbInts)vec_clamp(v, -largest, largest) & (vec_abs(v) <= FLT_MAX)));
  }
}

const FbCodecKernels FB_KERNELS(fb_codec_kernels) = {
    decode_bytes, encode_bytes, bytes_to_floats, shorts_to_floats, floats_to_shorts,
    widen,        narrow,       stream,          apply_curves,     premultiply,
};
