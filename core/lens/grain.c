// SPDX-License-Identifier: GPL-3.0-or-later
// Gives blurred areas back the photo's own grain, much as video decoders synthesize film grain. An
// autoregressive filter shapes white noise into a swatch that has the photo's autocorrelation. The
// picture is paved with random squares of that swatch, scaled by the noise's level at each tone.
#include "core/lens/private.h"

enum { SWATCH = 4 * FB_GRAIN_SQUARE }; // pixels each way

// ---- The swatch

typedef struct {
  FbPhotoNoise noise;
  FbPicture *swatch; // in sRGB's values, at a level of 1, and opaque
} GrainSample;

enum { RUN_UP = 16, FIELD_SIDE = SWATCH + RUN_UP }; // the filter needs a few pixels to settle

// Gives lines of white noise the axis's correlations, by the second-order filter that the
// Yule-Walker equations give. Partial correlations short of 1 keep it stable. The lines advance
// side by side, since each value waits for the last one of its own line.
static void correlate_lines(float *field, int step, int apart, const FbNoiseAxis *axis) {
  const float first = CLAMP(axis->correlation[0], -0.9F, 0.9F);
  const float partial = (axis->correlation[1] - first * first) / (1 - first * first);
  const float second = CLAMP(partial, -0.6F, 0.6F);
  for (int i = 2; i < FIELD_SIDE; i++)
    for (int line = 0, at = i * step; line < FIELD_SIDE; line++, at += apart)
      field[at] += first * (1 - second) * field[at - step] + second * field[at - 2 * step];
}

typedef struct {
  const FbPhotoNoise *noise;
  const FbPicture *swatch;
  float fields[3][FIELD_SIDE * FIELD_SIDE]; // by axis
} SwatchDraft;

static float *settled_row(SwatchDraft *draft, int axis, int y) {
  return draft->fields[axis] + (RUN_UP + y) * FIELD_SIDE + RUN_UP;
}

static void shape_field(FbRect which, FbScratch *scratch, void *data) {
  SwatchDraft *draft = data;
  const FbNoiseAxis *axis = &draft->noise->axes[which.x];
  float *field = draft->fields[which.x];
  g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)which.x + 1);
  // The sum of four bytes is close to a normal distribution.
  for (int i = 0; i < FIELD_SIDE * FIELD_SIDE; i++) {
    const uint32_t bits = g_rand_int(random);
    field[i] = (float)((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24)) - 510;
  }
  correlate_lines(field, 1, FIELD_SIDE, axis);
  correlate_lines(field, FIELD_SIDE, 1, axis);

  double sum = 0, squares = 0;
  for (int y = 0; y < SWATCH; y++)
    for (int x = 0; x < SWATCH; x++) {
      const double value = settled_row(draft, which.x, y)[x];
      sum += value;
      squares += value * value;
    }
  const float mean = (float)(sum / (SWATCH * SWATCH));
  const float scale = axis->deviation * SWATCH / (float)sqrt(squares);
  for (int i = 0; i < FIELD_SIDE * FIELD_SIDE; i++)
    field[i] = (field[i] - mean) * scale;
}

static void mix_fields(FbRect rows, FbScratch *scratch, void *data) {
  SwatchDraft *draft = data;
  for (int y = rows.y; y < fb_rect_bottom(rows); y++)
    for (int x = 0; x < SWATCH; x++) {
      float pixel[4] = {0, 0, 0, 1};
      for (int axis = 0; axis < 3; axis++)
        for (int c = 0; c < 3; c++)
          pixel[c] += settled_row(draft, axis, y)[x] * fb_noise_axes[axis][c];
      memcpy(fb_picture_at(draft->swatch, x, y), pixel, sizeof pixel);
    }
}

