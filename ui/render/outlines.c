// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/render/outlines.h"

#include "ui/render/contour.h"

// So many cells are two pixels of the screen each on a laptop, and fewer find a fitted center.
static const double outline_cells = 120000, marker_cells = 8000;

// The most that the distance changes from one cell to the next on a surface. One that slants by
// more than 85° is taken for a silhouette.
static float leap_on(const FbGrid *grid, const FbSphere *sphere) {
  return tan(85 * G_PI / 180) * fb_view_step(grid->view) / sphere->ruler.pixels_per_scene;
}

// Distances do not depend on a radius, so the memo keeps them while most sliders move.
static FbGrid *read_distances(const FbJob *job, FbRect area, double cells, const FbSphere *sphere,
                              const char *slot, GError **error) {
  FbView view = job->view;
  fb_view_coarsen(&view, &area, fmax(1, sqrt((double)area.width * area.height / cells)));
  g_autoptr(GString) key = fb_grid_key(job, view, area);
  g_string_append_printf(key, " %d %a %a %a %a", (int)fb_spread(job->settings)->path,
                         sphere->pixel_x, sphere->pixel_y, sphere->center.z, sphere->focal);
  FbGrid *grid = fb_memo_find(job->memo, slot, key->str);
  if (grid)
    return grid;
  grid = fb_grid_read(fb_distance_stage(sphere, view), view, area, job->cancellable, error);
  if (!grid)
    return NULL;
  if (sphere->depth)
    fb_contour_denoise(grid, leap_on(grid, sphere));
  fb_memo_keep(job->memo, slot, key->str, grid, (GDestroyNotify)fb_grid_unref);
  return grid;
}

static double radius_in_scene(const FbSphere *sphere) {
  return sphere->radius / sphere->ruler.pixels_per_scene;
}

static bool find_marker(const FbJob *job, const FbSphere *sphere, const FbAiming *fit,
                        FbSphereOutline *outline, GError **error) {
  FbJob whole = *job;
  whole.view.size = whole.view.layer;
  g_autoptr(FbGrid) grid = read_distances(&whole, fb_rect_of_size(job->view.layer), marker_cells,
                                          sphere, "marker", error);
  if (!grid)
    return false;
  const FbRect area = grid->area;
  float least = INFINITY;
  for (int y = 0; y < area.height; y++)
    for (int x = 0; x < area.width; x++)
      if (fb_grid_at(grid, x, y) < least) {
        least = fb_grid_at(grid, x, y);
        outline->marker = fb_grid_spot(grid, x, y);
      }
  if (fit->clicked)
    outline->marker = (FbSpot){fit->click.x + 0.5, fit->click.y + 0.5};
  for (int y = 0; y < area.height; y++)
    for (int x = 0; x < area.width; x++)
      if (fb_grid_at(grid, x, y) <= radius_in_scene(sphere))
        outline->extent =
            fmax(outline->extent, fb_spots_apart(outline->marker, fb_grid_spot(grid, x, y)));
  return true;
}

// Walks the marker's row inwards, from `margin` of the grid's width inside its border.
static FbSpot place_handle(const FbGrid *grid, const FbSphereOutline *outline, float level,
                           float leap, double margin) {
  const FbRect area = grid->area;
  const int side = outline->side, inset = (int)(margin * area.width);
  const double column = outline->marker.x / fb_view_step_x(grid->view) - area.x;
  const double level_row = outline->marker.y / fb_view_step_y(grid->view) - area.y;
  const int top = area.height / 40, row = (int)CLAMP(level_row, top, area.height - 1 - top);
  const double y = row == (int)level_row ? outline->marker.y : fb_grid_spot(grid, 0, row).y;
  const int first = side > 0 ? area.width - 1 - inset : inset;
  for (int x = first; x >= 0 && x < area.width && (x - column) * side > 0; x -= side) {
    const float inner = fb_grid_at(grid, x, row);
    if (inner > level)
      continue;
    const float rise = x == first ? INFINITY : fb_grid_at(grid, x + side, row) - inner;
    return (FbSpot){
        fb_grid_spot(grid, x + side * (rise <= leap ? (level - inner) / rise : 0.5), 0).x, y};
  }
  return outline->marker;
}

static void clear_outline(void *data) {
  FbSphereOutline *outline = data;
  g_clear_pointer(&outline->edge.lines, g_ptr_array_unref);
  g_clear_pointer(&outline->fade.lines, g_ptr_array_unref);
}

GArray *fb_outlines_trace(const FbJob *job, FbRect area, const FbSphere *sphere,
                          const FbAiming *fit, GError **error) {
  g_autoptr(GArray) outlines = g_array_new(FALSE, TRUE, sizeof(FbSphereOutline));
  g_array_set_clear_func(outlines, clear_outline);
  g_array_set_size(outlines, 1 + sphere->n_also + sphere->n_except);
  for (int i = 0; i < (int)outlines->len; i++) {
    const FbSphere *each = fb_sphere_nth(sphere, i);
    FbSphereOutline *outline = &g_array_index(outlines, FbSphereOutline, i);
    outline->marker = (FbSpot){each->pixel_x, each->pixel_y};
    if (i == 0 && fit && !find_marker(job, each, fit, outline, error))
      return NULL;
    g_autofree char *slot = g_strdup_printf("outline %d", i);
    g_autoptr(FbGrid) grid = read_distances(job, area, outline_cells, each, slot, error);
    if (!grid)
      return NULL;
    outline->side = outline->marker.x <= fb_grid_spot(grid, 0.6 * grid->area.width, 0).x ? 1 : -1;
    const float leap = leap_on(grid, each);
    const float radius = fmin(radius_in_scene(each), FLT_MAX);
    outline->edge = (FbRing){fb_contour_trace(grid, radius, leap),
                             place_handle(grid, outline, radius, leap, 0.05)};
    if (i > 0)
      continue;
    const double fade = fb_length_in(fb_spread(job->settings)->fade, FB_SCENE, each->ruler);
    const float outer = fmin(radius + fade, FLT_MAX);
    outline->fade = (FbRing){fade > 0 ? fb_contour_trace(grid, outer, leap) : NULL,
                             place_handle(grid, outline, outer, leap, 0.015)};
  }
  return g_steal_pointer(&outlines);
}
