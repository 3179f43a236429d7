// SPDX-License-Identifier: GPL-3.0-or-later
// Finds the lamps in a photo. A sensor clips a lamp to the same white as a shirt, so they are told
// apart by their shapes and surroundings: a lamp is a connected component of clipped pixels that is
// more than a speck, small beside the picture, round, and brighter than what is around it.
// Each test fades out, so that two lamps that look alike are treated alike. The section `lights` of
// the benchmark measures the outcome against a path-traced lens.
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

// The component's area over that of the disc with the same variance along its longest axis: 1 for
// a disc, about a half for two that touch, and next to nothing for a line or a ragged patch.
static float roundness(const Blob *blob) {
  double x = 0, y = 0, xx = 0, xy = 0, yy = 0;
  for (unsigned i = 0; i < blob->runs->len; i++) {
    const FbLampRun run = g_array_index(blob->runs, FbLampRun, i);
    const double length = run.right - run.left, share = length / (double)blob->pixels;
    const double across = run.left - blob->bounds.x + length / 2, down = run.y - blob->bounds.y;
    x += share * across;
    y += share * down;
    xx += share * (across * across + length * length / 12);
    xy += share * across * down;
    yy += share * (down * down + 1.0 / 12);
  }
  xx -= x * x;
  yy -= y * y;
  const double longest = (xx + yy) / 2 + hypot((xx - yy) / 2, xy - x * y);
  return (float)((double)blob->pixels / (4 * G_PI * longest));
}

typedef struct {
  // The upper quartile. By that, a clipped patch at the very edge of a shirt still has shirt around
  // it, while a few other lamps nearby do no harm.
  float brightness;
  float color[3]; // the mean of what is no brighter
  float clipped;  // the share that is clipped too
} Surroundings;

// Samples two rings, past the lamp's own glow.
static Surroundings surroundings_of(const FbPicture *picture, FbRect bounds) {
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
    return (Surroundings){1};
  fb_sort_floats(sorted, count);
  Surroundings around = {sorted[3 * count / 4]};
  float darker = 0;
  for (int i = 0; i < count; i++) {
    around.clipped += strongest(colors[i]) >= FB_CLIPPED ? 1 / (float)count : 0;
    if (strongest(colors[i]) > around.brightness)
      continue;
    darker++;
    for (int c = 0; c < 3; c++)
      around.color[c] += (colors[i][c] - around.color[c]) / darker;
  }
  return around;
}

enum { FRINGE = 2, PAST_FRINGE = 3 }; // in pixels

// The middle of a lamp is white, but its fringe and glow still have its color, on top of the
// background's. A pixel counts by how much brighter it is than one a little further out, so that a
// colored thing beside the lamp hardly does. Without a fringe, the lamp is white.
static void color_from_fringe(const FbTile *around, FbRect bounds, const float background[3],
                              float color[3]) {
  const FbRect rect = fb_rect_grow(bounds, FRINGE, FRINGE);
  color[0] = color[1] = color[2] = 0.001F * (float)(rect.width + rect.height);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    for (int x = rect.x; x < fb_rect_right(rect); x++) {
      const float *pixel = fb_tile_at(around, x, y);
      if (fminf(fminf(pixel[0], pixel[1]), pixel[2]) >= FB_CLIPPED)
        continue;
      const float dx = (float)(2 * (x - rect.x) + 1 - rect.width);
      const float dy = (float)(2 * (y - rect.y) + 1 - rect.height);
      const float outward = PAST_FRINGE / fmaxf(sqrtf(dx * dx + dy * dy), 1);
      const float *further =
          fb_tile_at(around, x + (int)lrintf(dx * outward), y + (int)lrintf(dy * outward));
      float excess[3], fall = 0;
      for (int c = 0; c < 3; c++) {
        excess[c] = fmaxf(pixel[c] - fminf(background[c], further[c]), 0);
        fall += (pixel[c] - further[c]) / 3;
      }
      // A clipped channel was at least as strong as any other, which says little.
      const float weight = fmaxf(fall, 0) * (strongest(pixel) < FB_CLIPPED ? 1 : 0.05F);
      for (int c = 0; c < 3; c++)
        color[c] += weight * (pixel[c] >= FB_CLIPPED ? strongest(excess) : excess[c]);
    }
  const float scale = 1 / strongest(color);
  for (int c = 0; c < 3; c++)
    color[c] *= scale;
}

