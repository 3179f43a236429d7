// SPDX-License-Identifier: GPL-3.0-or-later
// What the files of the lens have in common.
#pragma once

#include "core/lens/lens.h"

// 0 up to `from` and 1 from `to` on, which may be the lower of the two.
static inline float fb_smooth_step(float value, float from, float to) {
  const float place = (value - from) / (to - from), t = place > 0 ? MIN(place, 1) : 0;
  return t * t * (3 - 2 * t);
}

// Premultiplied linear light, of which a channel above this may have been clipped. It is level 248
// of 255, as a lamp's pixels fall that far short of white in a JPEG.
#define FB_CLIPPED 0.935F

// The radius of the disc that has the aperture's area, in the layer's pixels.
static inline float fb_lens_radius(const FbBlur *blur, FbView view) {
  return (float)(sqrt(blur->aperture.radius_x * blur->aperture.radius_y) * fb_view_step(view));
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
  FbRect area;   // that was searched
  int *starts;   // for each of its rows, and one more: the first run that is not above it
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

enum { FB_GRAIN_STEPS = 64, FB_GRAIN_SQUARE = 64 };

// Red, green and blue as signed bytes, from the lowest up. That keeps a swatch small enough to stay
// in the processor's cache. Times a level, they are changes of sRGB's values.
typedef uint32_t FbGrainPixel;

typedef struct {
  float levels[FB_GRAIN_STEPS + 2]; // by tone, from black to white, and one to spare
  // At a CoC of c, the blur averages 1 + c² · `grains` − `own_pixel` grains, and at least one.
  float grains, own_pixel;
  bool perceptual;
} FbPhotoGrain;

typedef struct {
  // Sets bit i % 8 of byte i / 8 if pixel i has a color of FB_CLIPPED or more, and clears it if
  // not. The rest of the last byte is cleared.
  void (*mark_clipped)(const float *rgba, uint8_t *bits, int count);
  // For up to FB_GRAIN_SQUARE pixels. Those in the slack keep their values.
  void (*add_photo_grain)(const FbPhotoGrain *grain, const FbGrainPixel *noise, const float *coc,
                          float *rgba, int count);
} FbLensKernels;

FB_DECLARE_KERNELS(FbLensKernels, fb_lens_kernels)
