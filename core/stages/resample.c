// SPDX-License-Identifier: GPL-3.0-or-later
// Downsampling, upsampling, and the sharpening that makes up for the two.
//
// Downsampling is a separable box or tent filter, integrated over each source pixel: rows are added
// first, as they stream in, and then columns. Upsampling is bilinear. Sharpening is an unsharp mask
// of three taps along each axis, limited by the local slope so that it cannot ring.
#include "core/stages/stages.h"

// ---- Downsampling

enum {
  BATCH = 6,        // input rows read at a time
  OPEN = BATCH + 4, // result rows that one batch can touch
};

typedef struct {
  double factor;
  double radius; // of the filter, in full-size pixels
  bool tent;
} FilterAxis;

typedef struct {
  FbStage stage;
  FilterAxis across, down;
} Downsample;

static FbFootprint footprint_extent(FilterAxis axis, int index) {
  const double middle = (index + 0.5) * axis.factor, slop = 1e-6;
  const int first = (int)floor(middle - axis.radius + slop);
  return (FbFootprint){first, (int)ceil(middle + axis.radius - slop) - first};
}

static int most_taps(FilterAxis axis) {
  return (int)ceil(2 * axis.radius) + 1;
}

// A pixel's weight is the filter's integral over it. That keeps flat areas flat and every pixel
// equally bright, whatever the factor. Positions count from `origin`, and zeros follow each
// footprint's weights, up to most_taps().
static const FbFootprint *find_footprints(FilterAxis axis, int first, int count, int origin,
                                          FbScratch *scratch) {
  const int most = most_taps(axis);
  const double per_radius = 1 / axis.radius;
  FbFootprint *prints = fb_scratch_new(scratch, FbFootprint, count);
  float *weights = fb_scratch_new(scratch, float, (count * most));
  for (int i = 0; i < count; i++, weights += most) {
    const FbFootprint extent = footprint_extent(axis, first + i);
    const double start = extent.first - (first + i + 0.5) * axis.factor;
    prints[i] = (FbFootprint){extent.first - origin, extent.count, weights};
    double before = 0;
    for (int k = 0; k < most; k++) {
      const double x = (start + k + 1) * per_radius;
      const double after =
          k + 1 < extent.count ? 0.5 + (axis.tent ? x - x * fabs(x) / 2 : x / 2) : 1;
      weights[k] = (float)(after - before);
      before = after;
    }
  }
  return prints;
}

static FbRect downsample_needs(const FbStage *stage, int input, FbRect rect) {
  const Downsample *self = (const Downsample *)stage;
  const FbFootprint left = footprint_extent(self->across, rect.x);
  const FbFootprint top = footprint_extent(self->down, rect.y);
  const FbFootprint right = footprint_extent(self->across, fb_rect_right(rect) - 1);
  const FbFootprint bottom = footprint_extent(self->down, fb_rect_bottom(rect) - 1);
  return (FbRect){left.first, top.first, right.first + right.count - left.first,
                  bottom.first + bottom.count - top.first};
}

static void downsample_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Downsample *self = (const Downsample *)stage;
  const FbResampleKernels *kernels = fb_resample_kernels();
  const FbRect rect = tile->rect, from = downsample_needs(stage, 0, rect);
  const int channels = stage->channels;
  const double factor = self->across.factor;
  const bool decimates = channels == 4 && factor == floor(factor);
  const FbFootprint *columns =
      factor == 1
          ? NULL
          : find_footprints(self->across, rect.x, decimates ? 1 : rect.width, from.x, scratch);
  const FbFootprint *rows = find_footprints(self->down, rect.y, rect.height, 0, scratch);
  const FbTile sums = fb_tile_new(scratch, (FbRect){0, 0, from.width, OPEN}, channels);
  FbTile batch = fb_tile_new(scratch, (FbRect){from.x, from.y, from.width, BATCH}, channels);

  for (int finished = 0; finished < rect.height; batch.rect.y += BATCH) {
    batch.rect.height = MIN(BATCH, fb_rect_bottom(from) - batch.rect.y);
    fb_stage_fill(stage->inputs[0], scratch, &batch);
    for (int i = finished; i < rect.height && rows[i].first < fb_rect_bottom(batch.rect); i++) {
      float *result = fb_tile_row(tile, rect.y + i);
      float *sum = columns ? fb_tile_row(&sums, i % OPEN) : result;
      const int first = rows[i].first, end = first + rows[i].count;
      const int top = MAX(first, batch.rect.y), bottom = MIN(end, fb_rect_bottom(batch.rect));
      kernels->add_rows(fb_tile_row(&batch, top), batch.stride, rows[i].weights + (top - first),
                        bottom - top, top == first, sum, channels * from.width);
      if (bottom < end)
        continue;
      if (columns && decimates) {
        kernels->decimate_row(sum, columns, (int)factor, result, rect.width);
      } else if (columns) {
        // The zeros after the last footprint's weights multiply these.
        memset(sum + channels * from.width, 0, sizeof(float[4]) * FB_ROW_SLACK);
        kernels->downsample_row(sum, channels, columns, most_taps(self->across), result,
                                rect.width);
      }
      if (channels == 4)
        fb_blend_kernels()->round_to_opaque(result, rect.width);
      finished++;
    }
  }
}

