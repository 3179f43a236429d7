// SPDX-License-Identifier: GPL-3.0-or-later
// Measures a photo's noise in its flattest blocks. Blocks are sampled on a grid, and each has its
// plane of best fit taken away. What is left is noise plus detail, and detail can only add, so in
// each range of tone the quietest blocks hold noise alone. They give its level, how much of it is
// color, and its autocorrelation, which is the size of a grain.
#include "core/lens/private.h"

const float fb_noise_axes[3][3] = {
    {0.57735F, 0.57735F, 0.57735F}, {0.70711F, 0, -0.70711F}, {0.40825F, -0.8165F, 0.40825F}};

enum {
  BLOCK = 16,
  MOST_ACROSS = 64, // blocks each way
  FEWEST_BLOCKS = 8 // in a range of tone, for it to be believed
};

typedef struct {
  int tone;               // -1 if the block says nothing about noise
  float covariance[3][3]; // along each axis, at distances of 0, 1 and 2 pixels
} NoiseBlock;

typedef struct {
  const FbStage *picture;
  FbRect area;
  FbSize grid;
  NoiseBlock *blocks;
} NoiseSurvey;

// ---- One block

// Sums are taken down each column first, which the compiler does in vectors.

static float sum_of_columns(const float columns[BLOCK]) {
  float sum = 0;
  for (int x = 0; x < BLOCK; x++)
    sum += columns[x];
  return sum;
}

// Returns the mean.
static float subtract_plane(float values[BLOCK][BLOCK]) {
  const float middle = (BLOCK - 1) / 2.0F, pixels = BLOCK * BLOCK;
  const float moment = pixels * (pixels - 1) / 12;
  float sums[BLOCK] = {0}, by_row[BLOCK] = {0}, across = 0;
  for (int y = 0; y < BLOCK; y++)
    for (int x = 0; x < BLOCK; x++) {
      sums[x] += values[y][x];
      by_row[x] += values[y][x] * ((float)y - middle);
    }
  for (int x = 0; x < BLOCK; x++)
    across += sums[x] * ((float)x - middle) / moment;
  const float mean = sum_of_columns(sums) / pixels, down = sum_of_columns(by_row) / moment;
  for (int y = 0; y < BLOCK; y++)
    for (int x = 0; x < BLOCK; x++)
      values[y][x] -= mean + across * ((float)x - middle) + down * ((float)y - middle);
  return mean;
}

// Between pixels that are `lag` apart, across and down. Two rows of zeros follow the block.
static float covariance_at(const float *values, int lag) {
  float across[BLOCK] = {0}, down[BLOCK] = {0};
  for (const float *row = values; row < values + BLOCK * BLOCK; row += BLOCK)
    for (int x = 0; x < BLOCK; x++) {
      across[x] += row[x] * row[x + lag];
      down[x] += row[x] * row[x + lag * BLOCK];
    }
  // These pairs ran over the end of their row.
  for (int x = BLOCK - lag; x < BLOCK; x++)
    across[x] = 0;
  return (sum_of_columns(across) + sum_of_columns(down)) / (float)(2 * BLOCK * (BLOCK - lag));
}

// `tile` has sRGB's values.
static NoiseBlock measure_block(const FbTile *tile) {
  NoiseBlock block = {-1};
  float values[3][BLOCK + 2][BLOCK] = {0};
  int cut_off = 0, unfit = 0;
  for (int y = 0; y < BLOCK; y++) {
    const float *pixel = fb_tile_row(tile, tile->rect.y + y);
    for (int x = 0; x < BLOCK; x++, pixel += 4) {
      const float gray = (pixel[0] + pixel[1] + pixel[2]) * (1 / 3.0F);
      unfit += (pixel[3] < 0.999F) | (fabsf(gray) > 100);
      cut_off += (gray < 0.002F) | (gray > 0.995F);
      for (int axis = 0; axis < 3; axis++) {
        const float *along = fb_noise_axes[axis];
        values[axis][y][x] = along[0] * pixel[0] + along[1] * pixel[1] + along[2] * pixel[2];
      }
    }
  }
  // Black borders and burnt skies have lost their noise.
  if (unfit > 0 || cut_off > BLOCK * BLOCK / 4)
    return block;

  for (int axis = 0; axis < 3; axis++) {
    const float mean = subtract_plane(values[axis]) * fb_noise_axes[0][0];
    if (axis == 0)
      block.tone = CLAMP((int)(mean * FB_NOISE_TONES), 0, FB_NOISE_TONES - 1);
    for (int lag = 0; lag < 3; lag++)
      block.covariance[axis][lag] = covariance_at((const float *)values[axis], lag);
  }
  return block;
}

