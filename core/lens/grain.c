// SPDX-License-Identifier: GPL-3.0-or-later
// Gives blurred areas back the photo's own grain, much as video decoders synthesize film grain. An
// autoregressive filter shapes white noise into a swatch that has the photo's autocorrelation. The
// picture is paved with random squares of that swatch, scaled by the noise's level at each tone.
#include "core/lens/private.h"

enum { SWATCH = 256 }; // pixels each way

// ---- The swatch

typedef struct {
  FbPhotoNoise noise;
  FbPicture *swatch; // in sRGB's values, at a level of 1, and opaque
} GrainSample;

// Gives a line of white noise the axis's correlations, by the second-order filter that the
// Yule-Walker equations give. Partial correlations short of 1 keep it stable.
static void correlate_line(float *values, ptrdiff_t step, int count, const FbNoiseAxis *axis) {
  const float first = CLAMP(axis->correlation[0], -0.9F, 0.9F);
  const float partial = (axis->correlation[1] - first * first) / (1 - first * first);
  const float second = CLAMP(partial, -0.6F, 0.6F);
  for (ptrdiff_t i = 2; i < count; i++)
    values[i * step] +=
        first * (1 - second) * values[(i - 1) * step] + second * values[(i - 2) * step];
}

static void paint_swatch(const FbPhotoNoise *noise, const FbPicture *swatch) {
  enum { RUN_UP = 16, SIDE = SWATCH + RUN_UP }; // the filter needs a few pixels to settle
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autofree float *field = g_new(float, (size_t)SIDE *SIDE);
  const float *settled = field + RUN_UP * SIDE + RUN_UP;
  float(*pixels)[4] = (float(*)[4])swatch->pixels;
  for (int i = 0; i < SWATCH * SWATCH; i++)
    memcpy(pixels[i], (float[]){0, 0, 0, 1}, sizeof pixels[i]);

  for (int axis = 0; axis < 3; axis++) {
    // The sum of four bytes is close to a normal distribution.
    for (int i = 0; i < SIDE * SIDE; i++) {
      const uint32_t bits = g_rand_int(random);
      field[i] =
          (float)((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24)) - 510;
    }
    for (int y = 0; y < SIDE; y++)
      correlate_line(field + y * SIDE, 1, SIDE, &noise->axes[axis]);
    for (int x = 0; x < SIDE; x++)
      correlate_line(field + x, SIDE, SIDE, &noise->axes[axis]);

    double sum = 0, squares = 0;
    for (int i = 0; i < SWATCH * SWATCH; i++) {
      const double value = settled[i / SWATCH * SIDE + i % SWATCH];
      sum += value;
      squares += value * value;
    }
    const float mean = (float)(sum / (SWATCH * SWATCH));
    const float scale = noise->axes[axis].deviation * SWATCH / (float)sqrt(squares);
    for (int i = 0; i < SWATCH * SWATCH; i++)
      for (int c = 0; c < 3; c++)
        pixels[i][c] +=
            (settled[i / SWATCH * SIDE + i % SWATCH] - mean) * scale * fb_noise_axes[axis][c];
  }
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
      !fb_photo_noise_measure(job->inputs->picture, &sample->noise, job->cancellable, error))
    return NULL;
  paint_swatch(&sample->noise, sample->swatch);
  fb_memo_keep(job->memo, "grain", key, sample, (GDestroyNotify)grain_sample_unref);
  return g_steal_pointer(&sample);
}

// At the view's scale, where grain is as faint as in the scaled result, and with no alpha.
static FbPicture *swatch_in_view(const GrainSample *sample, const FbJob *job, GError **error) {
  const double step = fmin(fb_view_step(job->view), SWATCH);
  const int side = (int)(SWATCH / step);
  g_autoptr(FbStage) scaled = fb_downsample_stage(fb_decode_stage(sample->swatch, FB_STRAIGHT),
                                                  (FbFactor){step, step}, FB_BOX_FILTER);
  g_autoptr(FbPicture) swatch = square_of_floats((FbSize){side, side}, error);
  if (!swatch || !fb_encode(scaled, swatch, job->cancellable, error))
    return NULL;
  for (int i = 0; i < side * side; i++)
    ((float *)swatch->pixels)[4 * i + 3] = 0;
  return g_steal_pointer(&swatch);
}

// ---- The stage

// Inputs: the blurred picture, and the CoC if there is one.
typedef struct {
  FbStage stage;
  FbPicture *swatch;
  FbPhotoGrain grain;
} PhotoGrain;

// The swatch is cut anew for each square, so no pattern repeats.
static void pave_row(const FbPicture *swatch, FbRect row, float *noise) {
  const int square = MAX(swatch->size.width / 4, 1);
  const unsigned places = (unsigned)(swatch->size.width - square + 1);
  for (int x = row.x, length; x < fb_rect_right(row); x += length) {
    uint32_t hash = (uint32_t)(x / square) * 0x8da6b343U + (uint32_t)(row.y / square) * 0xd8163841U;
    hash = (hash ^ hash >> 15) * 0x85ebca6bU;
    hash ^= hash >> 13;
    length = MIN(square - x % square, fb_rect_right(row) - x);
    memcpy(noise + 4 * (x - row.x),
           fb_picture_at(swatch, (int)((hash & 0xffff) % places) + x % square,
                         (int)((hash >> 16) % places) + row.y % square),
           sizeof(float[4]) * (size_t)length);
  }
}

static void photo_grain_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const PhotoGrain *self = (const PhotoGrain *)stage;
  const FbRect rect = tile->rect;
  fb_stage_fill(stage->inputs[0], scratch, tile);
  const FbTile coc = fb_lens_read_coc(stage, scratch, rect);
  float *noise = fb_scratch_new(scratch, float, 4 * (rect.width + FB_ROW_SLACK));
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    pave_row(self->swatch, (FbRect){rect.x, y, rect.width, 1}, noise);
    fb_lens_kernels()->add_photo_grain(&self->grain, noise, fb_tile_row(&coc, y),
                                       fb_tile_row(tile, y), rect.width);
  }
}

static void photo_grain_clear(FbStage *stage) {
  fb_picture_unref(((PhotoGrain *)stage)->swatch);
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
  FbPicture *swatch = sample ? swatch_in_view(sample, job, error) : NULL;
  if (!swatch)
    return NULL;

  PhotoGrain *self = fb_stage_new(PhotoGrain, &class, g_steal_pointer(&picture));
  if (radii)
    fb_stage_add_input(&self->stage, g_steal_pointer(&radii));
  self->swatch = swatch;
  self->grain = grain_for_blur(&sample->noise, fb_lens_radius(blur, job->view),
                               (float)(lens->photo_grain / 100));
  self->grain.perceptual = lens->perceptual;
  return &self->stage;
}
