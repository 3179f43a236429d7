// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/settings/length.h"

static double pixels_per(FbUnits units, FbRuler ruler) {
  if (units == FB_PERCENT)
    return ruler.longer_side / 100;
  return units == FB_SCENE ? ruler.pixels_per_scene : 1;
}

double fb_length_in(FbLength length, FbUnits units, FbRuler ruler) {
  if (length.units == units)
    return length.value;
  return length.value * pixels_per(length.units, ruler) / pixels_per(units, ruler);
}
