// SPDX-License-Identifier: GPL-3.0-or-later
// Paces an animation by the inverse of the cumulative distribution of distances from the center. So
// the front moves by how much of the picture it has colored: at a steady speed it would cross the
// foreground in one frame and then crawl towards the horizon.
//
// The largest sphere leads, and those of `also` keep their size beside it. Those of `except` are
// whole from the start, so that no pixel gets its color only to lose it again.
//
// Without a radius, all comes to be in color, in up to three acts: the spheres grow, a straight one
// leaps to what no path has reached, and the sky fades in.
#include "core/spread/private.h"

enum { SAMPLE_SIDE = 128 };
static const double sky_time = 0.2; // the fraction of an animation in which the sky fades in

// A circle's area grows with the square of time, and less once the borders cut it.
static const double area_exponent = 1.5;

// The radii, in pixels, at which a sphere reaches each of some samples, from the least up.
typedef struct {
  float radii[SAMPLE_SIDE * SAMPLE_SIDE];
  int count;
} Arrivals;

// It is the same for every frame, so the memo keeps it.
typedef struct {
  double lead;  // the radius of the largest sphere, as it is set
  double limit; // and the most that it grows to
  Arrivals reached, strays;
} DistanceSample;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DistanceSample, g_atomic_rc_box_release)

typedef struct {
  DistanceSample *sample;
  const FbSphere *first;
  FbSize size;
  FbStage *planes[FB_MAX_SPHERES + 1]; // of each sphere's distances, and then of straight ones
} Sampling;

static double share_of_lead(const FbSphere *sphere, double lead) {
  return lead > 0 ? sphere->radius / lead : 1;
}

static void measure_distances(FbScratch *scratch, void *data) {
  const Sampling *sampling = data;
  DistanceSample *sample = sampling->sample;
  const FbSphere *first = sampling->first;
  const int width = sampling->size.width, count = width * sampling->size.height;
  const FbTile plane = fb_tile_new(scratch, fb_rect_of_size(sampling->size), 1);
  float *arrivals = fb_scratch_new(scratch, float, count);
  for (int k = 0; k < count; k++)
    arrivals[k] = INFINITY;
  for (int i = 0; i < fb_sphere_count(first); i++) {
    const FbSphere *sphere = fb_sphere_number(first, i);
    const double share = share_of_lead(sphere, sample->lead);
    fb_stage_fill(sampling->planes[i], scratch, &plane);
    for (int k = 0; k < count; k++) {
      const double distance =
          *fb_tile_at(&plane, k % width, k / width) * sphere->ruler.pixels_per_scene;
      if (i <= first->n_also)
        arrivals[k] = fminf(arrivals[k], (float)(distance / share));
      else if (distance < sphere->radius)
        arrivals[k] = NAN;
    }
  }
  fb_stage_fill(sampling->planes[fb_sphere_count(first)], scratch, &plane);
  for (int k = 0; k < count; k++) {
    const double straight =
        *fb_tile_at(&plane, k % width, k / width) * first->ruler.pixels_per_scene;
    if (isfinite(arrivals[k]) && arrivals[k] <= sample->limit)
      sample->reached.radii[sample->reached.count++] = arrivals[k];
    else if (isinf(arrivals[k]) && isfinite(straight) && isinf(sample->limit))
      sample->strays.radii[sample->strays.count++] = (float)straight;
  }
}

static char *key_of_sample(const FbJob *job, const FbSphere *first, double limit) {
  g_autofree char *depth = first->depth ? fb_depth_key(first->depth) : NULL;
  GString *key = g_string_new(depth);
  g_string_append_printf(key, " %u %a %a %d %d", job->inputs->picture->serial, first->focal, limit,
                         first->geodesic != NULL, first->n_also);
  for (int i = 0; i < fb_sphere_count(first); i++) {
    const FbSphere *sphere = fb_sphere_number(first, i);
    g_string_append_printf(key, " %a %a %a %a", sphere->pixel_x, sphere->pixel_y, sphere->center.z,
                           sphere->radius);
  }
  return g_string_free(key, FALSE);
}

