// SPDX-License-Identifier: GPL-3.0-or-later
// Turns the spheres and the settings into what the kernels need. Each sphere reads every length
// with its own ruler, so it looks as it would if it were the only one.
#include "core/spread/private.h"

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
static FbNoiseAxes turn_axes(FbNoiseAxes axes, float zoom) {
  for (int i = 0; i < 3; i++) {
    const float x = axes.rows[0][i], y = axes.rows[1][i], z = axes.rows[2][i];
    axes.rows[0][i] = (2 * x - y + 2 * z) * (zoom / 3);
    axes.rows[1][i] = (2 * x + 2 * y - z) * (zoom / 3);
    axes.rows[2][i] = (2 * y - x + 2 * z) * (zoom / 3);
  }
  return axes;
}

// Fractal value noise. Each octave is 2.13 times as fine as the last, which is not 2 so that their
// lattices never line up, and 0.45 times as tall. The first is nearly half the range, so the sum is
// seldom clamped.
static void stack_octaves(FbOctave octaves[FB_OCTAVES], FbNoiseAxes axes, uint32_t seed) {
  for (int i = 0; i < FB_OCTAVES; i++) {
    axes = turn_axes(axes, i == 0 ? 1 : 2.13F);
    seed = (seed ^ (seed >> 16)) * 0x85ebca6bU + 0x9e3779b9U;
    octaves[i] = (FbOctave){axes, seed, i == 0 ? 0.47F : octaves[i - 1].height * 0.45F};
    for (int earlier = 0; earlier < i; earlier++)
      octaves[earlier].rest += octaves[i].height * 1.001F;
  }
}

static FbFront front_of(const FbJob *job, const FbSphere *sphere, double radius, FbNoise noise) {
  const FbSpreadSettings *spread = fb_spread(job->settings);
  noise.amount = fb_bounded(fb_length_in(spread->noise, FB_PIXELS, sphere->ruler));
  noise.texture_axes = axes_of(spread, sphere, noise.texture);
  stack_octaves(noise.octaves, noise.texture_axes, (uint32_t)spread->seed);
  FbGeodesic *geodesic = sphere->geodesic ? g_atomic_rc_box_acquire(sphere->geodesic) : NULL;
  return (FbFront){
      .step = (float)fb_view_step_x(job->view),
      .half_width = (float)sphere->layer.width / 2,
      .center = {(float)(sphere->pixel_x - sphere->layer.width / 2.0),
                 (float)(sphere->pixel_y - sphere->layer.height / 2.0), (float)sphere->center.z},
      .focal = (float)sphere->focal,
      .radius = fb_bounded(radius),
      .fade = fb_bounded(fb_length_in(spread->fade, FB_PIXELS, sphere->ruler)),
      .noise = noise,
      .geodesic = geodesic,
      .geodesic_scale =
          geodesic ? (float)(geodesic->terrain->middle * sphere->ruler.pixels_per_scene) : 0,
  };
}

bool fb_fronts_init(FbFronts *fronts, const FbJob *job, const FbSphere *first, GError **error) {
  *fronts = (FbFronts){0};
  const FbPicture *texture = fb_spread(job->settings)->noise_layer ? job->inputs->noise : NULL;
  FbPace pace;
  FbNoise noise = {0}; // all share its texture
  if (!fb_pace_at_frame(&pace, job, first, error) ||
      (texture && !load_texture(&noise, texture, error)))
    return false;
  *fronts = (FbFronts){g_new(FbFront, fb_sphere_count(first) + 1)};
  FbSphere straight = *first;
  straight.geodesic = NULL;
  for (int i = 0; i < fb_sphere_count(first); i++) {
    fronts->items[fronts->count++] =
        front_of(job, fb_sphere_number(first, i), pace.radii[i], noise);
    if (i == first->n_also && pace.leap > -INFINITY)
      fronts->items[fronts->count++] = front_of(job, &straight, pace.leap, noise);
    fronts->added = i == first->n_also ? fronts->count : fronts->added;
  }
  for (int i = 0; i < fronts->added; i++)
    fronts->items[i].sky = (float)pace.sky;
  return true;
}

void fb_fronts_clear(FbFronts *fronts) {
  if (!fronts->items)
    return;
  fb_free(fronts->items[0].noise.texture);
  for (int i = 0; i < fronts->count; i++)
    g_clear_pointer(&fronts->items[i].geodesic, fb_geodesic_unref);
  g_clear_pointer(&fronts->items, g_free);
}
