// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/controls/taper.h"

static double in_present_units(const FbModel *model, double value) {
  FbSettings usual = model->order.settings;
  fb_settings_reset(&usual, fb_model_key(model, "units"));
  return fb_length_in((FbLength){value, usual.units}, model->order.settings.units, model->ruler);
}

FbTaper fb_taper_of(const FbModel *model, const FbKey *key) {
  const FbRange range = key->slider.max > key->slider.min ? key->slider : key->range;
  FbTaper taper = {FB_TAPER_EVEN, range.min, range.max, key->kind == FB_KEY_WHOLE};
  if (key->kind == FB_KEY_LENGTH) {
    taper.min = in_present_units(model, range.min);
    taper.max = in_present_units(model, range.max);
  }
  if (taper.min > 0 && taper.max / taper.min >= 40 && !key->unit)
    taper.curve = FB_TAPER_LOG;
  else if (taper.min == 0 && (key->kind == FB_KEY_LENGTH || isinf(key->range.max)))
    taper.curve = FB_TAPER_CUBIC;
  return taper;
}

double fb_taper_value(FbTaper taper, double position) {
  const double share = taper.curve == FB_TAPER_CUBIC ? pow(position, 3) : position;
  const double span = taper.max - taper.min;
  const double value = taper.curve == FB_TAPER_LOG ? taper.min * pow(taper.max / taper.min, share)
                                                   : taper.min + span * share;
  if (taper.whole)
    return round(value);
  if (taper.curve == FB_TAPER_LOG)
    return fb_round_digits(value, 3);
  const double step = pow(10, floor(log10(span)) - (taper.curve == FB_TAPER_CUBIC ? 4 : 2));
  return fb_round_digits(round(value / step) * step, 3) + 0.0; // never −0
}

double fb_taper_position(FbTaper taper, double value) {
  value = CLAMP(value, taper.min, taper.max);
  if (taper.curve == FB_TAPER_LOG)
    return log(value / taper.min) / log(taper.max / taper.min);
  const double share = (value - taper.min) / (taper.max - taper.min);
  return taper.curve == FB_TAPER_CUBIC ? cbrt(share) : share;
}
