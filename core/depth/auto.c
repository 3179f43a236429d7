// SPDX-License-Identifier: GPL-3.0-or-later
// Tells from a map's values what kind of depth they are. A histogram sets apart the values that are
// marks rather than depth: zeros, infinities and a renderer's far plane. A linear classifier then
// says which end is near, from the cues in cues.c and a prior that the encoding gives. Rules on the
// range of the values choose the type.
//
// The priors and thresholds are not fitted: each states a convention of the programs that write
// depth, and the corpus in tests/fit/ scores them together with the weights.
#include "core/depth/auto.h"

// ---- The histogram

FbDepthPatch fb_depth_patch_of(FbSize size, const float *values, float value) {
  int area = 0, top = 0, outline = 0;
  for (int y = 0, i = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++, i++) {
      const bool inside = values[i] == value;
      area += inside;
      top += inside && y == 0;
      outline += x > 0 && inside != (values[i - 1] == value);
      outline += y > 0 && inside != (values[i - size.width] == value);
    }
  return (FbDepthPatch){(float)area / (float)(size.width * size.height),
                        (float)top / (float)size.width, outline > 0.25 * area};
}

// Leaves out the surfaces from `low` to `high`, which are at one end of the order.
static void leave_out(FbDepthHistogram *histogram, float low, float high) {
  for (int i = 0; i < histogram->size.width * histogram->size.height; i++)
    if (histogram->surfaces[i] >= low && histogram->surfaces[i] <= high)
      histogram->surfaces[i] = NAN;
  int kept = 0;
  for (int i = 0; i < histogram->count; i++)
    if (histogram->sorted[i] < low || histogram->sorted[i] > high)
      histogram->sorted[kept++] = histogram->sorted[i];
  histogram->count = kept;
}

// Zero, and a negative number that stands alone, mark missing depth.
static void set_marks_apart(FbDepthHistogram *histogram, const FbDepthMap *map) {
  const float *sorted = histogram->sorted;
  int marks = 0, kinds = 0;
  for (; marks < histogram->count && sorted[marks] <= 0; marks++)
    kinds += marks == 0 || sorted[marks] != sorted[marks - 1];
  histogram->negative = kinds > 2;
  if (marks == 0 || marks == histogram->count || histogram->negative)
    return;
  histogram->zeros = fb_depth_patch_of(histogram->size, histogram->surfaces, sorted[0]);
  const float lowest = sorted[marks], median = sorted[(marks + histogram->count) / 2];
  // Stretching a map to its type's range also makes a few zeros.
  const bool stretched =
      sorted[histogram->count - 1] == map->white && histogram->zeros.fraction < 0.002F;
  histogram->zeros_apart =
      !map->colors && !stretched && lowest > 1.5F * map->step && lowest > 0.06F * median;
  // In 8 bits, one piece of black is simply the far or the near end.
  if (histogram->zeros_apart && (map->step == 0 || histogram->zeros.ragged))
    leave_out(histogram, -INFINITY, 0);
}

// A renderer fills the background with its far clipping distance, or with the type's maximum.
static void set_far_plane_apart(FbDepthHistogram *histogram, const FbDepthMap *map) {
  const float highest = fb_depth_quantile(histogram, 1);
  int rest = histogram->count;
  while (rest > 0 && histogram->sorted[rest - 1] == highest)
    rest--;
  if (map->step > 0 || rest < 32 || histogram->count - rest < histogram->count / 100 ||
      histogram->sorted[0] == histogram->sorted[rest - 1] || highest <= 1 || histogram->negative)
    return;
  if (highest > (highest == map->white ? 2.0F : 8.0F) * histogram->sorted[rest - 1] &&
      histogram->sorted[0] > 0) {
    histogram->far_plane = highest;
    leave_out(histogram, highest, highest);
  }
}

void fb_depth_histogram_init(const FbDepthSource *source, FbDepthHistogram *histogram) {
  const FbDepthSample *sample = &source->sample;
  const int all = sample->size.width * sample->size.height;
  *histogram =
      (FbDepthHistogram){sample->size, 0, g_new0(float, all + FB_ROW_SLACK), g_new(float, all)};
  histogram->infinities = fb_depth_patch_of(sample->size, sample->values, INFINITY);
  for (int i = 0; i < all; i++) {
    const float value = sample->values[i];
    const bool background = fb_depth_map_is_float(&source->map) && isfinite(value) &&
                            (value >= FB_BEYOND_ANY_SCENE || value == FB_LARGEST_HALF);
    const bool surface = fabsf(value) < FB_DEPTH_BACKGROUND && !background;
    histogram->has_marked_background |= background;
    histogram->surfaces[i] = surface ? value : NAN;
    if (surface)
      histogram->sorted[histogram->count++] = value;
  }
  fb_sort_floats(histogram->sorted, histogram->count);
  set_marks_apart(histogram, &source->map);
  if (histogram->count > 0)
    set_far_plane_apart(histogram, &source->map);
}

