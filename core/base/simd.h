// SPDX-License-Identifier: GPL-3.0-or-later
// The vector vocabulary of kernel files, and the only place that names an instruction.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#ifdef __AVX2__
#define FB_LANES 8
#define FB_X86(name) _mm256_##name
#define FB_EACH_PIXEL(r, g, b, a) r, g, b, a, r, g, b, a
#define FB_SHUFFLE_PIXELS(r, g, b, a) r, g, b, a, (r) + 4, (g) + 4, (b) + 4, (a) + 4
#define FB_LANE_NUMBERS 0, 1, 2, 3, 4, 5, 6, 7
#else
#define FB_LANES 4
#define FB_X86(name) _mm_##name
#define FB_EACH_PIXEL(r, g, b, a) r, g, b, a
#define FB_SHUFFLE_PIXELS(r, g, b, a) r, g, b, a
#define FB_LANE_NUMBERS 0, 1, 2, 3
#endif

#define FB_VEC_PIXELS (FB_LANES / 4)
#define FB_INLINE static inline __attribute__((always_inline))
#define FB_UNROLL _Pragma("GCC unroll 16")

typedef float FbVec __attribute__((vector_size(FB_LANES * 4)));
typedef int32_t FbInts __attribute__((vector_size(FB_LANES * 4))); // also what comparisons give
typedef uint32_t FbBits __attribute__((vector_size(FB_LANES * 4)));
typedef uint16_t FbShorts __attribute__((vector_size(FB_LANES * 2)));
typedef float FbPixel __attribute__((vector_size(16)));

// In each pixel, two lanes of `a`, then two of `b`.
#define FB_SHUFFLE_TWO(a, b, a1, a2, b1, b2) \
  __builtin_shufflevector(a, b, FB_SHUFFLE_PIXELS(a1, a2, FB_LANES + (b1), FB_LANES + (b2)))

#define FB_ALPHA_LANES ((FbInts){FB_EACH_PIXEL(0, 0, 0, -1)})

FB_INLINE FbVec vec_load(const float *from) {
  FbVec v;
  memcpy(&v, from, sizeof v);
  return v;
}

FB_INLINE void vec_store(float *to, FbVec v) {
  memcpy(to, &v, sizeof v);
}

// Writes past the caches, without first fetching the line. `to` is aligned to a pixel, and
// stream_fence() must follow before another thread reads it.
FB_INLINE void pixel_stream(float *to, FbPixel v) {
#ifdef __SSE2__
  _mm_stream_ps(to, v);
#else
  memcpy(to, &v, sizeof v);
#endif
}

