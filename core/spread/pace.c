// SPDX-License-Identifier: GPL-3.0-or-later
// Paces an animation by the inverse of the cumulative distribution of distances from the center. So
// the front moves by how much of the picture it has colored: at a steady speed it would cross the
// foreground in one frame and then crawl towards the horizon.
//
// The largest sphere leads, and those of `also` keep their size beside it. Those of `except` are
// whole from the start, so that no pixel gets its color only to lose it again.
#include "core/spread/private.h"

enum { SAMPLE_SIDE = 128 };
static const double sky_time = 0.2; // the fraction of an animation in which the sky fades in

typedef struct {
  const FbSphere *first;
  double lead;  // the radius of the largest sphere, as it is set
  double limit; // and the most that it grows to
  // For each sample that it reaches, how large it is then, in pixels.
  float distances[SAMPLE_SIDE * SAMPLE_SIDE];
  int count;
  bool strays; // some are out of every sphere's reach
  FbStage *planes[FB_MAX_SPHERES];
  FbSize size;
} DistanceSample;

static double share_of_lead(const FbSphere *sphere, double lead) {
  return lead > 0 ? sphere->radius / lead : 1;
}

static void measure_distances(FbScratch *scratch, void *data) {
  DistanceSample *sample = data;
  const FbSize size = sample->size;
  const FbTile plane = fb_tile_new(scratch, fb_rect_of_size(size), 1);
  float *arrivals = sample->distances;
  for (int k = 0; k < size.width * size.height; k++)
    arrivals[k] = INFINITY;
  for (int i = 0; i < fb_sphere_count(sample->first); i++) {
    const FbSphere *sphere = fb_sphere_number(sample->first, i);
    const double share = share_of_lead(sphere, sample->lead);
    fb_stage_fill(sample->planes[i], scratch, &plane);
    for (int k = 0; k < size.width * size.height; k++) {
      const double distance =
          *fb_tile_at(&plane, k % size.width, k / size.width) * sphere->ruler.pixels_per_scene;
      if (i <= sample->first->n_also)
        arrivals[k] = fminf(arrivals[k], (float)(distance / share));
      else if (distance < sphere->radius)
        arrivals[k] = NAN;
    }
  }
  for (int k = 0; k < size.width * size.height; k++) {
    sample->strays |= isinf(arrivals[k]);
    if (isfinite(arrivals[k]) && arrivals[k] <= sample->limit)
      sample->distances[sample->count++] = arrivals[k];
  }
}

static bool take_sample(DistanceSample *sample, GError **error) {
  const FbSphere *first = sample->first;
  sample->size =
      (FbSize){MIN(first->layer.width, SAMPLE_SIDE), MIN(first->layer.height, SAMPLE_SIDE)};
  for (int i = 0; i < fb_sphere_count(first); i++)
    sample->planes[i] =
        fb_distance_stage(fb_sphere_number(first, i), (FbView){first->layer, sample->size});
  const bool taken = fb_with_scratch(measure_distances, sample, error);
  for (int i = 0; i < fb_sphere_count(first); i++)
    fb_stage_unref(sample->planes[i]);
  return taken;
}

// The distance within which the front has come `progress` of its way.
static double distance_quantile(DistanceSample *sample, double progress) {
  if (sample->count < 2)
    return isfinite(sample->limit) ? sample->limit * progress : 0;
  fb_sort_floats(sample->distances, sample->count);
  // A circle's area grows with the square of time, and less once the borders cut it.
  const double place = pow(progress, 1.5) * (sample->count - 1);
  const int i = MIN((int)place, sample->count - 2);
  return sample->distances[i] + (sample->distances[i + 1] - sample->distances[i]) * (place - i);
}

static double eased(FbEasing easing, double time) {
  switch (easing) {
  case FB_EASE_SMOOTH: return (time + time * time * (3 - 2 * time)) / 2;
  case FB_EASE_IN: return time * time;
  case FB_EASE_OUT: return time * (2 - time);
  default: return time;
  }
}

bool fb_pace_at_frame(FbPace *reached, const FbSettings *settings, const FbSphere *first,
                      GError **error) {
  const FbSpreadSettings *spread = fb_spread(settings);
  double lead = 0;
  reached->sky = 0;
  for (int i = 0; i < fb_sphere_count(first); i++) {
    reached->radii[i] = fb_sphere_number(first, i)->radius;
    lead = i <= first->n_also ? fmax(lead, reached->radii[i]) : lead;
  }
  const bool unlimited = !fb_settings_given(settings, "radius");
  const double last = (double)settings->frames - 1, frame = CLAMP(settings->frame, 0, last);
  const double time = (spread->reverse ? last - frame : frame) / last;
  if (!fb_settings_animate(settings) || (time == 1 && !unlimited))
    return true;

  g_autofree DistanceSample *sample = g_new0(DistanceSample, 1);
  sample->first = first;
  sample->lead = lead;
  sample->limit = unlimited ? INFINITY : lead;
  if (!take_sample(sample, error))
    return false;
  double progress = eased(spread->easing, time);
  if (unlimited && (sample->strays || (first->depth && fb_depth_info(first->depth)->has_sky))) {
    reached->sky = fmax(progress - (1 - sky_time), 0) / sky_time;
    progress /= 1 - sky_time;
  }
  reached->sky = time == 1 ? 1 : reached->sky;
  double radius = progress <= 0 ? -INFINITY : INFINITY;
  if (progress > 0 && progress < 1) {
    const double fade = fb_length_in(spread->fade, FB_PIXELS, first->ruler);
    const double noise = fb_length_in(spread->noise, FB_PIXELS, first->ruler);
    // At first the soft edge is mostly within the center, and noise eats about half its amount.
    // At the end, the radius is the given one, or leaves noise nothing to eat.
    radius = distance_quantile(sample, progress) + (noise - fade) / 2 * (1 - progress) +
             (unlimited ? noise * progress : 0);
  }
  for (int i = 0; i <= first->n_also; i++)
    reached->radii[i] = radius > 0 && isfinite(radius)
                            ? radius * share_of_lead(fb_sphere_number(first, i), lead)
                            : radius;
  return true;
}
