// SPDX-License-Identifier: GPL-3.0-or-later
// A pinhole camera, whose axis runs through the middle of the layer, and the spheres that it sees.
#include "core/spread/private.h"

FbPoint fb_sphere_unproject(const FbSphere *sphere, double x, double y, double z) {
  return (FbPoint){(x - sphere->layer.width / 2.0) * z / sphere->focal,
                   (y - sphere->layer.height / 2.0) * z / sphere->focal, z};
}

FbPoint fb_sphere_surface(const FbSphere *sphere, int x, int y) {
  const double z = sphere->depth ? fb_depth_at(sphere->depth, x, y) : sphere->focal;
  return isinf(z) ? (FbPoint){0, 0, z} : fb_sphere_unproject(sphere, x + 0.5, y + 0.5, z);
}

double fb_sphere_distance(const FbSphere *sphere, FbPoint point) {
  const FbPoint center = sphere->center;
  return hypot(hypot(point.x - center.x, point.y - center.y), point.z - center.z);
}

double fb_sphere_distance_at(const FbSphere *sphere, int x, int y) {
  const FbPoint point = fb_sphere_surface(sphere, x, y);
  if (!sphere->geodesic)
    return fb_sphere_distance(sphere, point);
  float values[FB_ROW_SLACK] = {(float)point.z};
  fb_geodesic_read(sphere->geodesic, (FbView){sphere->layer, sphere->layer}, (FbRect){x, y, 1, 1},
                   sphere->depth ? values : NULL, sphere->geodesic->terrain->middle, values);
  return values[0];
}

// ---- Placing spheres

static int pixel_at_percent(double percent, int length) {
  return (int)floor(percent * length / 100 + 1e-9); // 29% of 100 must not round down to 28
}

// All that the spheres of a job have in common.
static FbSphere sphere_in_scene(const FbDepth *depth, const FbJob *job) {
  const FbSize layer = job->view.layer;
  const double fov = depth ? fb_depth_info(depth)->fov : job->settings->depth.fov;
  return (FbSphere){depth ? g_atomic_rc_box_acquire((FbDepth *)depth) : NULL, layer,
                    fb_focal_length(layer, fov), .ruler = fb_ruler_of_layer(layer)};
}

// `depth` stays NULL if there is none.
static bool prepare_any_depth(FbDepth **depth, const FbJob *job, GError **error) {
  return !fb_has_depth(job->settings, job->inputs->depth.picture) ||
         (*depth = fb_depth_prepare(job, error));
}

static void place_sphere(FbSphere *sphere, int x, int y, double z, FbLength radius) {
  sphere->pixel_x = x + 0.5;
  sphere->pixel_y = y + 0.5;
  sphere->center = fb_sphere_unproject(sphere, sphere->pixel_x, sphere->pixel_y, z);
  sphere->ruler.pixels_per_scene = sphere->focal / z;
  sphere->radius = fb_length_in(radius, FB_PIXELS, sphere->ruler);
}

static bool place_center(FbSphere *sphere, const FbSettings *settings, GError **error) {
  const FbSpreadSettings *spread = fb_spread(settings);
  int x = pixel_at_percent(spread->center_x, sphere->layer.width);
  int y = pixel_at_percent(spread->center_y, sphere->layer.height);
  const bool lifted = spread->center_z > 0 && spread->path == FB_PATH_STRAIGHT;
  double z = lifted ? spread->center_z : fb_sphere_surface(sphere, x, y).z;
  if (isinf(z) && !fb_settings_given(settings, "center-x") &&
      !fb_settings_given(settings, "center-y")) {
    x = fb_depth_info(sphere->depth)->default_x;
    y = fb_depth_info(sphere->depth)->default_y;
    z = fb_sphere_surface(sphere, x, y).z;
  }
  if (isinf(z))
    return fb_fail(error, FB_ERROR_SETTING,
                   spread->path == FB_PATH_SURFACE
                       ? _("The center is on the sky, where no path starts. Move “center-x” and "
                           "“center-y” onto a surface.")
                       : _("The center is on the sky, which is beyond any radius. Move “center-x” "
                           "and “center-y” onto a surface, or set “center-z”."));
  place_sphere(sphere, x, y, z, spread->radius);
  return true;
}

static bool place_circle(FbSphere *sphere, FbCircle circle, const char *key, GError **error) {
  const int x = pixel_at_percent(circle.x, sphere->layer.width);
  const int y = pixel_at_percent(circle.y, sphere->layer.height);
  const double z = fb_sphere_surface(sphere, x, y).z;
  if (isinf(z))
    return fb_fail(error, FB_ERROR_SETTING,
                   _("The sphere of “%s” at %.4g%% across and %.4g%% down is on the sky, which is "
                     "beyond any radius. Move it onto a surface, or remove it."),
                   key, circle.x, circle.y);
  place_sphere(sphere, x, y, z, circle.radius);
  return true;
}

