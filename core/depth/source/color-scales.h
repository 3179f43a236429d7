// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

typedef struct {
  const char *name;
  // 256 colors, from the cold or dark end to the warm or bright one. Each is RRGGBB, rounded down,
  // and a digit whose three bits say which channels round up: programs do either.
  const char *colors;
} FbColorScale;

// Ends with an empty scale.
extern const FbColorScale fb_color_scales[];
