// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/auto/cues.h"

#include "core/base/parallel.h"
#include "core/depth/auto/relief.h"

// Counts evidence for and against.
typedef struct {
  float sum, total;
} Tally;

static void tally_add(Tally *tally, float evidence) {
  if (!isnan(evidence)) {
    tally->sum += evidence;
    tally->total += fabsf(evidence);
  }
}

// `doubt` is the amount of evidence that is only half believed.
static float tally_verdict(Tally tally, float doubt) {
  return tally.sum / (tally.total + doubt);
}

static float area_of(const FbRelief *relief) {
  return (float)(relief->size.width * relief->size.height);
}

static float find_ground(const FbRelief *relief) {
  const int apart = MAX(1, relief->size.height / 36);
  Tally tally = {0};
  for (int y = 0; y < relief->size.height; y++)
    for (int x = 0; x < relief->size.width; x++) {
      const float rise = fb_height_at(relief, x, y + apart) - fb_height_at(relief, x, y);
      // Ceilings recede downwards, so the top counts for little.
      const float lowness = ((float)y + 1) / (float)relief->size.height;
      tally_add(&tally, CLAMP(rise / 0.02F, -1, 1) * lowness * lowness);
    }
  return tally_verdict(tally, 0.04F * area_of(relief));
}

// The mean height of a part whose sides are given in tenths of the map.
static float mean_of(const FbRelief *relief, int left, int top, int right, int bottom) {
  const FbSize size = relief->size;
  Tally tally = {0};
  for (int y = top * size.height / 10; y < size.height - (10 - bottom) * size.height / 10; y++)
    for (int x = left * size.width / 10; x < size.width - (10 - right) * size.width / 10; x++)
      if (!isnan(fb_height_at(relief, x, y)))
        tally = (Tally){tally.sum + fb_height_at(relief, x, y), tally.total + 1};
  return tally.sum / tally.total;
}

static float as_cue(float difference) {
  return isnan(difference) ? 0 : CLAMP(2 * difference, -1, 1);
}

static float find_lower(const FbRelief *relief) {
  return as_cue(mean_of(relief, 0, 7, 10, 10) - mean_of(relief, 0, 0, 10, 4));
}

static float find_central(const FbRelief *relief) {
  const float sides = (mean_of(relief, 0, 2, 1, 8) + mean_of(relief, 9, 2, 10, 8)) / 2;
  return as_cue(mean_of(relief, 3, 2, 7, 8) - sides);
}

// How far a pixel stands above, or lies below, both of two others.
static inline float prominence(const FbRelief *relief, int x, int y, int dx, int dy) {
  const float here = fb_height_at(relief, x, y);
  const float before = here - fb_height_at(relief, x - dx, y - dy);
  const float after = here - fb_height_at(relief, x + dx, y + dy);
  if (!(before * after > 0))
    return 0;
  return fabsf(before) < fabsf(after) ? before : after;
}

// The height of the jump between surfaces that is steepest just after (x, y), or 0.
static inline float jump_at(const FbRelief *relief, int x, int y, int dx, int dy) {
  const float here = fb_height_at(relief, x, y), next = fb_height_at(relief, x + dx, y + dy);
  const float before = here - fb_height_at(relief, x - dx, y - dy);
  const float after = fb_height_at(relief, x + 2 * dx, y + 2 * dy) - next;
  if (!(fabsf(next - here) > 0.02F && fabsf(next - here) > fabsf(before) &&
        fabsf(next - here) >= fabsf(after)))
    return 0;
  const float jump = before + next - here + after;
  const float wider =
      fb_height_at(relief, x + 4 * dx, y + 4 * dy) - fb_height_at(relief, x - 3 * dx, y - 3 * dy);
  return fabsf(jump) > 0.04F && fabsf(jump) > 0.62F * fabsf(wider) ? jump : 0;
}

// Between two opposite jumps lies either a thing or a gap. Behind a thing, one surface goes on.
static void find_things(const FbRelief *relief, int x, int y, int dx, int dy, Tally *tally) {
  float last_jump = 0, last_outside = 0;
  for (; x < relief->size.width && y < relief->size.height; x += dx, y += dy) {
    const float jump = jump_at(relief, x, y, dx, dy);
    if (jump == 0)
      continue;
    if (jump * last_jump < 0) {
      const float mismatch = fabsf(fb_height_at(relief, x + 2 * dx, y + 2 * dy) - last_outside);
      const float match = 1 - 4 * mismatch / MIN(fabsf(jump), fabsf(last_jump));
      tally_add(tally, copysignf(MAX(match, 0), last_jump));
    }
    last_jump = jump;
    last_outside = fb_height_at(relief, x - dx, y - dy);
  }
}

static float find_occlusion(const FbRelief *relief) {
  Tally tally = {0};
  for (int y = 0; y < relief->size.height; y++)
    find_things(relief, 0, y, 1, 0, &tally);
  for (int x = 0; x < relief->size.width; x++)
    find_things(relief, x, 0, 0, 1, &tally);
  return tally_verdict(tally, 15);
}