// Each pixel of `cells` is a block of the grid.
static void survey_cells(FbRect cells, FbScratch *scratch, void *data) {
  const NoiseSurvey *survey = data;
  const FbCurveTable *srgb = &fb_curves_of_space(babl_space("sRGB"))->from_linear;
  const FbRect area = survey->area;
  FbTile tile = fb_tile_new(scratch, (FbRect){0, 0, BLOCK, BLOCK}, 4);
  for (int row = cells.y; row < fb_rect_bottom(cells); row++)
    for (int column = cells.x; column < fb_rect_right(cells); column++) {
      tile.rect.x = area.x + column * area.width / survey->grid.width;
      tile.rect.y = area.y + row * area.height / survey->grid.height;
      fb_stage_fill(survey->picture, scratch, &tile);
      for (int y = tile.rect.y; y < fb_rect_bottom(tile.rect); y++)
        fb_codec_kernels()->apply_curves(srgb, fb_tile_row(&tile, y), BLOCK);
      survey->blocks[row * survey->grid.width + column] = measure_block(&tile);
    }
}

// ---- The quiet blocks

// Along one axis, in one range of tone.
typedef struct {
  int count;
  float covariance[3]; // their mean
} QuietBlocks;

// By chance alone, the variance of a block of coarse grain varies by about a sixth. So nearly all
// the blocks of pure noise are within 1.7 times their own fifth percentile.
static QuietBlocks quiet_blocks(const NoiseSurvey *survey, int axis, int tone) {
  const int count = survey->grid.width * survey->grid.height;
  float variances[MOST_ACROSS * MOST_ACROSS];
  int members = 0;
  for (int i = 0; i < count; i++)
    if (survey->blocks[i].tone == tone)
      variances[members++] = survey->blocks[i].covariance[axis][0];
  QuietBlocks quiet = {0};
  if (members < MIN(FEWEST_BLOCKS, count / FB_NOISE_TONES + 1))
    return quiet;
  fb_sort_floats(variances, members);
  for (int i = 0; i < count; i++) {
    const float *covariance = survey->blocks[i].covariance[axis];
    if (survey->blocks[i].tone != tone || covariance[0] > 1.7F * variances[members / 20])
      continue;
    quiet.count++;
    for (int lag = 0; lag < 3; lag++)
      quiet.covariance[lag] += (covariance[lag] - quiet.covariance[lag]) / (float)quiet.count;
  }
  return quiet;
}

// A range of tone that only fur or foliage has would pass for noisy. But real noise changes slowly
// with tone, and is strongest in the shadows. So no level may be above another's by more than these
// factors for each range between them.
static const float rise_to_shadows = 1.3F, rise_to_lights = 1.15F;

// The axis's deviation is the sum of its levels.
static FbNoiseAxis summarize_axis(const NoiseSurvey *survey, int axis,
                                  float levels[FB_NOISE_TONES]) {
  QuietBlocks quiet[FB_NOISE_TONES];
  for (int tone = 0; tone < FB_NOISE_TONES; tone++)
    quiet[tone] = quiet_blocks(survey, axis, tone);

  FbNoiseAxis summary = {0};
  float total = 0;
  for (int tone = 0; tone < FB_NOISE_TONES; tone++) {
    float level = INFINITY;
    for (int other = 0; other < FB_NOISE_TONES; other++)
      if (quiet[other].count)
        level = fminf(level, sqrtf(quiet[other].covariance[0]) *
                                 powf(tone < other ? rise_to_shadows : rise_to_lights,
                                      (float)abs(other - tone)));
    levels[tone] = isfinite(level) ? level : 0;
    summary.deviation += levels[tone];

    // The more of a range's variance was detail, the less it says about the size of a grain.
    const float *covariance = quiet[tone].covariance;
    const float weight =
        covariance[0] > 0 ? (float)quiet[tone].count * powf(level * level / covariance[0], 4) : 0;
    total += weight;
    for (int i = 0; weight > 0 && i < 2; i++)
      summary.correlation[i] +=
          (covariance[i + 1] / covariance[0] - summary.correlation[i]) * weight / total;
  }
  return summary;
}

bool fb_photo_noise_measure(const FbPicture *picture, FbPhotoNoise *noise,
                            GCancellable *cancellable, GError **error) {
  const FbRect area = picture->area;
  const FbSize grid = {MIN(area.width / BLOCK, MOST_ACROSS), MIN(area.height / BLOCK, MOST_ACROSS)};
  *noise = (FbPhotoNoise){0};
  if (grid.width == 0 || grid.height == 0)
    return true;
  g_autoptr(FbStage) pixels = fb_decode_stage(picture, FB_PREMULTIPLIED);
  g_autofree NoiseBlock *blocks = g_new(NoiseBlock, (size_t)(grid.width * grid.height));
  NoiseSurvey survey = {pixels, area, grid, blocks};
  if (!fb_parallel_tiles(fb_rect_of_size(grid), (FbSize){MOST_ACROSS, 1}, survey_cells, &survey,
                         cancellable, error))
    return false;
  float color_levels[FB_NOISE_TONES];
  for (int axis = 0; axis < 3; axis++)
    noise->axes[axis] = summarize_axis(&survey, axis, axis ? color_levels : noise->levels);
  const float unit = noise->axes[0].deviation;
  for (int axis = 0; axis < 3; axis++)
    noise->axes[axis].deviation = unit > 0 ? noise->axes[axis].deviation / unit : 0;
  return true;
}
