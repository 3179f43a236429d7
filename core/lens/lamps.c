// SPDX-License-Identifier: GPL-3.0-or-later
// Finds the lamps in a photo. A sensor clips a lamp to the same white as a shirt, so they are told
// apart by their shapes and surroundings: a lamp is a connected component of clipped pixels that is
// more than a speck, small beside the picture, round, and brighter than what is around it.
// Each test fades out, so that two lamps that look alike are treated alike. The section `lights` of
// the benchmark measures the outcome against a path-traced lens.
#include "core/lens/private.h"

#include <stdatomic.h>
#include <stdlib.h>

// ---- The clipped pixels, a bit each

enum { WORD = 64 }; // pixels

typedef struct {
  FbRect area;
  uint64_t *words; // each row ends in at least one clear bit
  size_t stride;
} ClipMask;

static uint64_t *clip_mask_row(const ClipMask *mask, int y) {
  return mask->words + (size_t)(y - mask->area.y) * mask->stride;
}

typedef struct {
  const FbPicture *picture;
  ClipMask mask;
  // For 8 bits: the lowest level that is clipped in any color, and 255 for each byte of a word's
  // pixels that is a color.
  uint8_t lowest, colors[4 * WORD];
} Marking;

static Marking marking_of(const FbPicture *picture, ClipMask mask) {
  const FbFormat *format = picture->format;
  Marking marking = {picture, mask, UINT8_MAX};
  for (int i = 0; i < 4 * WORD; i++)
    marking.colors[i] = i % format->channels < format->colors ? UINT8_MAX : 0;
  for (int c = 0; format->type == FB_U8 && c < 3; c++)
    for (int level = 0; level < marking.lowest; level++)
      if (format->curves->byte_to_linear[c][level] >= FB_CLIPPED)
        marking.lowest = (uint8_t)level;
  return marking;
}

// Most of a photo's bytes show that they are dark long before they could be decoded.
static bool may_be_clipped(const Marking *marking, const uint8_t *native, int count) {
  const FbFormat *format = marking->picture->format;
  uint8_t highest = 0;
  if (format->type != FB_U8)
    return true;
  for (int i = 0; i < count * format->channels; i++) {
    const uint8_t level = native[i] & marking->colors[i];
    highest = MAX(highest, level);
  }
  return highest >= marking->lowest;
}

static void mark_rows(FbRect rows, FbScratch *scratch, void *data) {
  const Marking *marking = data;
  const FbPicture *picture = marking->picture;
  fb_picture_await(picture, fb_rect_bottom(rows));
  for (int y = rows.y; y < fb_rect_bottom(rows); y++)
    for (int x = 0; x <= rows.width; x += WORD) {
      const uint8_t *native = fb_picture_at(picture, rows.x + x, y);
      const int count = MIN(rows.width - x, WORD);
      uint64_t bits = 0;
      if (may_be_clipped(marking, native, count)) {
        float rgba[4 * (WORD + FB_ROW_SLACK)];
        fb_decode_row(picture->format, native, rgba, count, FB_PREMULTIPLIED);
        fb_lens_kernels()->mark_clipped(rgba, (uint8_t *)&bits, count);
      }
      clip_mask_row(&marking->mask, y)[x / WORD] = GUINT64_FROM_LE(bits);
    }
}

// The first column from `x` on whose bit differs from those of `unlike`, or else `end` or more.
static inline int next_unlike(const uint64_t *row, uint64_t unlike, int x, int end) {
  for (; x < end; x = (x | (WORD - 1)) + 1) {
    const uint64_t rest = (row[x / WORD] ^ unlike) >> x % WORD;
    if (rest)
      return x + __builtin_ctzll(rest);
  }
  return x;
}