void fb_depth_histogram_clear(FbDepthHistogram *histogram) {
  g_free(histogram->surfaces);
  g_free(histogram->sorted);
}

// ---- The classifier

#define LARGE_SKY 0.02F     // of the map
#define MOSTLY_PLANES 0.75F // of the smooth stretches
#define PHOTO_TEXTURE 0.2F

// tests/fit/depth-weights.c reports the accuracy of these weights, and fits them again.
const float fb_depth_cue_weights[FB_N_CUES] = {
    [FB_CUE_GROUND] = 1.0F,    [FB_CUE_LOWER] = 0.3F,  [FB_CUE_CENTRAL] = 0.25F,
    [FB_CUE_OCCLUSION] = 0.7F, [FB_CUE_TOPS] = 0.6F,   [FB_CUE_CREASES] = 0.7F,
    [FB_CUE_ROUNDING] = 0.6F,  [FB_CUE_RIMS] = 0.8F,   [FB_CUE_BACKDROP] = 0.7F,
    [FB_CUE_SKY] = 0.6F,       [FB_CUE_PLANES] = 1.4F,
};

typedef struct {
  const FbDepthMap *map;
  const FbDepthHistogram *histogram;
  float low, median, high;
  bool bytes;      // has 8 bits' worth
  bool unit;       // the values are within the type's own range: 0 to 1, for floats
  bool normalized; // and were stretched to fill it
  bool zero_holes;
  FbDepthPlanes as_distance; // if the values are z itself
} Facts;

static Facts gather_facts(const FbDepthMap *map, const FbDepthHistogram *histogram) {
  Facts facts = {map,
                 histogram,
                 fb_depth_quantile(histogram, 0),
                 fb_depth_quantile(histogram, 0.5),
                 fb_depth_quantile(histogram, 1),
                 map->step > 0};
  facts.unit = facts.low >= 0 && facts.high <= map->white;
  facts.zero_holes = histogram->zeros_apart && histogram->zeros.ragged;
  facts.normalized = facts.unit && facts.high > 0.6F * map->white && !facts.zero_holes;
  facts.as_distance = fb_depth_find_planes(histogram, 0, 1, map->step);
  return facts;
}

static bool is_z_buffer(const Facts *facts) {
  return facts->unit && !facts->bytes && facts->low > 0.5F * facts->map->white &&
         facts->median > 0.9F * facts->map->white && facts->as_distance.bent < 0.3F;
}

// What programs that write this kind of number usually mean by it.
static float weigh_encoding(const Facts *facts) {
  const FbDepthHistogram *histogram = facts->histogram;
  if (histogram->has_marked_background || histogram->far_plane > 0)
    return -10;
  if (histogram->infinities.fraction > 0)
    return histogram->infinities.ragged ? 1.5F : -1.5F;
  if (facts->map->colors)
    return 0.35F;
  if (facts->bytes)
    return 0;
  if (is_z_buffer(facts))
    return -1;
  if (facts->normalized || histogram->negative)
    return 0;
  if (!fb_depth_map_is_float(facts->map))
    return histogram->zeros_apart || facts->low > 0.03F * facts->high ? -0.7F : 0;
  if (facts->unit)
    return facts->high < 0.25F ? 1 : 0;
  if (facts->zero_holes)
    return -1;
  return facts->low > 0.02F * facts->median ? -0.3F : 0.6F;
}

// The planes of a map that runs from z = 1 to z = 5.
static FbDepthPlanes planes_if_linear(const Facts *facts) {
  return fb_depth_find_planes(facts->histogram, 1, 4 / facts->map->white, facts->map->step);
}

// Values in which planes are straight are mostly disparity; those that bend them as z does are z.
static float weigh_planes(const Facts *facts) {
  if (is_z_buffer(facts))
    return 0;
  const FbDepthPlanes planes = facts->normalized ? planes_if_linear(facts) : facts->as_distance;
  // Curved things give some of both by chance.
  const float excess = planes.straight - planes.bent, lead = excess - CLAMP(excess, -0.15F, 0.15F);
  return facts->normalized && lead > 0 ? 0.4F * lead : lead;
}

static bool shows_a_scene(FbDepthCues cues) {
  return fabsf(cues.ground) + fabsf(cues.lower) + fabsf(cues.central) + fabsf(cues.occlusion) +
             fabsf(cues.rims) >
         0.15F;
}

static FbDepthEvidence gather_evidence(const Facts *facts, FbDepthCues cues) {
  if (!shows_a_scene(cues))
    return (FbDepthEvidence){.prior = weigh_encoding(facts)};
  const FbDepthHistogram *histogram = facts->histogram;
  // Zeros in one piece across the top are sky, which only disparity writes as 0.
  const bool sky = histogram->zeros_apart && !histogram->zeros.ragged && !facts->bytes;
  // Most 8-bit maps have white near, but that alone is no reason to believe it of a bare ramp.
  const float white_near = facts->bytes && !facts->map->colors ? 0.2F : 0;
  return (FbDepthEvidence){{cues.ground, cues.lower, cues.central, cues.occlusion, cues.tops,
                            cues.creases, cues.rounding, cues.rims, cues.backdrop,
                            sky ? MIN(2 * histogram->zeros.top, 1) : 0, weigh_planes(facts)},
                           weigh_encoding(facts) + white_near};
}

