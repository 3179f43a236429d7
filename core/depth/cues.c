// SPDX-License-Identifier: GPL-3.0-or-later
// Monocular depth cues, turned round: how well the shapes in a map agree with those of real scenes
// if high values are near. Each cue is a vote over a small, histogram-equalized copy of the map, so
// it does not depend on the encoding.
#include "core/depth/auto.h"

static inline float height_at(const FbHeightField *field, int x, int y) {
  return fb_value_at(field->size, field->heights, x, y);
}

// Sensors leave narrow holes along the very edges that say most.
static void bridge_holes(const FbHeightField *field) {
  enum { WIDEST = 4 };
  for (int y = field->size.height - 1; y >= 0; y--)
    for (int x = field->size.width - 1; x >= 0; x--) {
      float *height = &field->heights[y * field->size.width + x];
      for (int k = 2; isnan(*height) && k < 2 * WIDEST + 2; k++)
        *height = k % 2 ? height_at(field, x, y - k / 2) : height_at(field, x - k / 2, y);
    }
}

// Half value and half rank, so that z and 1/z of one scene give much the same heights.
FbHeightField fb_equalize_heights(const FbDepthHistogram *histogram) {
  enum { MARKS = 16 };
  const FbSize size = histogram->size;
  const FbHeightField field = {size, g_new0(float, size.width *size.height + FB_ROW_SLACK)};
  float marks[MARKS + 1];
  for (int m = 0; m <= MARKS; m++)
    marks[m] = fb_depth_quantile(histogram, 0.005 + 0.99 * m / MARKS);
  const float low = marks[0], span = MAX(marks[MARKS] - low, 1e-30F);
  const FbDepthKernels *kernels = fb_depth_kernels();
  const int count = size.width * size.height;
  for (int m = 0; m < MARKS; m++)
    // The least width keeps the noise on a flat background from becoming mountains.
    kernels->add_ramp(histogram->surfaces, marks[m], MAX(marks[m + 1] - marks[m], span / 64),
                      0.5F / MARKS, field.heights, count);
  kernels->add_ramp(histogram->surfaces, low, span, 0.5F, field.heights, count);
  bridge_holes(&field);
  return field;
}

// ---- Cues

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

// `prior` is the amount of evidence that is only half believed.
static float tally_verdict(Tally tally, float prior) {
  return tally.sum / (tally.total + prior);
}

static float field_area(const FbHeightField *field) {
  return (float)(field->size.width * field->size.height);
}

static float find_ground(const FbHeightField *field) {
  const int apart = MAX(1, field->size.height / 36);
  Tally tally = {0};
  for (int y = 0; y < field->size.height; y++)
    for (int x = 0; x < field->size.width; x++) {
      const float rise = height_at(field, x, y + apart) - height_at(field, x, y);
      // Ceilings recede downwards, so the top counts for little.
      const float lowness = ((float)y + 1) / (float)field->size.height;
      tally_add(&tally, CLAMP(rise / 0.02F, -1, 1) * lowness * lowness);
    }
  return tally_verdict(tally, 0.04F * field_area(field));
}

// The mean height of a part whose sides are given in tenths of the map.
static float mean_height(const FbHeightField *field, int left, int top, int right, int bottom) {
  const FbSize size = field->size;
  Tally tally = {0};
  for (int y = top * size.height / 10; y < size.height - (10 - bottom) * size.height / 10; y++)
    for (int x = left * size.width / 10; x < size.width - (10 - right) * size.width / 10; x++)
      if (!isnan(height_at(field, x, y)))
        tally = (Tally){tally.sum + height_at(field, x, y), tally.total + 1};
  return tally.sum / tally.total;
}

static float as_cue(float difference) {
  return isnan(difference) ? 0 : CLAMP(2 * difference, -1, 1);
}

static float find_lower(const FbHeightField *field) {
  return as_cue(mean_height(field, 0, 7, 10, 10) - mean_height(field, 0, 0, 10, 4));
}

static float find_central(const FbHeightField *field) {
  const float sides = (mean_height(field, 0, 2, 1, 8) + mean_height(field, 9, 2, 10, 8)) / 2;
  return as_cue(mean_height(field, 3, 2, 7, 8) - sides);
}

// How far a pixel stands above, or lies below, both of two others.
static inline float prominence(const FbHeightField *field, int x, int y, int dx, int dy) {
  const float here = height_at(field, x, y);
  const float before = here - height_at(field, x - dx, y - dy);
  const float after = here - height_at(field, x + dx, y + dy);
  if (!(before * after > 0))
    return 0;
  return fabsf(before) < fabsf(after) ? before : after;
}

