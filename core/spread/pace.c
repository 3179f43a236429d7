// SPDX-License-Identifier: GPL-3.0-or-later
// The front is paced by how much of the picture it has coloured, not by distance: at a steady
// speed it would cross the foreground in one frame and then crawl towards the horizon.
#include "core/spread/pace.h"

#include "core/base/sort.h"

enum { SURVEY_SIDE = 128 };
static const double sky_time = 0.2; // the share of an animation in which the sky fades in

typedef struct {
  const FbSphere *sphere;
  double limit;
  float distances[SURVEY_SIDE * SURVEY_SIDE]; // from the centre, in pixels, up to `limit`
  int count;
} Survey;

static void measure_distances(FbScratch *scratch, void *data) {
  Survey *survey = data;
  const FbSphere *sphere = survey->sphere;
  const FbSize size = {MIN(sphere->layer.width, SURVEY_SIDE),
                       MIN(sphere->layer.height, SURVEY_SIDE)};
  const FbView view = {sphere->layer, size};
  const ptrdiff_t stride = SURVEY_SIDE + FB_ROW_SLACK;
  float *z = fb_scratch_new(scratch, float, stride *size.height);
  if (sphere->depth)
    fb_depth_read(sphere->depth, scratch, view, fb_rect_of_size(size), z, stride);

  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++) {
      const FbPoint point = fb_sphere_unproject(sphere, (x + 0.5) * fb_view_step_x(view),
                                                (y + 0.5) * fb_view_step_y(view),
                                                sphere->depth ? z[y * stride + x] : sphere->focal);
      const double distance = fb_sphere_distance(sphere, point) * sphere->ruler.pixels_per_scene;
      if (isfinite(distance) && distance <= survey->limit)
        survey->distances[survey->count++] = (float)distance;
    }
}

// The distance within which the front has come `progress` of its way.
static double distance_at(Survey *survey, double progress) {
  if (survey->count < 2)
    return isfinite(survey->limit) ? survey->limit * progress : 0;
  fb_sort_floats(survey->distances, survey->count);
  // A circle's area grows with the square of time, and less once the borders cut it.
  const double place = pow(progress, 1.5) * (survey->count - 1);
  const int i = MIN((int)place, survey->count - 2);
  return survey->distances[i] + (survey->distances[i + 1] - survey->distances[i]) * (place - i);
}

static double eased(FbEasing easing, double time) {
  switch (easing) {
  case FB_EASE_SMOOTH: return (time + time * time * (3 - 2 * time)) / 2;
  case FB_EASE_IN: return time * time;
  case FB_EASE_OUT: return time * (2 - time);
  default: return time;
  }
}

bool fb_progress_at_frame(FbProgress *reached, const FbSettings *settings, const FbSphere *sphere,
                          GError **error) {
  const FbSpreadSettings *spread = &settings->spread;
  *reached = (FbProgress){fb_length_in(spread->radius, FB_PIXELS, sphere->ruler), 0};
  if (spread->frames == 1 || settings->output >= FB_OUTPUT_MASK)
    return true;

  const bool endless = !fb_settings_given(settings, "radius");
  const double last = (double)spread->frames - 1, frame = CLAMP(spread->frame, 0, last);
  double progress = eased(spread->easing, (spread->reverse ? last - frame : frame) / last);
  if (endless && sphere->depth && fb_depth_info(sphere->depth)->has_sky) {
    reached->sky = progress < 1 ? fmax(progress - (1 - sky_time), 0) / sky_time : 1;
    progress /= 1 - sky_time;
  }
  if (progress <= 0) {
    reached->radius = -INFINITY;
  } else if (progress >= 1 && endless) {
    reached->radius = INFINITY;
    reached->sky = frame == (spread->reverse ? 0 : last) ? 1 : reached->sky;
  } else if (progress < 1) {
    const double fade = fb_length_in(spread->fade, FB_PIXELS, sphere->ruler);
    const double noise = fb_length_in(spread->noise, FB_PIXELS, sphere->ruler);
    g_autofree Survey *survey = g_new0(Survey, 1);
    survey->sphere = sphere;
    survey->limit = endless ? INFINITY : reached->radius;
    if (!fb_with_scratch(measure_distances, survey, error))
      return false;
    // At first the soft edge is mostly within the centre, and noise eats about half its amount.
    // At the end, the radius is the given one, or leaves noise nothing to eat.
    reached->radius = distance_at(survey, progress) + (noise - fade) / 2 * (1 - progress) +
                      (endless ? noise * progress : 0);
  }
  return true;
}
