// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/shares/map.h"

#include "core/depth/depth.h"
#include "core/depth/field/field.h"
#include "core/depth/surface/fit.h"
#include "core/stages/resample-kernels.h"
#include "core/vary/shares/share-kernels.h"

#include <float.h>

typedef struct {
  float low, high;
} Range;

typedef struct {
  FbShares shares;
  FbPicture *picture;
  FbView view;
  FbRect place;
  float origin, gain;
} Map;

static void read_row(const Map *self, const uint8_t *native, int count, float *alpha,
                     float *shares) {
  const FbFormat *format = self->picture->format;
  fb_read_channel(format, native, 0, shares, count);
  if (format->alpha)
    fb_read_channel(format, native, format->colors, alpha, count);
  fb_share_kernels()->scale(self->origin, self->gain, format->alpha ? alpha : NULL, shares, count);
}

static FbPlane read_as_it_is(const FbShares *shares, FbScratch *scratch, FbRect rect) {
  const Map *self = (const Map *)shares;
  const FbPlane plane = fb_plane_new(scratch, rect);
  float *alpha = fb_scratch_new(scratch, float, rect.width + FB_ROW_SLACK);
  for (int i = 0; i < rect.height; i++)
    read_row(self, fb_picture_at(self->picture, rect.x - self->place.x, rect.y + i - self->place.y),
             rect.width, alpha, fb_plane_row(plane, i));
  return plane;
}

// The two pixels of the map that a pixel of the view lies between, and its share of the way.
static float between(double on_layer, int start, int length, int map_length, int pixels[2]) {
  const double position = CLAMP((on_layer - start) * map_length / length - 0.5, 0, map_length - 1);
  pixels[0] = (int)position;
  pixels[1] = MIN(pixels[0] + 1, map_length - 1);
  return (float)(position - pixels[0]);
}

// The columns of the map that a rectangle of the view reads: two for each of its own.
typedef struct {
  int width;
  int *columns;
  float *along, *pairs, *alpha;
  uint8_t *native;
} Picking;

static Picking picking_of(const Map *self, FbScratch *scratch, FbRect rect) {
  const size_t count = 2 * (size_t)rect.width + FB_ROW_SLACK;
  const Picking picking = {
      rect.width,
      fb_scratch_new(scratch, int, count),
      fb_scratch_new(scratch, float, count),
      fb_scratch_new(scratch, float, count),
      fb_scratch_new(scratch, float, count),
      fb_scratch_alloc(scratch, count * (size_t)self->picture->format->bytes_per_pixel),
  };
  for (int i = 0; i < rect.width; i++)
    picking.along[i] =
        between((rect.x + i + 0.5) * fb_view_step_x(self->view), self->place.x, self->place.width,
                self->picture->size.width, picking.columns + (ptrdiff_t)2 * i);
  return picking;
}

static void stretch_row(const Map *self, const Picking *picking, int y, float *shares) {
  const float *pair = picking->pairs;
  fb_gather_pixels(self->picture->format, fb_picture_at(self->picture, 0, y), picking->columns,
                   2 * picking->width, picking->native);
  read_row(self, picking->native, 2 * picking->width, picking->alpha, picking->pairs);
  for (int i = 0; i < picking->width; i++, pair += 2)
    shares[i] = pair[0] + (pair[1] - pair[0]) * picking->along[i];
}

static FbPlane read_fitted(const FbShares *shares, FbScratch *scratch, FbRect rect) {
  const Map *self = (const Map *)shares;
  const FbPlane plane = fb_plane_new(scratch, rect);
  const unsigned mark = fb_scratch_mark(scratch);
  const Picking picking = picking_of(self, scratch, rect);
  const FbPlane stretched = fb_plane_new(scratch, (FbRect){0, 0, rect.width, 2});
  for (int i = 0, last = -1; i < rect.height; i++) {
    int rows[2];
    const float down = between((rect.y + i + 0.5) * fb_view_step_y(self->view), self->place.y,
                               self->place.height, self->picture->size.height, rows);
    for (int y = MAX(rows[0], last + 1); y <= rows[1]; last = y++)
      stretch_row(self, &picking, y, fb_plane_row(stretched, y % 2));
    fb_resample_kernels()->mix_rows(fb_plane_row(stretched, rows[0] % 2),
                                    fb_plane_row(stretched, rows[1] % 2), down,
                                    fb_plane_row(plane, i), (rect.width + 3) / 4);
  }
  fb_scratch_release(scratch, mark);
  return plane;
}

static void map_clear(FbShares *shares) {
  fb_picture_unref(((Map *)shares)->picture);
}

// A float map that leaves 0 to 1 is stretched into it.
static bool find_ends(const FbJob *job, const FbDepthMap *map, Range *ends, GError **error) {
  *ends = (Range){0, 1};
  if (!fb_depth_map_is_float(map))
    return true;
  g_autofree char *key = g_strdup_printf("%u", map->picture->serial);
  FbDepthRange *range = fb_memo_find(job->memo, "map range", key);
  bool done = true;
  if (!range) {
    const FbDepthField field = {*map, {-FLT_MAX, FLT_MAX, INFINITY, NAN, -INFINITY}};
    range = g_atomic_rc_box_new0(FbDepthRange);
    done = fb_depth_field_measure(&field, map->area, range, job->cancellable, error);
    if (done)
      fb_memo_keep(job->memo, "map range", key, range, g_atomic_rc_box_release);
  }
  if (range->low < range->high && (range->low < 0 || range->high > 1))
    *ends = (Range){range->low, range->high};
  g_atomic_rc_box_release(range);
  return done;
}

static bool find_scale(Map *self, const FbJob *job, GError **error) {
  const FbDepthSettings *settings = &job->settings->depth;
  const FbDepthMap map = fb_depth_map_of_picture(self->picture, false);
  Range ends;
  if (!find_ends(job, &map, &ends, error))
    return false;
  const double low = isnan(settings->min) ? ends.low : settings->min / map.white;
  const double high = isnan(settings->max) ? ends.high : settings->max / map.white;
  if (low >= high)
    return fb_fail(error, FB_ERROR_SETTING,
                   _("“depth-min” must be less than “depth-max”. This map runs from %g to %g."),
                   ends.low * map.white, ends.high * map.white);
  self->origin = (float)(settings->invert ? high : low);
  self->gain = (float)((settings->invert ? -1 : 1) / (high - low));
  return true;
}

FbShares *fb_map_shares(const FbJob *job, GError **error) {
  g_autoptr(FbPicture) picture = fb_depth_picture(job, error);
  Map map = {{read_fitted, NULL, map_clear}, picture, job->view};
  if (!picture || !find_scale(&map, job, error) ||
      !fb_depth_fit(job->settings->depth.fit, &job->inputs->depth, picture->size, job->view.layer,
                    &map.place, error))
    return NULL;
  if (!fb_view_is_scaled(job->view) && map.place.width == picture->size.width &&
      map.place.height == picture->size.height &&
      fb_rect_contains(map.place, fb_rect_of_size(job->view.layer)))
    map.shares.read = read_as_it_is;
  fb_picture_ref(picture);
  return g_memdup2(&map, sizeof map);
}
