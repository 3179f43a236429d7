// SPDX-License-Identifier: GPL-3.0-or-later
// Fits the main sphere to the subject. Along surfaces, the center is on the subject, and the radius
// is the geodesic distance that parts it best from all else.
#include "core/spread/private.h"

typedef struct {
  const bool *region;
  FbSize size;
  const FbStage *distances;
  double radius, room; // that takes in the subject, and from there on to what it must not take
  int gain;            // the cells of the subject within that radius, less the others
  bool *unreached;     // the cells of the subject that no center so far has a way to
} PathFit;

// The cell of the region that is nearest its centroid, and for preference well inside it.
static int heart_of(const bool *region, FbSize size) {
  const int count = size.width * size.height;
  double x = 0, y = 0, area = 0;
  for (int i = 0, row = 0; row < size.height; row++)
    for (int column = 0; column < size.width; column++, i++)
      x += region[i] * column, y += region[i] * row, area += region[i];
  int heart = 0;
  double least = INFINITY;
  for (int i = 0; i < count; i++) {
    const int column = i % size.width, row = i / size.width;
    double cost = region[i] ? hypot(column - x / area, row - y / area) : INFINITY;
    for (int k = 0; k < 25 && cost < least; k++) {
      const int j = i + (k / 5 - 2) * size.width + k % 5 - 2;
      cost += 3 * (j < 0 || j >= count || !region[j]);
    }
    if (cost < least)
      least = cost, heart = i;
  }
  return heart;
}

// Goes outward through the cells, and stops where most of the subject has been won for the least of
// anything else.
static void fit_radius(FbScratch *scratch, void *data) {
  PathFit *fit = data;
  const FbSize size = fit->size;
  const FbTile plane = fb_stage_read(fit->distances, scratch, fb_rect_of_size(size));
  float *sorted[2]; // outside the subject, and inside it
  int counts[2] = {0, 0};
  for (int inside = 0; inside < 2; inside++) {
    sorted[inside] = fb_scratch_new(scratch, float, (size.width * size.height));
    for (int i = 0; i < size.width * size.height; i++) {
      const float distance = *fb_tile_at(&plane, i % size.width, i / size.width);
      if (fit->region[i] == inside && isfinite(distance)) {
        sorted[inside][counts[inside]++] = distance;
        fit->unreached[i] = false;
      }
    }
    fb_sort_floats(sorted[inside], counts[inside]);
  }
  for (int won = 0, spilled = 0, best = INT_MIN; won < counts[1]; won++) {
    while (spilled < counts[0] && sorted[0][spilled] < sorted[1][won])
      spilled++;
    if (won - spilled <= best)
      continue;
    fit->gain = best = won - spilled;
    fit->radius = sorted[1][won];
    // The region is coarse, so a few cells of its outline are bound to count as outside.
    const int next = spilled + won / 50 + 1;
    fit->room = next < counts[0] ? sorted[0][next] - fit->radius : INFINITY;
  }
}

// Gives `subject` this center, and the radius that suits it.
static bool fit_from(const FbSettings *settings, const FbDepth *depth, FbSize layer, FbClick pixel,
                     PathFit *fit, FbSubject *subject, GError **error) {
  const FbCircle circle = {100 * (pixel.x + 0.5) / layer.width,
                           100 * (pixel.y + 0.5) / layer.height};
  g_auto(FbSphere) sphere = {0};
  if (!fb_sphere_init_on(&sphere, depth, &(FbJob){settings, .view = {layer, layer}}, circle, error))
    return false;
  g_autoptr(FbStage) distances = fb_distance_stage(&sphere, (FbView){layer, fit->size});
  fit->distances = distances;
  if (!fb_with_scratch(fit_radius, fit, error))
    return false;
  // Noise seldom eats more than three quarters of its length. The margin is for what is too thin
  // for the region's grid.
  const double noise = fb_length_in(fb_spread(settings)->noise, FB_SCENE, sphere.ruler);
  subject->radius = fit->radius + 0.75 * noise + fmin(fit->room / 2, fit->radius / 2);
  subject->center_x = circle.x;
  subject->center_y = circle.y;
  subject->center_z = sphere.center.z;
  return true;
}

