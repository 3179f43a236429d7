// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/settings/settings.h"

typedef struct {
  const FbFilter *filter;
  const char *name;  // for scripts: once released, it never changes
  const char *label; // to be translated
  const char *words;
} FbBuiltInPreset;

// Those of all filters. Ends with an empty one.
extern const FbBuiltInPreset fb_built_in_presets[];
