// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/presets/built-in.h"

#include "core/filter.h"

// Lengths are in percent, so that a preset looks the same on a picture of any size. Color
// Spread's give no radius, which would stop an animation short of full color.
// clang-format off
const FbBuiltInPreset fb_built_in_presets[] = {
  {&fb_frosted_glass, "frosted-card", N_("Frosted card"),
   "units=percent radius=3 light=perceptual saturation=150 tint-opacity=22 grain=6 dither=true "
   "rim=55 rim-width=0.2"},
  {&fb_frosted_glass, "acrylic", N_("Acrylic"),
   "units=percent radius=4.5 light=perceptual saturation=160 tint=#1c1e2a tint-opacity=52 grain=12 "
   "dither=true rim=22 rim-width=0.12"},
  {&fb_frosted_glass, "liquid-glass", N_("Liquid glass"),
   "units=percent radius=0.2 light=perceptual saturation=120 brightness=103 tint-opacity=7 "
   "dither=true rim=85 rim-width=0.25 refraction=3.2 bevel=3 dispersion=25"},
  {&fb_frosted_glass, "bathroom-window", N_("Bathroom window"),
   "units=percent radius=1.2 saturation=110 tint=#e6f2f4 tint-opacity=3 grain=8 scatter=2 "
   "scatter-size=0.5 dither=true"},
  {&fb_frosted_glass, "progressive-blur", N_("Progressive blur"),
   "units=percent radius=3 vary=gradient dither=true"},
  {&fb_frosted_glass, "portrait", N_("Portrait"),
   "units=percent radius=1.2 vary=depth focus-range=20 dither=true"},
  {&fb_frosted_glass, "light-frost", N_("Light frost"), "units=percent radius=0.6"},
  {&fb_frosted_glass, "heavy-frost", N_("Heavy frost"), "units=percent radius=6"},
  {&fb_frosted_glass, "soft-focus", N_("Soft focus"), "units=percent radius=1.5 mix=45"},
  {&fb_frosted_glass, "anamorphic", N_("Anamorphic"), "units=percent radius=0.8 aspect=2"},
  {&fb_frosted_glass, "patterned-glass", N_("Patterned glass"),
   "units=percent radius=2.5 smoothness=4"},
  {&fb_frosted_glass, "shader", N_("Unity shader"),
   "units=percent radius=20 smoothness=50 edge=wrap"},

  {&fb_color_spread, "color-splash", N_("Color splash"), "fade=2 noise=0"},
  {&fb_color_spread, "soft-spotlight", N_("Soft spotlight"), "fade=30 noise=0"},
  {&fb_color_spread, "scanner-ring", N_("Scanner ring"),
   "fade=4 noise=0 boundary-style=glow boundary-opacity=100 boundary-brightness=1"},
  {&fb_color_spread, "ink-bloom", N_("Ink bloom"), "fade=1 noise=14 noise-size=4"},
  {&fb_color_spread, "burning-edge", N_("Burning edge"),
   "fade=2.5 noise=9 noise-size=4 boundary-style=glow boundary-color=#ff6a10 "
   "boundary-opacity=100 boundary-brightness=1.5"},
  {&fb_color_spread, "blight", N_("Blight"), "fade=6 noise=10 invert=true"},
  {0},
};
// clang-format on