FbStage *fb_downsample_stage(FbStage *input, FbFactor factor, FbPrefilter prefilter) {
  static const FbStageClass class = {.fill = downsample_fill, .needs = downsample_needs};
  Downsample *self = fb_stage_new(Downsample, &class, input);
  const bool tent_x = prefilter == FB_TENT_FILTER && factor.x > 1;
  const bool tent_y = prefilter == FB_TENT_FILTER && factor.y > 1;
  self->across = (FilterAxis){factor.x, tent_x ? factor.x : factor.x / 2, tent_x};
  self->down = (FilterAxis){factor.y, tent_y ? factor.y : factor.y / 2, tent_y};
  self->stage.tile_size = (FbSize){MAX((int)(768 / factor.x), 16), MAX((int)(128 / factor.y), 32)};
  return &self->stage;
}

// ---- Upsampling

typedef struct {
  FbStage stage;
  FbFactor factor;
} Upsample;

// The low-resolution pixel whose middle comes last before this pixel's, and the fraction of the way
// to the next.
static int low_res_before(int pixel, double factor, float *fraction) {
  const double position = (pixel + 0.5) / factor - 0.5;
  const int index = (int)(position + 1024) - 1024; // rounds down, as no pixel is far below zero
  if (fraction)
    *fraction = (float)(position - index);
  return index;
}

FbRect fb_rect_to_low_res(FbRect pixels, FbFactor factor) {
  if (fb_rect_is_empty(pixels))
    return (FbRect){0};
  const int x = low_res_before(pixels.x, factor.x, NULL),
            y = low_res_before(pixels.y, factor.y, NULL);
  return (FbRect){x, y, low_res_before(fb_rect_right(pixels) - 1, factor.x, NULL) + 2 - x,
                  low_res_before(fb_rect_bottom(pixels) - 1, factor.y, NULL) + 2 - y};
}

FbRect fb_rect_to_full_res(FbRect low_res, FbFactor factor) {
  if (fb_rect_is_empty(low_res))
    return (FbRect){0};
  const int x = (int)floor((low_res.x - 0.5) * factor.x),
            y = (int)floor((low_res.y - 0.5) * factor.y);
  return (FbRect){x, y, (int)ceil((fb_rect_right(low_res) + 0.5) * factor.x) - x,
                  (int)ceil((fb_rect_bottom(low_res) + 0.5) * factor.y) - y};
}

static FbRect upsample_needs(const FbStage *stage, int input, FbRect rect) {
  return fb_rect_to_low_res(rect, ((const Upsample *)stage)->factor);
}

void fb_upsample_tile(const FbTile *low_res, FbFactor factor, FbScratch *scratch,
                      const FbTile *tile) {
  const FbResampleKernels *kernels = fb_resample_kernels();
  const FbRect rect = tile->rect, from = fb_rect_to_low_res(rect, factor);
  int *left = fb_scratch_new(scratch, int, rect.width);
  float *fractions = fb_scratch_new(scratch, float, rect.width);
  for (int i = 0; i < rect.width; i++)
    left[i] = low_res_before(rect.x + i, factor.x, &fractions[i]) - from.x;

  const FbTile stretched = fb_tile_new(scratch, (FbRect){0, 0, rect.width, 2}, tile->channels);
  const float *wide[2] = {0}; // the last two low-resolution rows, at full width
  for (int y = rect.y, next = from.y; y < fb_rect_bottom(rect); y++) {
    float fraction = 0;
    const int above = low_res_before(y, factor.y, &fraction);
    for (; next <= above + 1; next++) {
      float *row = fb_tile_at(low_res, from.x, next), *own = fb_tile_row(&stretched, next & 1);
      if (factor.x != 1)
        kernels->upsample_row(row, tile->channels, left, fractions, own, rect.width);
      wide[next & 1] = factor.x != 1 ? own : row;
    }
    kernels->lerp_rows(wide[above & 1], wide[~above & 1], fraction, fb_tile_row(tile, y),
                       tile->channels * rect.width);
  }
}

static void upsample_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbTile low_res =
      fb_stage_read(stage->inputs[0], scratch, upsample_needs(stage, 0, tile->rect));
  fb_upsample_tile(&low_res, ((const Upsample *)stage)->factor, scratch, tile);
}

FbStage *fb_upsample_stage(FbStage *input, FbFactor factor) {
  static const FbStageClass class = {.fill = upsample_fill, .needs = upsample_needs};
  Upsample *self = fb_stage_new(Upsample, &class, input);
  self->factor = factor;
  self->stage.tile_size = (FbSize){512, 32};
  return &self->stage;
}

// ---- Sharpening

typedef struct {
  FbStage stage;
  bool across, down;
  float strength;
} Sharpen;

static FbRect sharpen_needs(const FbStage *stage, int input, FbRect rect) {
  const Sharpen *self = (const Sharpen *)stage;
  return fb_rect_grow(rect, self->across * FB_SHARPEN_REACH, self->down * FB_SHARPEN_REACH);
}

static void sharpen_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Sharpen *self = (const Sharpen *)stage;
  const FbTile soft = fb_stage_read(stage->inputs[0], scratch, sharpen_needs(stage, 0, tile->rect));
  fb_resample_kernels()->sharpen(&soft, self->across, self->down, self->strength, tile);
}

FbStage *fb_sharpen_stage(FbStage *low_res, FbFactor factor, float strength) {
  static const FbStageClass class = {.fill = sharpen_fill, .needs = sharpen_needs};
  Sharpen *self = fb_stage_new(Sharpen, &class, low_res);
  self->across = factor.x > 1;
  self->down = factor.y > 1;
  self->strength = strength;
  return &self->stage;
}