static bool find_paths(FbSphere *sphere, const FbJob *job, FbPathExtent extent, GError **error) {
  if (fb_spread(job->settings)->path == FB_PATH_STRAIGHT)
    return true;
  g_autoptr(FbTerrain) terrain = fb_terrain_get(job, sphere->depth, error);
  return terrain && fb_geodesics_measure(sphere, terrain, job, extent, error);
}

bool fb_sphere_init(FbSphere *sphere, const FbJob *job, FbPathExtent extent, GError **error) {
  const FbCircles *also = &fb_spread(job->settings)->also;
  const FbCircles *except = &fb_spread(job->settings)->except;
  g_autoptr(FbDepth) depth = NULL;
  *sphere = (FbSphere){0};
  if (!prepare_any_depth(&depth, job, error))
    return false;
  *sphere = sphere_in_scene(depth, job);
  if (!place_center(sphere, job->settings, error))
    return false;
  sphere->n_also = also->count;
  sphere->n_except = except->count;
  sphere->others = g_new0(FbSphere, also->count + except->count);
  for (int i = 0; i < also->count + except->count; i++) {
    const bool adds = i < also->count;
    sphere->others[i] = sphere_in_scene(depth, job);
    if (!place_circle(&sphere->others[i], adds ? also->items[i] : except->items[i - also->count],
                      adds ? "also" : "except", error))
      return false;
  }
  return find_paths(sphere, job, extent, error);
}

bool fb_sphere_init_on(FbSphere *sphere, const FbDepth *depth, const FbJob *job, FbCircle circle,
                       GError **error) {
  *sphere = sphere_in_scene(depth, job);
  return place_circle(sphere, circle, "also", error) &&
         find_paths(sphere, job, FB_PATHS_EVERYWHERE, error);
}

bool fb_sphere_init_at(FbSphere *sphere, const FbJob *job, FbCircle circle, GError **error) {
  g_autoptr(FbDepth) depth = NULL;
  *sphere = (FbSphere){0};
  return prepare_any_depth(&depth, job, error) &&
         fb_sphere_init_on(sphere, depth, job, circle, error);
}

// NOLINTNEXTLINE(misc-no-recursion): only the main sphere holds others
void fb_sphere_clear(FbSphere *sphere) {
  for (int i = 0; i < sphere->n_also + sphere->n_except; i++)
    fb_sphere_clear(&sphere->others[i]);
  sphere->n_also = sphere->n_except = 0;
  g_clear_pointer(&sphere->others, g_free);
  g_clear_pointer(&sphere->geodesic, fb_geodesic_unref);
  g_clear_pointer(&sphere->depth, fb_depth_unref);
}

// ---- Distances as a plane

typedef struct {
  FbStage stage; // its input, if it has one, is z
  FbSphere sphere;
  FbView view;
} DistanceStage;

static void distance_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const DistanceStage *self = (const DistanceStage *)stage;
  const FbSphere *sphere = &self->sphere;
  const FbPoint center = sphere->center;
  const FbRect rect = tile->rect;
  if (sphere->depth)
    fb_stage_fill(stage->inputs[0], scratch, tile);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    float *row = fb_tile_row(tile, y);
    if (sphere->geodesic) {
      fb_geodesic_read(sphere->geodesic, self->view, (FbRect){rect.x, y, rect.width, 1},
                       sphere->depth ? row : NULL, sphere->geodesic->terrain->middle, row);
      continue;
    }
    const double left = fb_front_x(self->view, rect.x) / sphere->focal;
    const double step = fb_view_step_x(self->view) / sphere->focal;
    const double down = fb_front_y(self->view, y) / sphere->focal;
    for (int i = 0; i < rect.width; i++) {
      const double z = sphere->depth ? row[i] : sphere->focal;
      const double dx = (left + i * step) * z - center.x, dy = down * z - center.y;
      const double dz = z - center.z;
      row[i] = isinf(z) ? INFINITY : (float)sqrt(dx * dx + dy * dy + dz * dz);
    }
  }
}

static void distance_clear(FbStage *stage) {
  fb_sphere_clear(&((DistanceStage *)stage)->sphere);
}

FbStage *fb_distance_stage(const FbSphere *sphere, FbView view) {
  static const FbStageClass class = {.fill = distance_fill, .clear = distance_clear};
  DistanceStage *self =
      sphere->depth ? fb_stage_new(DistanceStage, &class, fb_depth_stage(sphere->depth, view))
                    : fb_stage_new_source(DistanceStage, &class);
  self->stage.channels = 1;
  self->sphere = (FbSphere){sphere->depth ? g_atomic_rc_box_acquire(sphere->depth) : NULL,
                            sphere->layer, sphere->focal, .center = sphere->center};
  self->sphere.geodesic = sphere->geodesic ? g_atomic_rc_box_acquire(sphere->geodesic) : NULL;
  self->view = view;
  return &self->stage;
}
