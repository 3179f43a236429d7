// SPDX-License-Identifier: GPL-3.0-or-later
// Lays a field over the layer: by position or stretched, and upsampled if it is small.
#include "core/depth/private.h"

// Networks often give square maps, and those stretch either way.
static bool is_landscape(FbSize size) {
  return size.width > 1.05 * size.height;
}

static bool is_portrait(FbSize size) {
  return size.height > 1.05 * size.width;
}

static bool check_orientation(FbSize map, FbSize layer, GError **error) {
  if (is_portrait(map) && is_landscape(layer))
    return fb_fail(error, FB_ERROR_INPUT,
                   _("The depth map is portrait (%d × %d) but the layer is landscape (%d × %d). "
                     "Rotate the map, or set “depth-fit” to “stretch”."),
                   map.width, map.height, layer.width, layer.height);
  if (is_landscape(map) && is_portrait(layer))
    return fb_fail(error, FB_ERROR_INPUT,
                   _("The depth map is landscape (%d × %d) but the layer is portrait (%d × %d). "
                     "Rotate the map, or set “depth-fit” to “stretch”."),
                   map.width, map.height, layer.width, layer.height);
  return true;
}

bool fb_depth_fit(FbDepthFit fit, const FbDepthInput *input, FbSize map, FbSize layer,
                  FbRect *place, GError **error) {
  if (fit == FB_FIT_STRETCH || (fit == FB_FIT_AUTO && !input->lined_up)) {
    *place = fb_rect_of_size(layer);
    return fit == FB_FIT_STRETCH || check_orientation(map, layer, error);
  }
  *place = (FbRect){input->x, input->y, map.width, map.height};
  if (fb_rect_is_empty(fb_rect_intersect(*place, fb_rect_of_size(layer))))
    return fb_fail(error, FB_ERROR_INPUT,
                   _("The depth map does not overlap the layer. Move it, or set “depth-fit” to "
                     "“stretch”."));
  return true;
}

static void surface_clear(void *data) {
  FbDepthSurface *surface = data;
  g_clear_pointer(&surface->upsampler, fb_upsampler_free);
  fb_depth_field_clear(&surface->field);
  fb_depth_source_unref(surface->source);
}

