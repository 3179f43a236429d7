// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/stages/source.h"

#include "core/stages/decode.h"
#include "core/stages/encode.h"
#include "core/stages/reduce.h"
#include "core/stages/resample-kernels.h"

#include <math.h>

// A larger view is close enough to full size to be scaled as it is read.
static const int64_t most_kept_pixels = 3500000;

static void straighten_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  fb_stage_fill(stage->input, scratch, tile);
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    fb_resample_kernels()->unpremultiply(fb_tile_row(tile, y), tile->rect.width, false);
}

static FbStage *scaled(const FbPicture *picture, FbView view, FbAlphaForm form) {
  static const FbStageClass straighten_class = {.fill = straighten_fill};
  const FbCellSize cell = {fb_view_step_x(view), fb_view_step_y(view)};
  FbStage *mean = fb_reduce_stage(fb_decode_stage(picture, FB_PREMULTIPLIED), cell, FB_REDUCE_BOX);
  return form == FB_STRAIGHT ? fb_stage_new(FbStage, &straighten_class, mean) : mean;
}

// The part of the view in which `area` of the layer has a share.
static FbRect seen_in(FbView view, FbRect area) {
  const double across = fb_view_step_x(view), down = fb_view_step_y(view);
  const int x = (int)floor(area.x / across), y = (int)floor(area.y / down);
  const FbRect seen = {x, y, (int)ceil(fb_rect_right(area) / across) - x,
                       (int)ceil(fb_rect_bottom(area) / down) - y};
  return fb_rect_intersect(seen, fb_rect_of_size(view.size));
}

static FbPicture *kept_view(const FbJob *job, const FbPicture *picture, const char *slot,
                            GError **error) {
  const FbSize size = job->view.size;
  g_autofree char *key = g_strdup_printf("%u %d %d", picture->serial, size.width, size.height);
  g_autoptr(FbPicture) small = fb_memo_find(job->memo, slot, key);
  if (small)
    return g_steal_pointer(&small);
  g_autoptr(FbStage) chain = scaled(picture, job->view, FB_STRAIGHT);
  small = fb_picture_new(fb_format_named("RGBA float", NULL), size,
                         seen_in(job->view, picture->area), error);
  if (!small || !fb_encode(chain, small, job->cancellable, error))
    return NULL;
  fb_memo_keep(job->memo, slot, key, small, (GDestroyNotify)fb_picture_unref);
  return g_steal_pointer(&small);
}

FbStage *fb_source_stage(const FbJob *job, const FbPicture *picture, const char *slot,
                         FbAlphaForm form, GError **error) {
  const FbSize size = job->view.size;
  if (!fb_view_is_scaled(job->view))
    return fb_decode_stage(picture, form);
  if (!job->memo || (int64_t)size.width * size.height > most_kept_pixels)
    return scaled(picture, job->view, form);
  g_autoptr(FbPicture) small = kept_view(job, picture, slot, error);
  return small ? fb_decode_stage(small, form) : NULL;
}