static FbDepthReading read_high_as_far(const Facts *facts) {
  const FbDepthHistogram *histogram = facts->histogram;
  const float white = facts->map->white;
  if (is_z_buffer(facts))
    return (FbDepthReading){FB_DEPTH_INVERSE, true, .z_buffer = true,
                            .background = facts->high == white ? white : 0};
  const bool marked = histogram->has_marked_background || histogram->far_plane > 0 ||
                      histogram->infinities.fraction > 0 ||
                      (histogram->zeros_apart && !facts->bytes);
  const bool reaches_zero = facts->low < 0.02F * facts->high && facts->low < 0.1F * facts->median;
  const bool relative = facts->bytes ? !facts->zero_holes
                                     : facts->unit && (reaches_zero || facts->high > 0.97F * white);
  if (!histogram->negative && (marked || !relative))
    return (FbDepthReading){FB_DEPTH_DISTANCE, .background = histogram->far_plane};
  if (facts->unit && !facts->map->colors && planes_if_linear(facts).straight > MOSTLY_PLANES)
    return (FbDepthReading){FB_DEPTH_INVERSE, true};
  return (FbDepthReading){FB_DEPTH_LINEAR};
}

static FbDepthReading read_high_as_near(const Facts *facts) {
  const FbDepthHistogram *histogram = facts->histogram;
  const bool looks_black =
      facts->unit && !facts->bytes && !facts->normalized &&
      (fb_depth_map_is_float(facts->map) || facts->high < facts->map->white / 4);
  // A map that was not stretched to white, yet has its sky at 0, is on a true scale of 1/z.
  const bool true_scale = facts->unit && !facts->bytes && facts->high < 0.9F * facts->map->white &&
                          histogram->zeros.fraction >= LARGE_SKY;
  if (!histogram->negative && (histogram->infinities.fraction > 0 || looks_black || true_scale ||
                               (facts->zero_holes && !facts->bytes)))
    return (FbDepthReading){FB_DEPTH_RECIPROCAL,
                            .zero_is_hole = facts->zero_holes && histogram->zeros.top < 0.9F};
  const bool zero_holes = facts->zero_holes && histogram->zeros.top < 0.3F;
  return (FbDepthReading){FB_DEPTH_INVERSE, .zero_is_hole = zero_holes,
                          .zero_is_sky = !zero_holes && facts->low >= 0 &&
                                         histogram->zeros.fraction >= LARGE_SKY};
}

// With one value or none, no end is near, and any reading will do that keeps the marks' meaning.
static FbDepthReading read_flat(const FbDepthMap *map, const FbDepthHistogram *histogram) {
  const bool unmarked_level = histogram->count > 0 && (histogram->sorted[0] <= 0 ||
                                                       (map->step > 0 && !histogram->zeros_apart));
  return (FbDepthReading){unmarked_level ? FB_DEPTH_INVERSE : FB_DEPTH_DISTANCE};
}

bool fb_depth_choose_reading(const FbDepthSource *source, float hint, FbDepthReading *reading,
                             GError **error) {
  g_auto(FbDepthHistogram) histogram = {0};
  fb_depth_histogram_init(source, &histogram);
  if (histogram.count == 0 ||
      fb_depth_quantile(&histogram, 0) == fb_depth_quantile(&histogram, 1)) {
    *reading = read_flat(&source->map, &histogram);
    return true;
  }
  const Facts facts = gather_facts(&source->map, &histogram);
  const FbDepthCues cues = fb_depth_find_cues(&histogram);
  if (cues.texture > PHOTO_TEXTURE && facts.bytes && facts.high - facts.low > 64 * source->map.step)
    return fb_fail(error, FB_ERROR_INPUT,
                   _("This is not a depth map: it has the texture of a photograph. To use it all "
                     "the same, set “depth-type”."));
  const FbDepthEvidence found = gather_evidence(&facts, cues);
  float evidence = found.prior + hint;
  for (int i = 0; i < FB_N_CUES; i++)
    evidence += fb_depth_cue_weights[i] * found.cues[i];
  *reading = evidence >= 0 ? read_high_as_near(&facts) : read_high_as_far(&facts);
  reading->guessed = fabsf(evidence) < FB_DEPTH_CONVINCING;
  return true;
}

FbDepthEvidence fb_depth_evidence(const FbDepthSource *source) {
  g_auto(FbDepthHistogram) histogram = {0};
  fb_depth_histogram_init(source, &histogram);
  if (histogram.count == 0 || fb_depth_quantile(&histogram, 0) == fb_depth_quantile(&histogram, 1))
    return (FbDepthEvidence){0};
  const Facts facts = gather_facts(&source->map, &histogram);
  return gather_evidence(&facts, fb_depth_find_cues(&histogram));
}