// Clears the first run that enters the columns from `left` up to `right`, and returns it. It is
// empty if there is none.
static FbLampRun take_run(const ClipMask *mask, int y, int left, int right) {
  uint64_t *row = clip_mask_row(mask, y);
  const int origin = mask->area.x, end = MIN(right - origin, mask->area.width);
  int first = next_unlike(row, 0, MAX(left - origin, 0), end);
  if (first >= end)
    return (FbLampRun){0};
  const int past = next_unlike(row, UINT64_MAX, first, INT_MAX);
  for (uint64_t gaps = 0; first > 0 && !gaps;) {
    const int held = (first - 1) % WORD + 1; // the word's bits that lie before `first`
    gaps = ~row[(first - 1) / WORD] << (WORD - held);
    first -= gaps ? __builtin_clzll(gaps) : held;
  }
  for (int x = first; x < past; x = (x | (WORD - 1)) + 1)
    row[x / WORD] &= ~(UINT64_MAX >> (WORD - MIN(past - x, WORD)) << x % WORD);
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
  return MAX(MAX(rgb[0], rgb[1]), rgb[2]);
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
      if (MIN(MIN(pixel[0], pixel[1]), pixel[2]) >= FB_CLIPPED)
        continue;
      const float dx = (float)(2 * (x - rect.x) + 1 - rect.width);
      const float dy = (float)(2 * (y - rect.y) + 1 - rect.height);
      const float outward = PAST_FRINGE / sqrtf(MAX(dx * dx + dy * dy, 1));
      const float *further =
          fb_tile_at(around, x + (int)lrintf(dx * outward), y + (int)lrintf(dy * outward));
      float excess[3], fall = 0;
      for (int c = 0; c < 3; c++) {
        excess[c] = MAX(pixel[c] - MIN(background[c], further[c]), 0);
        fall += (pixel[c] - further[c]) / 3;
      }
      // A clipped channel was at least as strong as any other, which says little.
      const float weight = MAX(fall, 0) * (strongest(pixel) < FB_CLIPPED ? 1 : 0.05F);
      for (int c = 0; c < 3; c++)
        color[c] += weight * (pixel[c] >= FB_CLIPPED ? strongest(excess) : excess[c]);
    }
  const float scale = 1 / strongest(color);
  for (int c = 0; c < 3; c++)
    color[c] *= scale;
}

// ---- The search

enum { SPECK = 4 }; // the most pixels that a hot pixel or a peak of noise covers

// The picture is searched in strips of rows. A lamp belongs to the strip in which its top lies.
typedef struct {
  FbLamps found;
  Blob blob;
} LampStrip;

typedef struct {
  ClipMask mask;
  const FbJob *job;
  const FbStage *picture;
  int largest; // side of a lamp
  int rows;    // of a strip
  LampStrip *strips;
  atomic_bool never_clipped;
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
static bool judge_blob(const LampSearch *search, LampStrip *strip, FbScratch *scratch) {
  const Blob *blob = &strip->blob;
  const int largest = search->largest;
  const float side = (float)MAX(blob->bounds.width, blob->bounds.height);
  if (blob->pixels <= SPECK || side >= (float)largest)
    return true;

  // No surroundings make up for a shape like this, which saves looking at them.
  const float shape = roundness(blob);
  if (shape <= 0.1F)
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
                              fb_smooth_step(shape, round - 0.3F, round) *
                              fb_smooth_step(outside.brightness, 0.93F, 0.83F)};
  if (lamp.certainty == 0)
    return true;

  const unsigned mark = fb_scratch_mark(scratch);
  const int margin = FRINGE + PAST_FRINGE;
  const FbTile around =
      fb_stage_read(search->picture, scratch, fb_rect_grow(blob->bounds, margin, margin));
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
    keep_lamp(&strip->found, lamp, blob);
  return mean <= 1.01F;
}

// Components are taken out of a copy of the strip's mask. That has the row above, to show those
// that start earlier, and enough rows below for the largest lamp.
static void search_strip(FbRect rows, FbScratch *scratch, void *data) {
  LampSearch *search = data;
  const FbRect area = search->mask.area;
  LampStrip *strip = &search->strips[(rows.y - area.y) / search->rows];
  ClipMask own = search->mask;
  own.area = fb_rect_intersect(
      (FbRect){rows.x, rows.y - 1, rows.width, rows.height + 1 + search->largest}, area);
  const size_t bytes = sizeof *own.words * own.stride * (size_t)own.area.height;
  own.words =
      memcpy(fb_scratch_alloc(scratch, bytes), clip_mask_row(&search->mask, own.area.y), bytes);
  for (int y = rows.y; y < fb_rect_bottom(rows); y++)
    for (int x = area.x;
         !search->never_clipped && !g_cancellable_is_cancelled(search->job->cancellable);) {
      const FbLampRun seed = take_run(&own, y, x, fb_rect_right(area));
      if (seed.left == seed.right)
        break;
      take_blob(&own, seed, search->largest, &strip->blob);
      if (strip->blob.bounds.y >= rows.y && !judge_blob(search, strip, scratch))
        search->never_clipped = true;
      x = seed.right;
    }
}

static int from_left_to_right(const void *first, const void *second) {
  const FbLampRun *a = first, *b = second;
  return a->left != b->left ? a->left - b->left : a->lamp - b->lamp;
}

