// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/preview/overlay.h"

// As few decimals as still name the pixel.
void fb_overlay_set_position(FbSettings *settings, const char *key, double position, int length) {
  const double pixel = CLAMP(floor(position), 0, length - 1) + 0.5;
  const double steps = pow(10, MAX(0, ceil(log10(length / 50.0))));
  g_autofree char *text = fb_format_number(round(100 * pixel / length * steps) / steps);
  fb_settings_set(settings, key, text, NULL);
}