// The height of the jump between surfaces that is steepest just after (x, y), or 0.
static inline float jump_at(const FbHeightField *field, int x, int y, int dx, int dy) {
  const float here = height_at(field, x, y), next = height_at(field, x + dx, y + dy);
  const float before = here - height_at(field, x - dx, y - dy);
  const float after = height_at(field, x + 2 * dx, y + 2 * dy) - next;
  if (!(fabsf(next - here) > 0.02F && fabsf(next - here) > fabsf(before) &&
        fabsf(next - here) >= fabsf(after)))
    return 0;
  const float jump = before + next - here + after;
  const float wider =
      height_at(field, x + 4 * dx, y + 4 * dy) - height_at(field, x - 3 * dx, y - 3 * dy);
  return fabsf(jump) > 0.04F && fabsf(jump) > 0.62F * fabsf(wider) ? jump : 0;
}

// Between two opposite jumps lies either a thing or a gap. Behind a thing, one surface goes on.
static void find_things(const FbHeightField *field, int x, int y, int dx, int dy, Tally *tally) {
  float last_jump = 0, last_outside = 0;
  for (; x < field->size.width && y < field->size.height; x += dx, y += dy) {
    const float jump = jump_at(field, x, y, dx, dy);
    if (jump == 0)
      continue;
    if (jump * last_jump < 0) {
      const float mismatch = fabsf(height_at(field, x + 2 * dx, y + 2 * dy) - last_outside);
      const float match = 1 - 4 * mismatch / MIN(fabsf(jump), fabsf(last_jump));
      tally_add(tally, copysignf(MAX(match, 0), last_jump));
    }
    last_jump = jump;
    last_outside = height_at(field, x - dx, y - dy);
  }
}

static float find_occlusion(const FbHeightField *field) {
  Tally tally = {0};
  for (int y = 0; y < field->size.height; y++)
    find_things(field, 0, y, 1, 0, &tally);
  for (int x = 0; x < field->size.width; x++)
    find_things(field, x, 0, 0, 1, &tally);
  return tally_verdict(tally, 15);
}

static float find_tops(const FbHeightField *field) {
  Tally tally = {0};
  for (int y = 0; y < field->size.height; y++)
    for (int x = 0; x < field->size.width; x++)
      tally_add(&tally, CLAMP(jump_at(field, x, y, 0, 1) / 0.1F, -1, 1));
  return tally_verdict(tally, 30);
}

// Where two flat arms meet at an angle: 1 in a valley, −1 on a ridge.
static inline float crease_at(const FbHeightField *field, int x, int y, int dx, int dy) {
  float line[5];
  for (int k = 0; k < 5; k++)
    line[k] = height_at(field, x + (k - 2) * dx, y + (k - 2) * dy);
  const float kink = line[1] + line[3] - 2 * line[2];
  const float arms =
      fabsf(line[0] + line[2] - 2 * line[1]) + fabsf(line[2] + line[4] - 2 * line[3]);
  return fabsf(kink) > 0.012F && arms < 0.4F * fabsf(kink) ? copysignf(1, kink) : 0;
}

static float find_creases(const FbHeightField *field) {
  Tally tally = {0};
  for (int y = 0; y < field->size.height; y++)
    for (int x = 0; x < field->size.width; x++) {
      tally_add(&tally, crease_at(field, x, y, 6, 0));
      tally_add(&tally, crease_at(field, x, y, 0, 6));
    }
  return tally_verdict(tally, 150);
}

// At a jump, which side is already sloping towards the other?
static float rounding_at(const FbHeightField *field, int x, int y, int dx, int dy) {
  const float jump = jump_at(field, x, y, dx, dy);
  if (jump == 0)
    return 0;
  const float before = height_at(field, x - dx, y - dy);
  const float after = height_at(field, x + 2 * dx, y + 2 * dy);
  const float slope_before = before - height_at(field, x - 4 * dx, y - 4 * dy);
  const float slope_after = height_at(field, x + 5 * dx, y + 5 * dy) - after;
  if (!(MAX(fabsf(slope_before), fabsf(slope_after)) < 0.5F * fabsf(jump)))
    return 0;
  const float lead = (slope_after - slope_before) / 0.02F;
  return CLAMP(lead, -1, 1);
}

static float find_rounding(const FbHeightField *field) {
  Tally tally = {0};
  for (int y = 0; y < field->size.height; y++)
    for (int x = 0; x < field->size.width; x++)
      tally_add(&tally, rounding_at(field, x, y, 1, 0));
  return tally_verdict(tally, 30);
}

