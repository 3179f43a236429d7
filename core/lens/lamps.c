// SPDX-License-Identifier: GPL-3.0-or-later
// Finds the lamps in a photo. A sensor clips a lamp to the same white as a shirt, so they are told
// apart by their shapes and surroundings: a lamp is a connected component of clipped pixels that is
// more than a speck, small beside the picture, compact, and much brighter than what is around it.
// Each test fades out, so that two lamps that look alike are treated alike.
#include "core/lens/private.h"

// ---- The clipped pixels, a bit each

typedef struct {
  const FbStage *picture;
  FbRect area;
  uint8_t *bits; // each row ends in at least one clear bit
  size_t stride;
} ClipMask;

static uint8_t *clip_mask_row(const ClipMask *mask, int y) {
  return mask->bits + (size_t)(y - mask->area.y) * mask->stride;
}

static void mark_tile(FbRect rect, FbScratch *scratch, void *data) {
  const ClipMask *mask = data;
  const FbTile tile = fb_stage_read(mask->picture, scratch, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_lens_kernels()->mark_clipped(
        fb_tile_row(&tile, y), clip_mask_row(mask, y) + (rect.x - mask->area.x) / 8, rect.width);
}

// Clears the first run that enters the columns from `left` up to `right`, and returns it. It is
// empty if there is none.
static FbLampRun take_run(const ClipMask *mask, int y, int left, int right) {
  uint8_t *row = clip_mask_row(mask, y);
  const int origin = mask->area.x, end = MIN(right - origin, mask->area.width);
  int first = MAX(left - origin, 0);
  while (first < end && !(row[first / 8] >> first % 8 & 1))
    first = row[first / 8] >> first % 8 ? first + 1 : (first | 7) + 1;
  if (first >= end)
    return (FbLampRun){0};
  while (first > 0 && row[(first - 1) / 8] >> (first - 1) % 8 & 1)
    first--;
  int past = first;
  while (row[past / 8] >> past % 8 & 1) {
    const int length = row[past / 8] == UINT8_MAX ? 8 : 1;
    row[past / 8] &= (uint8_t) ~(((1 << length) - 1) << past % 8);
    past += length;
  }
  return (FbLampRun){y, first + origin, past + origin};
}

// ---- Connected components

typedef struct {
  GArray *runs; // all of them, unless it is too large for a lamp
  FbRect bounds;
  int64_t pixels;
} Blob;

// A breadth-first flood fill over runs, which takes the component out of the mask.
static void take_blob(const ClipMask *mask, FbLampRun seed, int largest, Blob *blob) {
  *blob = (Blob){g_array_append_val(g_array_set_size(blob->runs, 0), seed)};
  for (unsigned next = 0; next < blob->runs->len;) {
    const FbLampRun run = g_array_index(blob->runs, FbLampRun, next++);
    blob->bounds = fb_rect_union(blob->bounds, (FbRect){run.left, run.y, run.right - run.left, 1});
    blob->pixels += run.right - run.left;
    for (int y = run.y - 1; y <= run.y + 1; y += 2)
      for (int x = run.left - 1; fb_rect_has_row(mask->area, y);) {
        const FbLampRun touching = take_run(mask, y, x, run.right + 1);
        if (touching.left == touching.right)
          break;
        g_array_append_val(blob->runs, touching);
        x = touching.right;
      }
    // Of a sky, only the front of the flood need be held.
    if (MAX(blob->bounds.width, blob->bounds.height) > largest && 2 * next > blob->runs->len) {
      g_array_remove_range(blob->runs, 0, next);
      next = 0;
    }
  }
}

// ---- Judging a component

static float strongest(const float rgb[3]) {
  return fmaxf(fmaxf(rgb[0], rgb[1]), rgb[2]);
}

// Hot pixels and the peaks of noise cover up to 2 × 2 pixels. A disc fills 0.79 of its square, and
// a line or a sunlit outline next to nothing.
static float certainty_of_shape(const Blob *blob, int largest) {
  const float side = (float)MAX(blob->bounds.width, blob->bounds.height);
  const float pixels = (float)blob->pixels;
  return fb_smooth_step(pixels, 4, 9) * fb_smooth_step(pixels / (side * side), 0.1F, 0.35F) *
         fb_smooth_step(side, (float)largest, 0.4F * (float)largest);
}

// Samples two rings, past the lamp's own glow. What counts is their upper quartile, so that a
// clipped patch at the very edge of a shirt still has shirt around it, while a few other lamps
// nearby do no harm. `background` gets the mean color of the samples up to that quartile.
static float certainty_of_surroundings(const FbPicture *picture, FbRect bounds,
                                       float background[3]) {
  enum { SAMPLES = 48 };
  float colors[SAMPLES + FB_ROW_SLACK][4], sorted[SAMPLES];
  int count = 0;
  for (int i = 0; i < SAMPLES; i++) {
    const float turn = 2 * (float)G_PI * (float)i / SAMPLES, ring = i % 2 ? 1.5F : 1;
    const float width = (float)bounds.width, height = (float)bounds.height;
    const FbRect at = {bounds.x + (int)floorf(width / 2 + ring * (width + 4) * cosf(turn)),
                       bounds.y + (int)floorf(height / 2 + ring * (height + 4) * sinf(turn)), 1, 1};
    if (!fb_rect_contains(picture->area, at))
      continue;
    fb_decode_row(picture->format, fb_picture_at(picture, at.x, at.y), colors[count], 1,
                  FB_PREMULTIPLIED);
    sorted[count] = strongest(colors[count]);
    count++;
  }
  if (count == 0)
    return 0;
  fb_sort_floats(sorted, count);
  const float quartile = sorted[3 * count / 4];
  float darker = 0;
  for (int i = 0; i < count; i++) {
    if (strongest(colors[i]) > quartile)
      continue;
    darker++;
    for (int c = 0; c < 3; c++)
      background[c] += (colors[i][c] - background[c]) / darker;
  }
  return fb_smooth_step(quartile, 0.7F, 0.4F);
}

// The middle of a lamp is white, but its fringe and glow still have its color, on top of the
// background's. Pixels count by the square of how far they stand out, so that the background's own
// pattern hardly does. Without a fringe, the lamp is white.
static void color_from_fringe(const FbTile *around, const float background[3], float color[3]) {
  const FbRect rect = around->rect;
  color[0] = color[1] = color[2] = 0.01F * (float)(rect.width + rect.height);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    for (int x = rect.x; x < fb_rect_right(rect); x++) {
      const float *pixel = fb_tile_at(around, x, y);
      float excess[3];
      int unclipped = 0;
      for (int c = 0; c < 3; c++) {
        excess[c] = fmaxf(pixel[c] - background[c], 0);
        unclipped += pixel[c] < FB_CLIPPED;
      }
      const float weight = strongest(excess) * (float)(unclipped * unclipped) / 9;
      for (int c = 0; c < 3; c++)
        color[c] += weight * excess[c];
    }
  const float scale = 1 / strongest(color);
  for (int c = 0; c < 3; c++)
    color[c] *= scale;
}

// ---- The search

typedef struct {
  ClipMask mask;
  const FbJob *job;
  Blob blob;
  FbLamps *found;
} LampSearch;

// False if the picture holds light above white, and so was never clipped.
static bool judge_blob(const LampSearch *search, int largest, FbScratch *scratch) {
  const Blob *blob = &search->blob;
  FbLamp lamp = {.certainty = certainty_of_shape(blob, largest)};
  float background[3] = {0};
  if (lamp.certainty > 0)
    lamp.certainty *=
        certainty_of_surroundings(search->job->inputs->picture, blob->bounds, background);
  if (lamp.certainty == 0)
    return true;

  const unsigned mark = fb_scratch_mark(scratch);
  const FbTile around =
      fb_stage_read(search->mask.picture, scratch, fb_rect_grow(blob->bounds, 2, 2));
  FbLampRun *runs = (FbLampRun *)blob->runs->data;
  double sum = 0;
  for (unsigned i = 0; i < blob->runs->len; i++) {
    runs[i].lamp = (int)search->found->lamps->len;
    for (int x = runs[i].left; x < runs[i].right; x++)
      sum += strongest(fb_tile_at(&around, x, runs[i].y));
  }
  color_from_fringe(&around, background, lamp.color);
  fb_scratch_release(scratch, mark);

  // What only just reaches the threshold is white paint.
  const float mean = (float)(sum / (double)blob->pixels);
  lamp.certainty *= fb_smooth_step(mean, 0.91F, 0.96F);
  if (lamp.certainty > 0) {
    g_array_append_val(search->found->lamps, lamp);
    g_array_append_vals(search->found->runs, runs, blob->runs->len);
  }
  return mean <= 1.01F;
}

static void search_lamps(FbScratch *scratch, void *data) {
  LampSearch *search = data;
  const FbRect area = search->mask.area;
  const FbSize layer = search->job->view.layer;
  const int largest = MAX(MAX(layer.width, layer.height) / 20, 32);
  for (int y = area.y; y < fb_rect_bottom(area); y++)
    for (int x = area.x; !g_cancellable_is_cancelled(search->job->cancellable);) {
      const FbLampRun seed = take_run(&search->mask, y, x, fb_rect_right(area));
      if (seed.left == seed.right)
        break;
      take_blob(&search->mask, seed, largest, &search->blob);
      if (!judge_blob(search, largest, scratch)) {
        g_array_set_size(search->found->runs, 0);
        return;
      }
      x = seed.right;
    }
}

static int in_reading_order(const void *first, const void *second) {
  const FbLampRun *a = first, *b = second;
  return a->y != b->y ? a->y - b->y : a->left - b->left;
}

static bool find_lamps(const FbJob *job, FbLamps *found, GError **error) {
  const FbRect area = job->inputs->picture->area;
  const size_t stride = (size_t)area.width / 8 + 1, bytes = stride * (size_t)area.height;
  uint8_t *bits = fb_alloc(bytes, error);
  if (!bits)
    return false;
  memset(bits, 0, bytes);
  g_autoptr(FbStage) picture = fb_decode_stage(job->inputs->picture, FB_PREMULTIPLIED);
  g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(FbLampRun));
  LampSearch search = {{picture, area, bits, stride}, job, {runs}, found};
  const bool done = fb_parallel_tiles(area, (FbSize){2048, 8}, mark_tile, &search.mask,
                                      job->cancellable, error) &&
                    fb_with_scratch(search_lamps, &search, error) &&
                    !g_cancellable_set_error_if_cancelled(job->cancellable, error);
  fb_free(bits);
  g_array_sort(found->runs, in_reading_order);
  return done;
}

static void lamps_clear(void *data) {
  const FbLamps *lamps = data;
  g_array_unref(lamps->lamps);
  g_array_unref(lamps->runs);
}

void fb_lamps_unref(FbLamps *lamps) {
  g_atomic_rc_box_release_full(lamps, lamps_clear);
}

FbLamps *fb_lamps_get(const FbJob *job, GError **error) {
  g_autofree char *key = g_strdup_printf("%u", job->inputs->picture->serial);
  g_autoptr(FbLamps) lamps = fb_memo_find(job->memo, "lamps", key);
  if (lamps)
    return g_steal_pointer(&lamps);
  lamps = g_atomic_rc_box_new(FbLamps);
  *lamps = (FbLamps){g_array_new(FALSE, FALSE, sizeof(FbLamp)),
                     g_array_new(FALSE, FALSE, sizeof(FbLampRun))};
  if (!find_lamps(job, lamps, error))
    return NULL;
  fb_memo_keep(job->memo, "lamps", key, lamps, (GDestroyNotify)fb_lamps_unref);
  return g_steal_pointer(&lamps);
}
