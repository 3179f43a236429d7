// SPDX-License-Identifier: GPL-3.0-or-later
// The kernels of core/lens.
#include "core/lens/private.h"
#include "tests/kernels/harness.h"

static void mark_clipped(const float *rgba, uint8_t *bits, int count) {
  memset(bits, 0, (size_t)(count + 7) / 8);
  for (int i = 0; i < 4 * count; i++)
    if (i % 4 < 3 && rgba[i] >= FB_CLIPPED)
      bits[i / 32] |= 1 << i / 4 % 8;
}

static void check_mark_clipped(Trial *t) {
  const int bytes = (t->width + 7) / 8;
  float *rgba = random_floats(t, 4 * t->width, 0, 0.85);
  SPRINKLE(t, rgba, t->width, 3, FB_CLIPPED, 1, 50, NAN);
  uint8_t *bits = ROOM(t, uint8_t, bytes);
  RUN(t, fb_lens_kernels, mark_clipped, rgba, bits, t->width);
  expect_bytes(t, bits, (size_t)bytes);
}

static void add_photo_grain(const FbPhotoGrain *grain, const FbGrainPixel *noise, const float *coc,
                            float *rgba, int count) {
  for (int i = 0; i < count; i++) {
    float *pixel = rgba + 4 * i;
    const double grains = 1 + fmax(squared(coc[i]) * grain->grains - grain->own_pixel, 0);
    double tone = 0;
    for (int c = 0; c < 3; c++)
      tone += pow(unit(pixel[c]), grain->perceptual ? 1 : 0.5) * FB_GRAIN_STEPS / 3;
    const double level = grain->levels[(int)tone + exceeds(tone - floor(tone), 0.5, 1e-4)];
    for (int c = 0; c < 3; c++) {
      const double root = sqrt(unit(pixel[c]));
      const double slope = grain->perceptual ? 1 : fmax(root * (1.57 + 0.705 * root), 1 / 12.92);
      pixel[c] += (int8_t)(noise[i] >> 8 * c) * level * sqrt(1 - 1 / grains) * slope;
    }
  }
}

static void check_add_photo_grain(Trial *t) {
  t->width = t->pixels = MIN(t->width, FB_GRAIN_SQUARE);
  FbPhotoGrain grain = {.grains = 30, .own_pixel = 0.2F, .perceptual = choice(t, 2)};
  for (int i = 0; i <= FB_GRAIN_STEPS; i++)
    grain.levels[i] = uniform(t, 0, 0.001);
  const FbGrainPixel *noise = random_bytes(t, 4 * t->width);
  float *coc = random_floats(t, t->width, -1, 1);
  SPRINKLE(t, coc, t->width, 1, 0, 1);
  float *rgba = random_pixels(t);
  SPRINKLE(t, rgba, 4 * t->width, 1, 0, -0.5F, 7, NAN);
  RUN(t, fb_lens_kernels, add_photo_grain, &grain, noise, coc, rgba, t->width);
  expect_floats(t, rgba, 4 * t->width, 0, 1e-5);
}

static const Check lens_checks[] = {
    CHECK(FbLensKernels, mark_clipped),
    CHECK(FbLensKernels, add_photo_grain),
    {0},
};

const Table lens_tables[] = {TABLE(fb_lens_kernels, lens_checks), {0}};