// Beside a background that has no value, do things rise or fall from their outline inwards?
static float find_rims(const FbHeightField *field) {
  Tally tally = {0};
  for (int y = 0; y < field->size.height; y++)
    for (int x = 1; x < field->size.width - 1; x++)
      for (int way = -1; way <= 1; way += 2)
        if (isnan(height_at(field, x, y)) && !isnan(height_at(field, x + way, y))) {
          const float rise = height_at(field, x + 9 * way, y) - height_at(field, x + 5 * way, y);
          tally_add(&tally, CLAMP(rise / 0.02F, -1, 1));
        }
  return tally_verdict(tally, 60);
}

static float backdrop_of(const FbDepthHistogram *histogram, double end) {
  const FbDepthPatch patch =
      fb_depth_patch_of(histogram->size, histogram->surfaces, fb_depth_quantile(histogram, end));
  return MIN(patch.fraction / 0.05F, 1) * MIN(2 * patch.top, 1);
}

static float find_texture(const FbHeightField *field) {
  int busy = 0;
  for (int y = 0; y < field->size.height; y++)
    for (int x = 0; x < field->size.width; x++)
      busy += fabsf(prominence(field, x, y, 1, 0)) > 0.015F ||
              fabsf(prominence(field, x, y, 0, 1)) > 0.015F;
  return (float)busy / field_area(field);
}

typedef struct {
  float (*find)(const FbHeightField *field);
  const FbHeightField *field;
  float *cue;
} CueSearch;

static void run_cue_search(FbRect which, FbScratch *scratch, void *data) {
  const CueSearch *search = (const CueSearch *)data + which.x;
  *search->cue = search->find(search->field);
}

FbDepthCues fb_depth_find_cues(const FbDepthHistogram *histogram) {
  const FbHeightField field = fb_equalize_heights(histogram);
  FbDepthCues cues = {.backdrop = backdrop_of(histogram, 0) - backdrop_of(histogram, 1)};
  CueSearch searches[] = {
      {find_occlusion, &field, &cues.occlusion}, {find_creases, &field, &cues.creases},
      {find_texture, &field, &cues.texture},     {find_rounding, &field, &cues.rounding},
      {find_tops, &field, &cues.tops},           {find_ground, &field, &cues.ground},
      {find_rims, &field, &cues.rims},           {find_lower, &field, &cues.lower},
      {find_central, &field, &cues.central},
  };
  // With no scratch memory and nothing to cancel it, this cannot fail.
  fb_parallel_tiles((FbRect){0, 0, G_N_ELEMENTS(searches), 1}, (FbSize){1, 1}, run_cue_search,
                    searches, NULL, NULL);
  g_free(field.heights);
  return cues;
}

// ---- Planes

// How bent five values in a line are: 0 if straight, 1 if their reciprocals are. NaN unless they
// are smooth, and slope enough for the two to differ by more than `noise`.
static float bend_of(const float z[5], float noise) {
  const float rise = z[4] - z[0], expected = rise * rise / (z[4] + z[0]);
  if (!(z[0] > 0 && z[4] > 0 && expected > 3 * noise && expected > 0.03F * fabsf(rise)))
    return NAN;
  const float bend = z[0] + z[4] - 2 * z[2];
  const float inner = z[1] + z[3] - 2 * z[2];
  const float twist = z[4] - z[0] - 2 * (z[3] - z[1]);
  const bool smooth = fabsf(4 * inner - bend) < 0.5F * expected + 4 * noise &&
                      fabsf(twist) < 0.5F * expected + 2 * noise;
  return smooth ? bend / expected : NAN;
}

FbDepthPlanes fb_depth_find_planes(const FbDepthHistogram *histogram, float offset, float gain,
                                   float step) {
  static const int ways[][2] = {{0, 5}, {0, 11}, {7, 0}, {14, 0}};
  const FbSize size = histogram->size;
  float straight = 0, bent = 0, total = 40;
  for (int y = 0; y < size.height; y += 2)
    for (int x = 0; x < size.width; x += 2)
      for (size_t way = 0; way < G_N_ELEMENTS(ways); way++) {
        float z[5];
        for (int k = 0; k < 5; k++)
          z[k] = offset + gain * fb_value_at(size, histogram->surfaces, x + k * ways[way][0],
                                             y + k * ways[way][1]);
        const float bend = bend_of(z, fabsf(gain) * step);
        total += !isnan(bend);
        straight += fabsf(bend) < 0.25F;
        bent += bend > 0.6F && bend < 3;
      }
  return (FbDepthPlanes){straight / total, bent / total};
}
