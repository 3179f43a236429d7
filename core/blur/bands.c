// SPDX-License-Identifier: GPL-3.0-or-later
// The plan of a varying blur.
//
// The CoC is cut into bands, mostly an octave wide. Neighboring bands overlap a little: there both
// give a pixel an aperture of the same size, and it belongs partly to each. Under a signed CoC the
// bands are also the layers that hide each other, so small radii get several.
#include "core/blur/layers.h"

// Radii, in pixels.
enum {
  FIRST_COARSE_LAYER = 16,
  FIRST_DOWNSAMPLED_LAYER = 32,
  LEAST_COARSE_REACH = 28, // below this, a coarse level would reach past fb_layer_reach()
};

static const float sharpening = 0.38F; // see fb_sharpen_stage()

// Where two bands overlap, as CoC.
typedef struct {
  double from, to;
} Seam;

static int seams_behind_focus(double radius, bool is_signed, Seam seams[]) {
  int count = 0;
  if (is_signed && radius > 1.5)
    seams[count++] = (Seam){0.75 / radius, 1.5 / radius};
  const int first = is_signed                      ? 4
                    : radius >= LEAST_COARSE_REACH ? FIRST_COARSE_LAYER
                                                   : FIRST_DOWNSAMPLED_LAYER;
  for (int at = first;; at *= 2) {
    // Layers that meet on a slope need a wide seam, or it would show.
    const double end = is_signed ? 1.12 * at + 0.75 : 1.04 * at;
    // A narrow last band would cost more than it saves, but for the sky, which fills it.
    if (end * (is_signed ? 1 : 1.2) >= radius)
      break;
    seams[count++] = (Seam){at / radius, end / radius};
  }
  return count;
}

static FbRamp ramp_of(Seam seam) {
  return (FbRamp){(float)seam.from, (float)(1 / (seam.to - seam.from))};
}

static FbBand band_between(Seam rise, Seam fall) {
  const double least = MAX(MAX(rise.from, -fall.to), 0), most = MIN(MAX(-rise.from, fall.to), 1);
  return (FbBand){ramp_of(rise), ramp_of(fall), (float)least, (float)most, fall.to < 0};
}

static FbBands plan_bands(double radius, bool is_signed) {
  Seam behind[FB_MAX_BANDS / 2];
  const int count = seams_behind_focus(radius, is_signed, behind);
  FbBands bands = {0};
  // The outer seams lie past any CoC.
  Seam rise = is_signed ? (Seam){-3, -2} : (Seam){-2e-9, -1e-9};
  for (int i = is_signed ? -count : 0; i <= count; i++) {
    const Seam fall = i < 0       ? (Seam){-behind[-i - 1].to, -behind[-i - 1].from}
                      : i < count ? behind[i]
                                  : (Seam){2, 3};
    bands.at[bands.count++] = band_between(rise, fall);
    rise = fall;
  }
  return bands;
}

// The largest that keep the error within 0.01 in those rings, for a band's smallest radii.
static FbFactor layer_factor(double rx, double ry) {
  const FbFactor factor = {rx < 2 * FIRST_DOWNSAMPLED_LAYER ? 1 : MAX(2, rx / 44),
                           ry < 2 * FIRST_DOWNSAMPLED_LAYER ? 1 : MAX(2, ry / 44)};
  // Rows alone can be halved sooner, as long as the disc's sides make up half of its outline.
  const bool rows_only = factor.x * factor.y == 1 && MIN(rx, ry) >= FIRST_DOWNSAMPLED_LAYER;
  return rows_only ? (FbFactor){1, 2} : factor;
}

// Rounding, or a view's uneven scale, must not leave the smallest radius just short of a step.
static double least_coc(const FbBand *band) {
  return 1.005 * band->least;
}

static FbLevel plan_layer(const FbBlur *blur, const FbBand *band) {
  const FbFactor factor = layer_factor(least_coc(band) * blur->aperture.radius_x,
                                       least_coc(band) * blur->aperture.radius_y);
  // A level is cached in blocks, unless those would be too few to share among the threads, or its
  // aperture is so large beside the picture that the edge mode is best applied to its own pixels.
  const FbSize reach = fb_layer_reach(blur, band->most);
  const bool large = MAX(factor.x, factor.y) > 2 &&
                     (4 * reach.width > blur->size.width || 4 * reach.height > blur->size.height);
  FbLevel level = fb_plan_level(blur, factor, sharpening, band->most, large);
  level.is_cached = large || factor.x * factor.y > 10;
  return level;
}

// Along one axis: 2 from a radius of 16, 3 from 32 and 4 from 64. The level reaches 4.5
// of its own pixels past the radius, which must fit in fb_layer_reach().
static double coarse_layer_factor(const FbBand *band, double radius) {
  return floor(fmin(log2(least_coc(band) * radius) - 2, (band->most * radius / 4 + 2) / 4.5));
}

// From a radius of 128 it would save little, and lose patterns that are wider than a cell. A sum
// and the weight that it is divided by must come from the same level, so they have only one.
FbCoarseLevel fb_plan_coarse_level(const FbBlur *blur, const FbBand *band) {
  const double rx = blur->aperture.radius_x, ry = blur->aperture.radius_y;
  if (blur->is_divided || least_coc(band) * MIN(rx, ry) < FIRST_COARSE_LAYER ||
      least_coc(band) * MAX(rx, ry) >= 128)
    return (FbCoarseLevel){0};
  const FbFactor factor = {coarse_layer_factor(band, rx), coarse_layer_factor(band, ry)};
  FbLevel level = fb_plan_level(blur, factor, sharpening, band->most, false);
  level.is_cached = false;
  if (MIN(factor.x, factor.y) < 2 || plan_layer(blur, band).is_cached)
    return (FbCoarseLevel){0};
  // In the middle of rings of contrast c, its error is at most about c · (f − 1) ÷ 2r.
  const double radii = band->least * fmin(rx / (factor.x - 1), ry / (factor.y - 1));
  return (FbCoarseLevel){level, (float)(2 * radii * 0.008)};
}

void fb_plan_layers(FbBlurPlan *plan) {
  const FbAperture aperture = plan->blur.aperture;
  plan->bands =
      plan_bands(fmax(aperture.radius_x, aperture.radius_y), plan->blur.coc == FB_COC_SIGNED);
  for (int i = 0; i < plan->bands.count; i++)
    plan->levels[i] = plan_layer(&plan->blur, &plan->bands.at[i]);
}

// A layer's own pixels are at most a 32nd of its radius, or 2 rows from a radius of 32, so a
// quarter of the radius and 2 pixels always cover that margin.
FbSize fb_layer_reach(const FbBlur *blur, double coc) {
  const double radii = coc * (fb_aperture_extent(blur->aperture) + 0.25);
  return (FbSize){(int)(radii * blur->aperture.radius_x) + 2,
                  (int)(radii * blur->aperture.radius_y) + 2};
}
