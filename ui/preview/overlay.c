// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/preview/overlay.h"

#include "ui/widgets.h"

// As few decimals as still name the pixel.
double fb_overlay_percent(double position, int length) {
  const double pixel = CLAMP(floor(position), 0, length - 1) + 0.5;
  const double steps = pow(10, MAX(0, ceil(log10(length / 50.0))));
  return round(100 * pixel / length * steps) / steps;
}

FbClick fb_overlay_pixel(const FbModel *model, FbSpot spot) {
  const FbSize size = fb_model_size(model);
  return (FbClick){(int)CLAMP(spot.x, 0, size.width - 1), (int)CLAMP(spot.y, 0, size.height - 1)};
}

void fb_overlay_tell_of_sky(FbModel *model, bool on_sky) {
  const char *text = _("There is only sky there. Aim at a surface.");
  if (on_sky || g_strcmp0(model->notice, text) == 0)
    fb_model_notify(model, on_sky ? text : NULL);
}

// The scene's unit may be of any size. In the others, more than two decimals say nothing.
char *fb_overlay_format_length(const FbModel *model, FbLength length, FbRuler ruler) {
  const FbUnits units = model->order.settings.units;
  const double value = fb_length_in(length, units, ruler);
  if (units == FB_SCENE)
    return g_strdup_printf(value < 1000 ? "%.3g" : "%.0f", value);
  return g_strdup_printf("%.*f %s", (value < 100) + (value < 1), value, fb_units_symbol(units));
}
