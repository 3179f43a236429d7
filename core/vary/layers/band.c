// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/band.h"

#include <math.h>

// Where two bands overlap, in shares.
typedef struct {
  double from, to;
} Seam;

static int seams_behind_focus(double radius, bool with_depth, Seam seams[]) {
  int count = 0;
  if (with_depth && radius > 1.5)
    seams[count++] = (Seam){0.75 / radius, 1.5 / radius};
  for (int at = with_depth ? FB_FIRST_REDUCED / 8 : FB_FIRST_REDUCED;; at *= 2) {
    // Layers that meet on a slope need a wide seam, or it would show.
    const double end = with_depth ? 1.12 * at + 0.75 : 1.04 * at;
    // A narrow last band would cost more than it saves, but for the sky, which fills it.
    if (end * (with_depth ? 1 : 1.2) >= radius)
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

FbBands fb_bands_of(const FbBlur *blur, bool with_depth) {
  Seam behind[FB_MAX_BANDS / 2];
  const int count = seams_behind_focus(MAX(blur->radius_x, blur->radius_y), with_depth, behind);
  FbBands bands = {0};
  // The outer seams lie past any share.
  Seam rise = with_depth ? (Seam){-3, -2} : (Seam){-2e-9, -1e-9};
  for (int i = with_depth ? -count : 0; i <= count; i++) {
    const Seam fall = i < 0       ? (Seam){-behind[-i - 1].to, -behind[-i - 1].from}
                      : i < count ? behind[i]
                                  : (Seam){2, 3};
    bands.at[bands.count++] = band_between(rise, fall);
    rise = fall;
  }
  return bands;
}

FbSize fb_varying_reach(const FbBlur *blur, double share) {
  return (FbSize){(int)(1.25 * share * blur->radius_x) + 2,
                  (int)(1.25 * share * blur->radius_y) + 2};
}
