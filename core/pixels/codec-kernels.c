// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/pixels/pixels.h"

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
  const bool gray = channels < 3, has_alpha = channels % 2 == 0;
  for (int i = 0; i < count; i++, bytes += channels, rgba += 4) {
    const float first = red[bytes[0]];
    FbPixel pixel = {first, gray ? first : green[bytes[1]], gray ? first : blue[bytes[2]], 1};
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

FB_INLINE void widen_from(int channels, const float *from, float *rgba, int count) {
  const bool gray = channels < 3, has_alpha = channels % 2 == 0;
  for (int i = 0; i < count; i++, from += channels, rgba += 4)
    pixel_store(rgba, (FbPixel){from[0], from[gray ? 0 : 1], from[gray ? 0 : 2],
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
  const float *knots = table->knots;
  // Finding a block's places before looking them up keeps the chains of instructions short.
  enum { BLOCK = 128 };
  for (float *block = rgba, *end = rgba + 4 * count; block < end; block += BLOCK) {
    const int samples = (int)MIN(BLOCK, end - block);
    FbInts places[BLOCK / FB_LANES];
    for (int i = 0; i < samples; i += FB_LANES)
      places[i / FB_LANES] =
          first + ((FbInts)vec_clamp(vec_abs(vec_load(block + i)), lowest, highest) >> shift);
    for (int i = 0; i < samples; i += FB_LANES) {
      const FbVec v = vec_load(block + i), size = vec_abs(v);
      const FbVec fraction =
          vec_from_ints((FbInts)v & ((1 << shift) - 1)) * (1.0F / (float)(1 << shift));
      const FbVec mapped = vec_interpolate(knots, (const int32_t *)&places[i / FB_LANES], fraction);
      const FbInts with_sign = ((FbInts)mapped & (size >= lowest)) | ((FbInts)v & INT32_MIN);
      vec_store(block + i, vec_with_alpha(vec_select(size <= highest, (FbVec)with_sign, v), v));
    }
  }
}

FB_INLINE FbVec ready_for_averaging(FbVec straight) {
  const float largest = 1e30F; // a sum over a whole disc of these still fits a float
  const FbVec v = vec_premultiply(straight);
  return vec_where(vec_abs(v) <= FLT_MAX, vec_clamp(v, -largest, largest));
}

static void premultiply(float *rgba, int count) {
  for (int i = 0; i < 4 * count; i += FB_LANES)
    vec_store(rgba + i, ready_for_averaging(vec_load(rgba + i)));
}

// Memory arrives twice as fast when rows advance together, a cache line at a time, and the next
// rows are asked for meanwhile.
FB_INLINE void read_floats_as(FbAlphaForm form, FbRows rows) {
  enum { TOGETHER = 2, LINE = 16 };
  for (int top = 0; top < rows.size.height; top += TOGETHER)
    for (int i = 0; i < 4 * rows.size.width; i += LINE)
      for (int y = top; y < MIN(top + TOGETHER, rows.size.height); y++) {
        const float *from = (const float *)(rows.native + y * rows.native_stride);
        __builtin_prefetch((const uint8_t *)(from + i) + TOGETHER * rows.native_stride, 0, 2);
        FB_UNROLL
        for (int k = 0; k < LINE; k += FB_LANES) {
          const FbVec v = vec_load(from + i + k);
          vec_store(rows.rgba + y * rows.stride + i + k,
                    form == FB_STRAIGHT ? v : ready_for_averaging(v));
        }
      }
}

static void read_floats(const FbRows *rows, FbAlphaForm form) {
  if (form == FB_STRAIGHT)
    read_floats_as(FB_STRAIGHT, *rows);
  else
    read_floats_as(FB_PREMULTIPLIED, *rows);
}

// ---- Other types of sample

// The compiler vectorises these two as they stand.
static void bytes_to_floats(const uint8_t *restrict bytes, float *restrict floats, int samples) {
  for (int i = 0; i < samples; i++)
    floats[i] = (float)bytes[i] / 255;
}

static void shorts_to_floats(const uint16_t *shorts, float *floats, int samples) {
  for (int i = 0; i < samples; i++)
    floats[i] = (float)shorts[i] / 65535;
}

// Stores no more than the `left` samples that the row still has room for.
FB_INLINE void store_shorts(uint16_t *to, FbInts values, int left) {
  const FbShorts narrowed = vec_to_shorts(values);
  if (left >= FB_LANES)
    memcpy(to, &narrowed, sizeof narrowed);
  else
    for (int i = 0; i < left; i++)
      to[i] = (uint16_t)values[i];
}

static void floats_to_shorts(const float *floats, uint16_t *shorts, int samples) {
  for (int i = 0; i < samples; i += FB_LANES)
    store_shorts(shorts + i, vec_truncate(vec_clamp(vec_load(floats + i), 0, 1) * 65535 + 0.5F),
                 samples - i);
}

// babl converts half floats one at a time, which would take longer than any filter. A half's
// exponent and fraction are a float's, further right and with a smaller bias.
enum {
  HALF_SHIFT = 13,
  HALF_REBIAS = (127 - 15) << 23,
  HALF_INFINITY = 0x7c00,
  HALF_SIGN = 0x8000
};
static const float least_normal_half = 0x1p-14F, least_half = 0x1p-24F;

static void halves_to_floats(const uint16_t *halves, float *floats, int samples) {
  for (int i = 0; i < samples; i += FB_LANES) {
    const FbInts half = vec_load_shorts(halves + i), size = half & ~HALF_SIGN;
    const FbVec normal =
        (FbVec)((size << HALF_SHIFT) + HALF_REBIAS + ((size >= HALF_INFINITY) & HALF_REBIAS));
    const FbVec v = vec_select(size < 0x400, vec_from_ints(size) * least_half, normal);
    vec_store(floats + i, (FbVec)((FbBits)v | (FbBits)(half & HALF_SIGN) << 16));
  }
}

// Rounds to the nearest, and ties to even.
static void floats_to_halves(const float *floats, uint16_t *halves, int samples) {
  for (int i = 0; i < samples; i += FB_LANES) {
    const FbVec v = vec_load(floats + i), size = vec_min(vec_abs(v), vec_splat(65536));
    const FbInts bits = (FbInts)size, odd = bits >> HALF_SHIFT & 1;
    const FbInts normal = (bits - HALF_REBIAS + (1 << (HALF_SHIFT - 1)) - 1 + odd) >> HALF_SHIFT;
    const FbInts small = (FbInts)(size + 0.5F) - (FbInts)vec_splat(0.5F); // steps of least_half
    const FbInts half = (FbInts)vec_select(size < least_normal_half, (FbVec)small, (FbVec)normal);
    const FbInts not_a_number = ~(vec_abs(v) >= 0) & 0x200;
    store_shorts(halves + i, half | not_a_number | ((FbInts)v >> 16 & HALF_SIGN), samples - i);
  }
}

const FbCodecKernels FB_KERNELS(fb_codec_kernels) = {
    decode_bytes,     encode_bytes,     widen,           narrow,          stream,
    apply_curves,     premultiply,      read_floats,     bytes_to_floats, shorts_to_floats,
    floats_to_shorts, halves_to_floats, floats_to_halves};