void fb_depth_surface_unref(void *surface) {
  g_atomic_rc_box_release_full(surface, surface_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbDepthSurface, fb_depth_surface_unref)

static bool find_place(const FbJob *job, const FbDepthSource *source, FbRect *place,
                       GError **error) {
  const FbSize layer = job->view.layer, whole = source->map.picture->size;
  if (source->origin != FB_DEPTH_GIVEN) {
    *place = fb_rect_of_size(layer);
    return true;
  }
  FbDepthInput input = job->settings->depth.file ? (FbDepthInput){0} : job->inputs->depth;
  const FbRect area = source->map.area;
  // When the layer is itself a pair, the map belongs over its left half. Else the part that was cut
  // out has no place on the canvas.
  if (source->cut_out)
    input = (FbDepthInput){.lined_up = whole.width == layer.width && whole.height == layer.height &&
                                       area.height == whole.height && 2 * area.x >= whole.width};
  return fb_depth_fit(job->settings->depth.fit, &input, fb_depth_map_size(&source->map), layer,
                      place, error);
}

// Up to a tenth larger, the nearest value is never more than a pixel off.
static bool needs_upsampling(FbSize from, FbSize to) {
  return to.width > 1.1 * from.width || to.height > 1.1 * from.height;
}

static bool measure_shown(FbDepthSurface *surface, const FbJob *job, GError **error) {
  const FbRect place = surface->place;
  FbRect shown = fb_rect_intersect(place, fb_rect_of_size(job->view.layer));
  surface->shown = surface->field.range;
  if (fb_rect_equal(shown, place))
    return true;
  shown.x -= place.x;
  shown.y -= place.y;
  if (!fb_depth_field_measure(&surface->field, shown, &surface->shown, job->cancellable, error))
    return false;
  if (surface->shown.low > surface->shown.high)
    surface->shown = surface->field.range;
  return true;
}

static FbDepthSurface *surface_new(const FbJob *job, FbDepthSource *source,
                                   const FbDepthReading *reading, FbRect place, GError **error) {
  static int serials;
  g_autoptr(FbDepthSurface) surface = g_atomic_rc_box_new0(FbDepthSurface);
  surface->serial = (unsigned)g_atomic_int_add(&serials, 1);
  surface->source = g_atomic_rc_box_acquire(source);
  surface->place = place;
  surface->type = fb_depth_reading_type(reading);
  // The photo's own depth has been made for the layer, or checked against it.
  surface->alignment = source->origin != FB_DEPTH_GIVEN
                           ? FB_ALIGNMENT_GOOD
                           : fb_alignment_judge(source->outlines, source->edges, place);
  if (!fb_depth_field_init(&surface->field, &source->map, reading, job->cancellable, error) ||
      !measure_shown(surface, job, error))
    return NULL;
  if (needs_upsampling(fb_depth_map_size(&source->map), (FbSize){place.width, place.height}))
    surface->upsampler = fb_upsampler_new(&surface->field, surface->type, job->inputs->picture);
  return g_steal_pointer(&surface);
}

FbDepthSurface *fb_depth_surface_get(const FbJob *job, FbDepthSource *source,
                                     const FbDepthReading *reading, GError **error) {
  FbRect place;
  if (!find_place(job, source, &place, error))
    return NULL;
  const FbDepthType type = fb_depth_reading_type(reading);
  const FbDepthRule rule = fb_depth_reading_rule(reading, &source->map);
  g_autofree char *key =
      g_strdup_printf("%u %u %d %a %a %a %d %d %d %d", source->serial, job->inputs->picture->serial,
                      type, rule.lowest, rule.background_from, rule.sky_up_to, place.x, place.y,
                      place.width, place.height);
  // Swapping near and far can change what is a hole, so each way round has a slot.
  const char *slot =
      type == FB_DEPTH_DISTANCE || reading->zero_is_sky ? "depth-surface" : "depth-surface-2";
  FbDepthSurface *surface = fb_memo_find(job->memo, slot, key);
  if (surface)
    return surface;
  surface = surface_new(job, source, reading, place, error);
  if (surface)
    fb_memo_keep(job->memo, slot, key, surface, fb_depth_surface_unref);
  return surface;
}

static int texel_at(int pixel, int start, int pixels, int texels) {
  return fb_nearest_sample(CLAMP(pixel - start, 0, pixels - 1), pixels, texels);
}

void fb_depth_surface_read(const FbDepthSurface *surface, FbScratch *scratch, FbView view,
                           const FbLattice *pixels, float *values, ptrdiff_t stride) {
  const FbSize map = fb_depth_map_size(&surface->field.map);
  const FbRect place = surface->place;
  if (surface->upsampler && needs_upsampling(map, view.size)) {
    fb_upsampler_read(surface->upsampler, scratch, pixels, values, stride);
    return;
  }
  const int *columns = pixels->columns, *rows = pixels->rows;
  const FbSize count = pixels->count;
  const bool in_step = place.width == map.width && !fb_view_is_scaled(view);
  int *texels = fb_scratch_new(scratch, int, count.width);
  for (int i = 0; !in_step && i < count.width; i++)
    texels[i] = texel_at(columns[i], place.x, place.width, map.width);
  for (int j = 0; j < count.height; j++, values += stride) {
    const int y = texel_at(rows[j], place.y, place.height, map.height);
    if (in_step)
      fb_depth_field_row(&surface->field, columns[0] - place.x, y, count.width, values);
    else
      fb_depth_field_pick(&surface->field, texels, y, count.width, values);
  }
}

void fb_depth_read_holes(const FbDepth *depth, FbScratch *scratch, FbSize size, bool *holes) {
  const FbDepthField *field = &depth->surface->field;
  const FbSize map = fb_depth_map_size(&field->map), layer = depth->layer;
  const FbRect place = depth->surface->place;
  int *texels = fb_scratch_new(scratch, int, size.width);
  float *values = fb_scratch_new(scratch, float, size.width + FB_ROW_SLACK);
  for (int x = 0; x < size.width; x++)
    texels[x] =
        texel_at(fb_nearest_sample(x, size.width, layer.width), place.x, place.width, map.width);
  for (int y = 0; y < size.height; y++) {
    const int row = fb_nearest_sample(y, size.height, layer.height);
    fb_depth_map_pick(&field->map, texels, texel_at(row, place.y, place.height, map.height),
                      size.width, values);
    fb_depth_kernels()->classify(&field->rule, values, size.width);
    for (int x = 0; x < size.width; x++)
      *holes++ = isnan(values[x]);
  }
}

FbDepthRange fb_depth_surface_bounds(const FbDepthSurface *surface, FbRect pixels) {
  const FbSize map = fb_depth_map_size(&surface->field.map);
  const FbRect place = surface->place;
  const int x = texel_at(pixels.x, place.x, place.width, map.width);
  const int y = texel_at(pixels.y, place.y, place.height, map.height);
  const int last_x = texel_at(fb_rect_right(pixels) - 1, place.x, place.width, map.width);
  const int last_y = texel_at(fb_rect_bottom(pixels) - 1, place.y, place.height, map.height);
  const FbRect texels = {x, y, last_x - x + 1, last_y - y + 1};
  return surface->upsampler ? fb_upsampler_bounds(surface->upsampler, texels)
                            : fb_min_max_grid_range(&surface->field.grid, texels);
}