FB_INLINE void stream_fence(void) {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

FB_INLINE FbPixel pixel_load(const float *from) {
  FbPixel v;
  memcpy(&v, from, sizeof v);
  return v;
}

FB_INLINE void pixel_store(float *to, FbPixel v) {
  memcpy(to, &v, sizeof v);
}

FB_INLINE FbVec vec_splat(float x) {
  return (FbVec){FB_EACH_PIXEL(x, x, x, x)};
}

// The same four values in each pixel of a vector.
FB_INLINE FbVec vec_pixel(const float rgba[4]) {
  return (FbVec){FB_EACH_PIXEL(rgba[0], rgba[1], rgba[2], rgba[3])};
}

// One pixel from each place, or only the first where a vector holds one.
FB_INLINE FbVec vec_of_pixels(const float *first, const float *second) {
#if FB_LANES == 8
  return _mm256_loadu2_m128(second, first);
#else
  return vec_load(first);
#endif
}

FB_INLINE FbVec vec_select(FbInts mask, FbVec yes, FbVec no) {
#ifdef __AVX2__
  return _mm256_blendv_ps(no, yes, (FbVec)mask);
#else
  return (FbVec)((mask & (FbInts)yes) | (~mask & (FbInts)no));
#endif
}

// Both give `b` where `a` is NaN.
FB_INLINE FbVec vec_min(FbVec a, FbVec b) {
#ifdef __SSE2__
  return FB_X86(min_ps)(a, b);
#else
  return vec_select(a < b, a, b);
#endif
}

FB_INLINE FbVec vec_max(FbVec a, FbVec b) {
#ifdef __SSE2__
  return FB_X86(max_ps)(a, b);
#else
  return vec_select(a > b, a, b);
#endif
}

// NaN becomes `low`.
FB_INLINE FbVec vec_clamp(FbVec v, float low, float high) {
  return vec_min(vec_max(v, vec_splat(low)), vec_splat(high));
}

FB_INLINE FbVec vec_abs(FbVec v) {
  return (FbVec)((FbInts)v & INT32_MAX);
}

FB_INLINE FbVec vec_lerp(FbVec from, FbVec to, FbVec share) {
  return from + (to - from) * share;
}

FB_INLINE FbVec vec_sqrt(FbVec v) {
#ifdef __SSE2__
  return FB_X86(sqrt_ps)(v);
#else
  for (int i = 0; i < FB_LANES; i++)
    v[i] = sqrtf(v[i]);
  return v;
#endif
}

FB_INLINE bool vec_any(FbInts mask) {
#ifdef __SSE2__
  return FB_X86(movemask_ps)((FbVec)mask) != 0;
#else
  return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
#endif
}

FB_INLINE FbInts vec_truncate(FbVec v) {
  return __builtin_convertvector(v, FbInts);
}

FB_INLINE FbVec vec_from_ints(FbInts v) {
  return __builtin_convertvector(v, FbVec);
}

FB_INLINE FbInts vec_load_shorts(const uint16_t *from) {
  FbShorts v;
  memcpy(&v, from, sizeof v);
#ifdef __AVX2__
  return (FbInts)_mm256_cvtepu16_epi32((__m128i)v);
#else
  return __builtin_convertvector(v, FbInts);
#endif
}

// For values that fit a uint16_t.
FB_INLINE FbShorts vec_to_shorts(FbInts v) {
#ifdef __AVX2__
  return (FbShorts)_mm_packus_epi32(_mm256_castsi256_si128((__m256i)v),
                                    _mm256_extracti128_si256((__m256i)v, 1));
#else
  return __builtin_convertvector(v, FbShorts);
#endif
}

// For values that fit an int32_t.
FB_INLINE FbInts vec_floor(FbVec v) {
  const FbInts whole = vec_truncate(v);
  return whole + (vec_from_ints(whole) > v);
}

FB_INLINE FbVec vec_gather(const float *table, FbInts index) {
  FbVec v = {0};
  FB_UNROLL
  for (int i = 0; i < FB_LANES; i++)
    v[i] = table[index[i]];
  return v;
}

// `share` of the way from table[index] to the entry after it. One load fetches both.
FB_INLINE FbVec vec_interpolate(const float *table, const int32_t index[FB_LANES], FbVec share) {
  typedef double Pairs __attribute__((vector_size(FB_LANES * 4)));
  double pairs[FB_LANES];
  FB_UNROLL
  for (int i = 0; i < FB_LANES; i++)
    memcpy(&pairs[i], table + (uint32_t)index[i], sizeof pairs[i]);
#if FB_LANES == 8
  const FbVec a = (FbVec)(Pairs){pairs[0], pairs[1], pairs[4], pairs[5]};
  const FbVec b = (FbVec)(Pairs){pairs[2], pairs[3], pairs[6], pairs[7]};
#else
  const FbVec a = (FbVec)(Pairs){pairs[0], pairs[1]}, b = (FbVec)(Pairs){pairs[2], pairs[3]};
#endif
  return vec_lerp(FB_SHUFFLE_TWO(a, b, 0, 2, 0, 2), FB_SHUFFLE_TWO(a, b, 1, 3, 1, 3), share);
}

// Each pixel's alpha, in all four of its lanes.
FB_INLINE FbVec vec_alpha(FbVec v) {
  return __builtin_shufflevector(v, v, FB_SHUFFLE_PIXELS(3, 3, 3, 3));
}

// Each pixel's four lanes added up, in all four.
FB_INLINE FbVec vec_pixel_sum(FbVec v) {
  v += __builtin_shufflevector(v, v, FB_SHUFFLE_PIXELS(1, 0, 3, 2));
  return v + __builtin_shufflevector(v, v, FB_SHUFFLE_PIXELS(2, 3, 0, 1));
}

// One value for each pixel of a vector, in all four of its lanes.
FB_INLINE FbVec vec_per_pixel(const float *values) {
#if FB_LANES == 8
  return __builtin_shufflevector(vec_splat(values[0]), vec_splat(values[1]), 0, 1, 2, 3, 12, 13, 14,
                                 15);
#else
  return vec_splat(values[0]);
#endif
}

FB_INLINE FbVec vec_with_alpha(FbVec color, FbVec alpha) {
  return __builtin_shufflevector(color, alpha, FB_SHUFFLE_PIXELS(0, 1, 2, FB_LANES + 3));
}

FB_INLINE FbVec vec_premultiply(FbVec v) {
  return vec_with_alpha(v * vec_alpha(v), v);
}

// Mixes a word so that each bit of the result depends on all of its bits.
FB_INLINE FbBits vec_hash(FbBits x) {
  x = (x ^ (x >> 16)) * 0x85ebca6bU;
  x = (x ^ (x >> 13)) * 0xc2b2ae35U;
  return x ^ (x >> 16);
}
