// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/spread/noise.h"

#include "core/base/memory.h"

enum { MOST_MEGAPIXELS = 500 };

static bool load_texture(FbNoise *noise, const FbPicture *picture, GError **error) {
  const FbSize size = picture->size;
  if ((int64_t)size.width * size.height > MOST_MEGAPIXELS * INT64_C(1000000))
    return fb_fail(error, FB_ERROR_INPUT, _("“noise-layer” may have at most %d megapixels."),
                   MOST_MEGAPIXELS);
  noise->texture = fb_alloc(sizeof(float) * (size_t)size.width * (size_t)size.height, error);
  noise->texture_size = size;
  for (int y = 0; y < size.height && noise->texture; y++)
    fb_read_channel(picture->format, fb_picture_at(picture, 0, y), 0,
                    noise->texture + (ptrdiff_t)y * size.width, size.width);
  return noise->texture != NULL;
}

static FbNoiseAxes axes_of(const FbSpreadSettings *spread, const FbSphere *sphere, bool textured) {
  const float k = fb_bounded(1 / fb_length_in(spread->noise_size, FB_PIXELS, sphere->ruler));
  const float sine = (float)sin(spread->pitch * G_PI / 180);
  const float cosine = (float)cos(spread->pitch * G_PI / 180);
  if (!sphere->depth)
    return (FbNoiseAxes){{{k, 0, 0}, {0, k, 0}}};
  if (textured || spread->noise_space == FB_NOISE_GROUND)
    return (FbNoiseAxes){{{k, 0, 0}, {0, -k * sine, k * cosine}}};
  return (FbNoiseAxes){{{k, 0, 0}, {0, k, 0}, {0, 0, k}}};
}

// Askew, so that no lattice lines up with the floor or a wall.
static FbNoiseAxes turned(FbNoiseAxes axes, float zoom) {
  for (int i = 0; i < 3; i++) {
    const float x = axes.rows[0][i], y = axes.rows[1][i], z = axes.rows[2][i];
    axes.rows[0][i] = (2 * x - y + 2 * z) * (zoom / 3);
    axes.rows[1][i] = (2 * x + 2 * y - z) * (zoom / 3);
    axes.rows[2][i] = (2 * y - x + 2 * z) * (zoom / 3);
  }
  return axes;
}

static void stack_octaves(FbOctave octaves[FB_OCTAVES], FbNoiseAxes axes, uint32_t seed) {
  for (int i = 0; i < FB_OCTAVES; i++) {
    axes = turned(axes, i == 0 ? 1 : 2.13F);
    seed = (seed ^ (seed >> 16)) * 0x85ebca6bU + 0x9e3779b9U;
    octaves[i] = (FbOctave){axes, seed, i == 0 ? 0.47F : octaves[i - 1].height * 0.45F};
    for (int earlier = 0; earlier < i; earlier++)
      octaves[earlier].rest += octaves[i].height * 1.001F;
  }
}

bool fb_noise_init(FbNoise *noise, const FbJob *job, const FbSphere *sphere, GError **error) {
  const FbSpreadSettings *spread = &job->settings->spread;
  const FbPicture *texture = spread->noise_layer ? job->inputs->noise : NULL;
  const FbNoiseAxes axes = axes_of(spread, sphere, texture);
  *noise = (FbNoise){fb_bounded(fb_length_in(spread->noise, FB_PIXELS, sphere->ruler)),
                     .texture_axes = axes};
  stack_octaves(noise->octaves, axes, (uint32_t)spread->seed);
  return !texture || load_texture(noise, texture, error);
}

void fb_noise_clear(FbNoise *noise) {
  g_clear_pointer(&noise->texture, fb_free);
}