// Shrinking can lay a crescent over a lamp within it, and then the first of two runs prevails.
static void order_rows(FbRect rows, FbScratch *scratch, void *data) {
  const FbLamps *self = data;
  for (int y = rows.y; y < fb_rect_bottom(rows); y++) {
    FbLampRun *runs = (FbLampRun *)self->runs->data + self->starts[y];
    const int count = self->starts[y + 1] - self->starts[y];
    qsort(runs, (size_t)count, sizeof *runs, from_left_to_right);
    for (int i = 1; i < count; i++) {
      runs[i].left = MAX(runs[i].left, runs[i - 1].right);
      runs[i].right = MAX(runs[i].right, runs[i].left);
    }
  }
}

// A counting sort by row, and then each row by itself.
static bool put_in_order(FbLamps *lamps, GCancellable *cancellable, GError **error) {
  const FbRect area = lamps->area;
  const unsigned count = lamps->runs->len;
  int *starts = lamps->starts = g_new0(int, area.height + 2);
  if (count == 0)
    return true;
  g_autofree FbLampRun *given = g_memdup2(lamps->runs->data, sizeof *given * count);
  for (unsigned i = 0; i < count; i++)
    starts[given[i].y - area.y + 2]++;
  for (int y = 0; y < area.height; y++)
    starts[y + 2] += starts[y + 1];
  for (unsigned i = 0; i < count; i++)
    g_array_index(lamps->runs, FbLampRun, starts[given[i].y - area.y + 1]++) = given[i];
  return fb_parallel_tiles((FbRect){0, 0, 1, area.height}, (FbSize){1, 64}, order_rows, lamps,
                           cancellable, error);
}

static FbLamps no_lamps(void) {
  return (FbLamps){g_array_new(FALSE, FALSE, sizeof(FbLamp)),
                   g_array_new(FALSE, FALSE, sizeof(FbLampRun))};
}

static void append_lamps(FbLamps *all, const FbLamps *more) {
  for (unsigned i = 0; i < more->runs->len; i++)
    g_array_index(more->runs, FbLampRun, i).lamp += (int)all->lamps->len;
  g_array_append_vals(all->runs, more->runs->data, more->runs->len);
  g_array_append_vals(all->lamps, more->lamps->data, more->lamps->len);
}

static void lamps_clear(void *data) {
  const FbLamps *lamps = data;
  g_array_unref(lamps->lamps);
  g_array_unref(lamps->runs);
  g_free(lamps->starts);
}

static bool find_lamps(const FbJob *job, FbLamps *found, GError **error) {
  const FbRect area = job->inputs->picture->area;
  const FbSize layer = job->view.layer;
  const size_t stride = (size_t)area.width / WORD + 1;
  const ClipMask mask = {area, fb_alloc(sizeof(uint64_t) * stride * (size_t)area.height, error),
                         stride};
  if (!mask.words)
    return false;
  const int largest = MAX(MAX(layer.width, layer.height) / 20, 32), rows = largest / 2;
  const int count = area.height / rows + 1;
  g_autoptr(FbStage) picture = fb_decode_stage(job->inputs->picture, FB_PREMULTIPLIED);
  g_autofree LampStrip *strips = g_new(LampStrip, count);
  for (int i = 0; i < count; i++)
    strips[i] = (LampStrip){no_lamps(), {g_array_new(FALSE, FALSE, sizeof(FbLampRun))}};
  Marking marking = marking_of(job->inputs->picture, mask);
  LampSearch search = {mask, job, picture, largest, rows, strips};
  const bool done = fb_parallel_tiles(area, (FbSize){area.width, 16}, mark_rows, &marking,
                                      job->cancellable, error) &&
                    fb_parallel_tiles(area, (FbSize){area.width, rows}, search_strip, &search,
                                      job->cancellable, error);
  for (int i = 0; i < count; i++) {
    if (done && !search.never_clipped)
      append_lamps(found, &strips[i].found);
    lamps_clear(&strips[i].found);
    g_array_unref(strips[i].blob.runs);
  }
  fb_free(mask.words);
  found->area = area;
  return done && put_in_order(found, job->cancellable, error);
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
  *lamps = no_lamps();
  if (!find_lamps(job, lamps, error))
    return NULL;
  fb_memo_keep(job->memo, "lamps", key, lamps, (GDestroyNotify)fb_lamps_unref);
  return g_steal_pointer(&lamps);
}