static float find_tops(const FbRelief *relief) {
  Tally tally = {0};
  for (int y = 0; y < relief->size.height; y++)
    for (int x = 0; x < relief->size.width; x++)
      tally_add(&tally, CLAMP(jump_at(relief, x, y, 0, 1) / 0.1F, -1, 1));
  return tally_verdict(tally, 30);
}

// Where two flat arms meet at an angle: 1 in a valley, −1 on a ridge.
static inline float crease_at(const FbRelief *relief, int x, int y, int dx, int dy) {
  float line[5];
  for (int k = 0; k < 5; k++)
    line[k] = fb_height_at(relief, x + (k - 2) * dx, y + (k - 2) * dy);
  const float kink = line[1] + line[3] - 2 * line[2];
  const float arms =
      fabsf(line[0] + line[2] - 2 * line[1]) + fabsf(line[2] + line[4] - 2 * line[3]);
  return fabsf(kink) > 0.012F && arms < 0.4F * fabsf(kink) ? copysignf(1, kink) : 0;
}

static float find_creases(const FbRelief *relief) {
  Tally tally = {0};
  for (int y = 0; y < relief->size.height; y++)
    for (int x = 0; x < relief->size.width; x++) {
      tally_add(&tally, crease_at(relief, x, y, 6, 0));
      tally_add(&tally, crease_at(relief, x, y, 0, 6));
    }
  return tally_verdict(tally, 150);
}

// At a jump, which side is already sloping towards the other?
static float rounding_at(const FbRelief *relief, int x, int y, int dx, int dy) {
  const float jump = jump_at(relief, x, y, dx, dy);
  if (jump == 0)
    return 0;
  const float before = fb_height_at(relief, x - dx, y - dy);
  const float after = fb_height_at(relief, x + 2 * dx, y + 2 * dy);
  const float slope_before = before - fb_height_at(relief, x - 4 * dx, y - 4 * dy);
  const float slope_after = fb_height_at(relief, x + 5 * dx, y + 5 * dy) - after;
  if (!(MAX(fabsf(slope_before), fabsf(slope_after)) < 0.5F * fabsf(jump)))
    return 0;
  const float lead = (slope_after - slope_before) / 0.02F;
  return CLAMP(lead, -1, 1);
}

static float find_rounding(const FbRelief *relief) {
  Tally tally = {0};
  for (int y = 0; y < relief->size.height; y++)
    for (int x = 0; x < relief->size.width; x++)
      tally_add(&tally, rounding_at(relief, x, y, 1, 0));
  return tally_verdict(tally, 30);
}

// Beside a background that has no value, do things rise or fall from their outline inwards?
static float find_rims(const FbRelief *relief) {
  Tally tally = {0};
  for (int y = 0; y < relief->size.height; y++)
    for (int x = 1; x < relief->size.width - 1; x++)
      for (int way = -1; way <= 1; way += 2)
        if (isnan(fb_height_at(relief, x, y)) && !isnan(fb_height_at(relief, x + way, y))) {
          const float rise =
              fb_height_at(relief, x + 9 * way, y) - fb_height_at(relief, x + 5 * way, y);
          tally_add(&tally, CLAMP(rise / 0.02F, -1, 1));
        }
  return tally_verdict(tally, 60);
}

static float backdrop_of(const FbDepthCensus *census, double end) {
  const FbDepthPatch patch =
      fb_depth_patch_of(census->size, census->surfaces, fb_depth_quantile(census, end));
  return MIN(patch.share / 0.05F, 1) * MIN(2 * patch.top, 1);
}

static float find_texture(const FbRelief *relief) {
  int busy = 0;
  for (int y = 0; y < relief->size.height; y++)
    for (int x = 0; x < relief->size.width; x++)
      busy += fabsf(prominence(relief, x, y, 1, 0)) > 0.015F ||
              fabsf(prominence(relief, x, y, 0, 1)) > 0.015F;
  return (float)busy / area_of(relief);
}

typedef struct {
  float (*find)(const FbRelief *relief);
  const FbRelief *relief;
  float *cue;
} Search;

static void run_search(FbRect which, FbScratch *scratch, void *data) {
  const Search *search = (const Search *)data + which.x;
  *search->cue = search->find(search->relief);
}

FbDepthCues fb_depth_find_cues(const FbDepthCensus *census) {
  const FbRelief relief = fb_relief_new(census);
  FbDepthCues cues = {.backdrop = backdrop_of(census, 0) - backdrop_of(census, 1)};
  Search searches[] = {
      {find_occlusion, &relief, &cues.occlusion}, {find_creases, &relief, &cues.creases},
      {find_texture, &relief, &cues.texture},     {find_rounding, &relief, &cues.rounding},
      {find_tops, &relief, &cues.tops},           {find_ground, &relief, &cues.ground},
      {find_rims, &relief, &cues.rims},           {find_lower, &relief, &cues.lower},
      {find_central, &relief, &cues.central},
  };
  // With no scratch memory and nothing to cancel it, this cannot fail.
  fb_parallel_tiles((FbRect){0, 0, G_N_ELEMENTS(searches), 1}, (FbSize){1, 1}, run_search, searches,
                    NULL, NULL);
  g_free(relief.heights);
  return cues;
}