static DistanceSample *take_sample(const FbJob *job, const FbSphere *first, double lead,
                                   double limit, GError **error) {
  g_autofree char *key = key_of_sample(job, first, limit);
  g_autoptr(DistanceSample) sample = fb_memo_find(job->memo, "spread-pace", key);
  if (sample)
    return g_steal_pointer(&sample);
  sample = g_atomic_rc_box_new0(DistanceSample);
  sample->lead = lead;
  sample->limit = limit;
  const int count = fb_sphere_count(first);
  FbSphere straight = *first;
  straight.geodesic = NULL;
  Sampling sampling = {
      sample, first, {MIN(first->layer.width, SAMPLE_SIDE), MIN(first->layer.height, SAMPLE_SIDE)}};
  for (int i = 0; i <= count; i++)
    sampling.planes[i] = fb_distance_stage(i < count ? fb_sphere_number(first, i) : &straight,
                                           (FbView){first->layer, sampling.size});
  const bool taken = fb_with_scratch(measure_distances, &sampling, error);
  for (int i = 0; i <= count; i++)
    fb_stage_unref(sampling.planes[i]);
  if (!taken)
    return NULL;
  fb_sort_floats(sample->reached.radii, sample->reached.count);
  fb_sort_floats(sample->strays.radii, sample->strays.count);
  fb_memo_keep(job->memo, "spread-pace", key, sample, g_atomic_rc_box_release);
  return g_steal_pointer(&sample);
}

// The radius at which a front has come `progress` of its way, where 1 is the end of it.
static double radius_at(const Arrivals *arrivals, double progress, double limit, FbRuler ruler,
                        const FbSpreadSettings *spread) {
  const bool unlimited = isinf(limit);
  if (progress <= 0 || progress >= 1)
    return progress <= 0 ? -INFINITY : INFINITY;
  double quantile = unlimited ? 0 : limit * progress;
  if (arrivals->count >= 2) {
    const float *radii = arrivals->radii;
    const double place = pow(progress, area_exponent) * (arrivals->count - 1);
    const int i = MIN((int)place, arrivals->count - 2);
    quantile = radii[i] + (radii[i + 1] - radii[i]) * (place - i);
  }
  // At first the soft edge is mostly within the center, and noise eats about half its amount. At
  // the end, the radius is the given one, or leaves noise nothing to eat.
  const double fade = fb_length_in(spread->fade, FB_PIXELS, ruler);
  const double noise = fb_length_in(spread->noise, FB_PIXELS, ruler);
  return quantile + (noise - fade) / 2 * (1 - progress) + (unlimited ? noise * progress : 0);
}

static double eased(FbEasing easing, double time) {
  switch (easing) {
  case FB_EASE_SMOOTH: return (time + time * time * (3 - 2 * time)) / 2;
  case FB_EASE_IN: return time * time;
  case FB_EASE_OUT: return time * (2 - time);
  default: return time;
  }
}

bool fb_pace_at_frame(FbPace *reached, const FbJob *job, const FbSphere *first, GError **error) {
  const FbSettings *settings = job->settings;
  const FbSpreadSettings *spread = fb_spread(settings);
  double lead = 0;
  *reached = (FbPace){.leap = -INFINITY};
  for (int i = 0; i < fb_sphere_count(first); i++) {
    reached->radii[i] = fb_sphere_number(first, i)->radius;
    lead = i <= first->n_also ? fmax(lead, reached->radii[i]) : lead;
  }
  const bool unlimited = !fb_settings_given(settings, "radius");
  const double last = (double)settings->frames - 1, frame = CLAMP(settings->frame, 0, last);
  const double time = (spread->reverse ? last - frame : frame) / last;
  if (!fb_settings_animate(settings) || (time == 1 && !unlimited))
    return true;

  g_autoptr(DistanceSample) sample =
      take_sample(job, first, lead, unlimited ? INFINITY : lead, error);
  if (!sample)
    return false;
  double progress = eased(spread->easing, time);
  if (unlimited && first->depth && fb_depth_info(first->depth)->has_sky) {
    reached->sky = fmax(progress - (1 - sky_time), 0) / sky_time;
    progress /= 1 - sky_time;
  }
  reached->sky = time == 1 ? 1 : reached->sky;
  if (sample->strays.count > 0) {
    // Each act has time by its area, but the flow is what the user chose to see.
    const double area =
        (double)sample->reached.count / (sample->reached.count + sample->strays.count);
    const double flow_time = fmax(pow(area, 1 / area_exponent), 0.25);
    reached->leap = radius_at(&sample->strays, (progress - flow_time) / (1 - flow_time),
                              sample->limit, first->ruler, spread);
    progress /= flow_time;
  }
  const double radius = radius_at(&sample->reached, progress, sample->limit, first->ruler, spread);
  for (int i = 0; i <= first->n_also; i++)
    reached->radii[i] = radius > 0 && isfinite(radius)
                            ? radius * share_of_lead(fb_sphere_number(first, i), lead)
                            : radius;
  return true;
}