static bool paint_swatch(const GrainSample *sample, GCancellable *cancellable, GError **error) {
  g_autofree SwatchDraft *draft = g_new(SwatchDraft, 1);
  draft->noise = &sample->noise;
  draft->swatch = sample->swatch;
  return fb_parallel_tiles((FbRect){0, 0, 3, 1}, (FbSize){1, 1}, shape_field, draft, cancellable,
                           error) &&
         fb_parallel_tiles(sample->swatch->area, (FbSize){SWATCH, 32}, mix_fields, draft,
                           cancellable, error);
}

static FbPicture *square_of_floats(FbSize size, GError **error) {
  return fb_picture_new(fb_format_named("RGBA float", NULL), size, fb_rect_of_size(size), error);
}

static void grain_sample_clear(void *sample) {
  g_clear_pointer(&((GrainSample *)sample)->swatch, fb_picture_unref);
}

static void grain_sample_unref(GrainSample *sample) {
  g_atomic_rc_box_release_full(sample, grain_sample_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrainSample, grain_sample_unref)

static GrainSample *grain_sample_get(const FbJob *job, GError **error) {
  g_autofree char *key = g_strdup_printf("%u", job->inputs->picture->serial);
  g_autoptr(GrainSample) sample = fb_memo_find(job->memo, "grain", key);
  if (sample)
    return g_steal_pointer(&sample);
  sample = g_atomic_rc_box_new0(GrainSample);
  sample->swatch = square_of_floats((FbSize){SWATCH, SWATCH}, error);
  if (!sample->swatch ||
      !fb_photo_noise_measure(job->inputs->picture, &sample->noise, job->cancellable, error) ||
      !paint_swatch(sample, job->cancellable, error))
    return NULL;
  fb_memo_keep(job->memo, "grain", key, sample, (GDestroyNotify)grain_sample_unref);
  return g_steal_pointer(&sample);
}

typedef struct {
  FbGrainPixel *pixels;
  int side;
  float unit; // one step of their bytes, at a level of 1
} PackedSwatch;

// At the view's scale, where grain is as faint as in the scaled result.
static bool swatch_in_view(const GrainSample *sample, const FbJob *job, PackedSwatch *packed,
                           GError **error) {
  const double step = fmin(fb_view_step(job->view), SWATCH);
  const int side = (int)(SWATCH / step), count = side * side;
  g_autoptr(FbStage) scaled = fb_downsample_stage(fb_decode_stage(sample->swatch, FB_STRAIGHT),
                                                  (FbFactor){step, step}, FB_BOX_FILTER);
  g_autoptr(FbPicture) swatch = square_of_floats((FbSize){side, side}, error);
  if (!swatch || !fb_encode(scaled, swatch, job->cancellable, error))
    return false;
  const float(*pixels)[4] = (const float(*)[4])swatch->pixels;
  float highest[4] = {0};
  for (int i = 0; i < count; i++)
    for (int c = 0; c < 4; c++)
      highest[c] = MAX(highest[c], fabsf(pixels[i][c]));
  const float unit = MAX(MAX(highest[0], highest[1]), MAX(highest[2], 1e-9F)) / INT8_MAX;
  *packed = (PackedSwatch){fb_alloc(sizeof(FbGrainPixel) * (size_t)count, error), side, unit};
  for (int i = 0; packed->pixels && i < count; i++) {
    packed->pixels[i] = 0;
    for (int c = 0; c < 3; c++)
      packed->pixels[i] |= (FbGrainPixel)(uint8_t)lrintf(pixels[i][c] * (1 / unit)) << 8 * c;
  }
  return packed->pixels != NULL;
}

// ---- The stage

// Inputs: the blurred picture, and the CoC if there is one.
typedef struct {
  FbStage stage;
  PackedSwatch swatch;
  FbPhotoGrain grain;
} PhotoGrain;

// The swatch is cut anew for each square, so no pattern repeats.
static void pave_row(const PhotoGrain *self, FbRect row, const float *coc, float *rgba) {
  const int side = self->swatch.side, square = MAX(side / 4, 1);
  const unsigned places = (unsigned)(side - square + 1);
  for (int i = 0, length; i < row.width; i += length) {
    const int x = row.x + i;
    uint32_t hash = (uint32_t)(x / square) * 0x8da6b343U + (uint32_t)(row.y / square) * 0xd8163841U;
    hash = (hash ^ hash >> 15) * 0x85ebca6bU;
    hash ^= hash >> 13;
    length = MIN(square - x % square, row.width - i);
    const int left = (int)((hash & 0xffff) % places) + x % square;
    const int top = (int)((hash >> 16) % places) + row.y % square;
    fb_lens_kernels()->add_photo_grain(&self->grain, self->swatch.pixels + top * side + left,
                                       coc + i, rgba + 4 * i, length);
  }
}

// The stage's second input, or all ones if it has none.
static FbTile read_coc_or_ones(const FbStage *stage, FbScratch *scratch, FbRect rect) {
  if (stage->n_inputs > 1)
    return fb_stage_read(stage->inputs[1], scratch, rect);
  float *ones = fb_scratch_new(scratch, float, rect.width + FB_ROW_SLACK);
  for (int i = 0; i < rect.width + FB_ROW_SLACK; i++)
    ones[i] = 1;
  return (FbTile){rect, ones, 0, 1};
}

static void photo_grain_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbRect rect = tile->rect;
  fb_stage_fill(stage->inputs[0], scratch, tile);
  const FbTile coc = read_coc_or_ones(stage, scratch, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    pave_row((const PhotoGrain *)stage, (FbRect){rect.x, y, rect.width, 1}, fb_tile_row(&coc, y),
             fb_tile_row(tile, y));
}

static void photo_grain_clear(FbStage *stage) {
  fb_free(((PhotoGrain *)stage)->swatch.pixels);
}

static FbPhotoGrain grain_for_blur(const FbPhotoNoise *noise, float radius, float amount) {
  // A grain's area is the sum of the autocorrelation. An aperture within one pixel blurs nothing.
  const float *correlation = noise->axes[0].correlation;
  const float side = fmaxf(1 + 2 * correlation[0] + 2 * correlation[1], 1);
  const float per_area = (float)G_PI / (side * side);
  FbPhotoGrain grain = {.grains = per_area * radius * radius, .own_pixel = per_area / 4};
  // Black and white have no room for noise, so both ends of the table stay 0.
  for (int i = 1; i < FB_GRAIN_STEPS; i++) {
    const float at = fmaxf((float)i * FB_NOISE_TONES / FB_GRAIN_STEPS - 0.5F, 0);
    const float below = noise->levels[(int)at];
    const float above = noise->levels[MIN((int)at + 1, FB_NOISE_TONES - 1)];
    grain.levels[i] = amount * (below + (above - below) * (at - floorf(at)));
  }
  return grain;
}

FbStage *fb_photo_grain_stage(FbStage *blurred, FbStage *coc, const FbBlur *blur,
                              const FbLensSettings *lens, const FbJob *job, GError **error) {
  static const FbStageClass class = {.fill = photo_grain_fill, .clear = photo_grain_clear};
  g_autoptr(FbStage) picture = blurred;
  g_autoptr(FbStage) radii = coc;
  if (!picture || lens->photo_grain == 0 || job->inputs->coverage)
    return g_steal_pointer(&picture);
  g_autoptr(GrainSample) sample = grain_sample_get(job, error);
  PackedSwatch swatch;
  if (!sample || !swatch_in_view(sample, job, &swatch, error))
    return NULL;

  PhotoGrain *self = fb_stage_new(PhotoGrain, &class, g_steal_pointer(&picture));
  if (radii)
    fb_stage_add_input(&self->stage, g_steal_pointer(&radii));
  self->swatch = swatch;
  self->grain = grain_for_blur(&sample->noise, fb_lens_radius(blur, job->view),
                               (float)(lens->photo_grain / 100) * swatch.unit);
  self->grain.perceptual = lens->perceptual;
  return &self->stage;
}