// Replaces the center and the radius of a subject that was found. Its heart may lie on a small part
// that no surface joins to the rest, so the heart of what is left is tried too, while that could
// gain more. Each trial is a search of the whole picture.
static bool fit_along_surfaces(const FbSettings *settings, const FbDepth *depth,
                               const FbSubjectQuery *query, FbSubject *subject, GError **error) {
  enum { MOST_TRIALS = 6 };
  const FbSize layer = query->layer;
  FbSize size = {0};
  g_autofree bool *region = fb_subject_region(depth, query, &size);
  if (!region)
    return fb_fail(error, FB_ERROR_MEMORY, _("There is not enough memory to find the subject."));
  const int count = size.width * size.height;
  g_autofree bool *unreached = g_memdup2(region, count * sizeof *region);
  const PathFit blank = {region, size, .unreached = unreached};
  if (query->clicked && !isinf(fb_depth_at(depth, query->x, query->y))) {
    PathFit fit = blank;
    return fit_from(settings, depth, layer, (FbClick){query->x, query->y}, &fit, subject, error);
  }
  for (int trial = 0, most = INT_MIN, left = count; trial < MOST_TRIALS && left > MAX(most, 0);
       trial++) {
    const int heart = heart_of(unreached, size), row = heart / size.width;
    const FbClick pixel = {(int)((heart % size.width + 0.5) * layer.width / size.width),
                           (int)((row + 0.5) * layer.height / size.height)};
    PathFit fit = blank;
    FbSubject fitted = *subject;
    // What is left may be a thin part against the sky, which its cell's middle misses.
    const bool fits = fit_from(settings, depth, layer, pixel, &fit, &fitted, trial ? NULL : error);
    if (!fits && trial == 0)
      return false;
    if (fits && fit.gain > most)
      most = fit.gain, *subject = fitted;
    unreached[heart] = false;
    left = 0;
    for (int i = 0; i < count; i++)
      left += unreached[i];
  }
  return true;
}

// A preset's fade is its look, so that stays. So does an animation's want of a radius, which lets
// it run until all is in color.
bool fb_spread_aim(FbSettings *settings, const FbDepth *depth, const FbClick *click, bool afresh,
                   GError **error) {
  static const char *const keys[] = {"center-x", "center-y", "center-z", "radius"};
  const bool open_ended = fb_settings_animate(settings) && !fb_settings_given(settings, "radius");
  for (size_t i = 0; afresh && i < G_N_ELEMENTS(keys); i++)
    fb_settings_reset(settings, fb_filter_find_key(settings->filter, keys[i]));
  const FbSpreadSettings *spread = fb_spread(settings);
  FbSubjectQuery query = fb_subject_query(depth, settings, keys[0], keys[1], click);
  FbRuler ruler = fb_ruler_of_layer(query.layer);
  query.center_z = spread->center_z;
  if (spread->noise.units == FB_SCENE)
    query.noise_scene = spread->noise.value;
  else
    query.noise_fraction = fb_length_in(spread->noise, FB_PERCENT, ruler) / 100;
  FbSubject subject;
  if (!fb_subject_find(depth, &query, &subject, error))
    return false;
  if (!subject.found)
    return fb_fail(error, FB_ERROR_SETTING, _("There is only sky there. Aim at a surface."));
  const bool flows = spread->path == FB_PATH_SURFACE;
  if (flows && !fit_along_surfaces(settings, depth, &query, &subject, error))
    return false;

  ruler.pixels_per_scene = fb_focal_length(query.layer, query.fov) / subject.center_z;
  const FbUnits units = settings->units;
  if (!query.pinned) {
    fb_settings_set_number(settings, "center-x", subject.center_x, units);
    fb_settings_set_number(settings, "center-y", subject.center_y, units);
  }
  if (!flows)
    fb_settings_set_number(settings, "center-z", subject.center_z, units);
  if (!open_ended && !fb_settings_named(settings, "radius"))
    fb_settings_set_number(settings, "radius",
                           fb_length_in((FbLength){subject.radius, FB_SCENE}, units, ruler), units);
  if (!fb_settings_given(settings, "fade"))
    fb_settings_set_number(settings, "fade",
                           fb_length_in((FbLength){subject.fade, FB_SCENE}, units, ruler), units);
  return true;
}
