// SPDX-License-Identifier: GPL-3.0-or-later
// What the files of the lens have in common.
#pragma once

#include "core/lens/lens.h"

// 0 up to `from` and 1 from `to` on, which may be the lower of the two.
static inline float fb_smooth_step(float value, float from, float to) {
  const float t = fminf(fmaxf((value - from) / (to - from), 0), 1);
  return t * t * (3 - 2 * t);
}

// Premultiplied linear light, of which a channel above this may have been clipped. It is level 248
// of 255, as a lamp's pixels fall that far short of white in a JPEG.
#define FB_CLIPPED 0.935F

// The radius of the disc that has the aperture's area, in the layer's pixels.
static inline float fb_lens_radius(const FbBlur *blur, FbView view) {
  return (float)(sqrt(blur->aperture.radius_x * blur->aperture.radius_y) * fb_view_step(view));
}

// The stage's second input, or all ones if it has none.
static inline FbTile fb_lens_read_coc(const FbStage *stage, FbScratch *scratch, FbRect rect) {
  if (stage->n_inputs > 1)
    return fb_stage_read(stage->inputs[1], scratch, rect);
  float *ones = fb_scratch_new(scratch, float, rect.width + FB_ROW_SLACK);
  for (int i = 0; i < rect.width + FB_ROW_SLACK; i++)
    ones[i] = 1;
  return (FbTile){rect, ones, 0, 1};
}

// ---- Lamps: the clipped highlights that are taken to have been brighter than white (lamps.c)

typedef struct {
  float color[3];  // in linear light, with 1 in its strongest channel
  float certainty; // up to 1
  float crowding;  // the clipped pixels whose light each pixel of its runs gets
} FbLamp;

// Neighbors in a row of the layer, from `left` up to `right`.
typedef struct {
  int y, left, right;
  int lamp;
} FbLampRun;

typedef struct {
  GArray *lamps; // of FbLamp
  GArray *runs;  // of FbLampRun, in reading order, and never overlapping
} FbLamps;

// Of the job's picture, at full size whatever the view. They are kept in the memo.
FbLamps *fb_lamps_get(const FbJob *job, GError **error);
void fb_lamps_unref(FbLamps *lamps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbLamps, fb_lamps_unref)

// ---- The photo's noise, in sRGB's values (photo-noise.c)

enum { FB_NOISE_TONES = 8 };

// Brightness and two axes of color, at right angles and each of length 1.
extern const float fb_noise_axes[3][3];

typedef struct {
  float deviation;      // as a multiple of the level
  float correlation[2]; // between pixels that are one and two apart
} FbNoiseAxis;

typedef struct {
  // The standard deviation along the first axis, in equal ranges of tone from black to white.
  float levels[FB_NOISE_TONES];
  FbNoiseAxis axes[3];
} FbPhotoNoise;

bool fb_photo_noise_measure(const FbPicture *picture, FbPhotoNoise *noise,
                            GCancellable *cancellable, GError **error);

// ---- Kernels

enum { FB_GRAIN_STEPS = 64 };

typedef struct {
  float levels[FB_GRAIN_STEPS + 1]; // by tone, from black to white
  // At a CoC of c, the blur averages 1 + c² · `grains` − `own_pixel` grains, and at least one.
  float grains, own_pixel;
  bool perceptual;
} FbPhotoGrain;

typedef struct {
  // Sets bit i % 8 of byte i / 8 if pixel i has a color of FB_CLIPPED or more, and clears it if
  // not. The rest of the last byte is cleared.
  void (*mark_clipped)(const float *rgba, uint8_t *bits, int count);
  // `noise` is pixels, in sRGB's values at a level of 1, with no alpha.
  void (*add_photo_grain)(const FbPhotoGrain *grain, const float *noise, const float *coc,
                          float *rgba, int count);
} FbLensKernels;

FB_DECLARE_KERNELS(FbLensKernels, fb_lens_kernels)