// ---- The search

enum { SPECK = 4 }; // the most pixels that a hot pixel or a peak of noise covers

typedef struct {
  ClipMask mask;
  const FbJob *job;
  Blob blob;
  FbLamps *found;
} LampSearch;

// Glare makes the clipped patch larger than the lamp, so the light goes back into a copy of it that
// is shrunk about its middle. That gives the disc a crisp rim.
static void keep_lamp(FbLamps *found, FbLamp lamp, const Blob *blob) {
  const FbRect bounds = blob->bounds;
  const double scale = MIN(bounds.width, bounds.height) < 5 ? 1 : 0.6;
  const double middle_x = bounds.x + bounds.width / 2.0, middle_y = bounds.y + bounds.height / 2.0;
  int kept = 0;
  for (unsigned i = 0; i < blob->runs->len; i++) {
    const FbLampRun run = g_array_index(blob->runs, FbLampRun, i);
    const FbLampRun shrunk = {(int)lround(middle_y + (run.y - middle_y) * scale),
                              (int)lround(middle_x + (run.left - middle_x) * scale),
                              (int)lround(middle_x + (run.right - middle_x) * scale),
                              (int)found->lamps->len};
    if (shrunk.left < shrunk.right &&
        shrunk.y < lround(middle_y + (run.y + 1 - middle_y) * scale)) {
      g_array_append_val(found->runs, shrunk);
      kept += shrunk.right - shrunk.left;
    }
  }
  lamp.crowding = (float)blob->pixels / (float)MAX(kept, 1);
  g_array_append_val(found->lamps, lamp);
}

// False if the picture holds light above white, and so was never clipped.
static bool judge_blob(const LampSearch *search, int largest, FbScratch *scratch) {
  const Blob *blob = &search->blob;
  const float side = (float)MAX(blob->bounds.width, blob->bounds.height);
  if (blob->pixels <= SPECK || side >= (float)largest)
    return true;

  // Where much else is clipped, specks run together by chance. In the dark, nearly any shape is a
  // light; the paler the surroundings, the likelier is a white thing, and the rounder a lamp must
  // be.
  const Surroundings outside = surroundings_of(search->job->inputs->picture, blob->bounds);
  const float speck = SPECK * (1 + 16 * outside.clipped);
  const float paleness = fmaxf(outside.brightness, 4 * outside.clipped);
  const float round = 0.4F + 0.45F * fb_smooth_step(paleness, 0.2F, 0.7F);
  FbLamp lamp = {.certainty = fb_smooth_step((float)blob->pixels, speck, 2.25F * speck) *
                              fb_smooth_step(side, (float)largest, 0.4F * (float)largest) *
                              fb_smooth_step(roundness(blob), round - 0.3F, round) *
                              fb_smooth_step(outside.brightness, 0.93F, 0.83F)};
  if (lamp.certainty == 0)
    return true;

  const unsigned mark = fb_scratch_mark(scratch);
  const int margin = FRINGE + PAST_FRINGE;
  const FbTile around =
      fb_stage_read(search->mask.picture, scratch, fb_rect_grow(blob->bounds, margin, margin));
  const FbLampRun *runs = (const FbLampRun *)blob->runs->data;
  double sum = 0;
  for (unsigned i = 0; i < blob->runs->len; i++)
    for (int x = runs[i].left; x < runs[i].right; x++)
      sum += strongest(fb_tile_at(&around, x, runs[i].y));
  color_from_fringe(&around, blob->bounds, outside.color, lamp.color);
  fb_scratch_release(scratch, mark);

  // What only just reaches the threshold is white paint.
  const float mean = (float)(sum / (double)blob->pixels);
  lamp.certainty *= fb_smooth_step(mean, 0.965F, 0.99F);
  if (lamp.certainty > 0)
    keep_lamp(search->found, lamp, blob);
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

// Shrinking can lay a crescent over a lamp within it, and then the first of two runs prevails.
static void put_in_order(GArray *array) {
  g_array_sort(array, in_reading_order);
  FbLampRun *runs = (FbLampRun *)array->data;
  for (unsigned i = 1; i < array->len; i++)
    if (runs[i].y == runs[i - 1].y) {
      runs[i].left = MAX(runs[i].left, runs[i - 1].right);
      runs[i].right = MAX(runs[i].right, runs[i].left);
    }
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
  put_in_order(found->runs);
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
