// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/memo.h"
#include "core/inputs.h"
#include "core/settings/settings.h"
#include "core/stages/stage.h"

// All that a chain of stages is built from. The chain copies or references what it keeps.
typedef struct {
  const FbSettings *settings;
  const FbInputs *inputs;
  FbView view;
  FbMemo *memo;
  GCancellable *cancellable;
  bool unattended; // nobody sees a preview, so a guess at which end of depth is near is an error
} FbJob;

struct FbFilter {
  const char *name;               // as in plug-in-NAME
  const char *title, *blurb;      // to be translated
  const FbKey *const *key_tables; // each ends with an empty key, and the list with NULL

  // Would it read depth, if it had any?
  bool (*uses_depth)(const FbSettings *settings);
  // See fb_settings_check() and fb_render_reads().
  bool (*check)(const FbSettings *settings, FbSize layer, bool has_depth, GError **error);
  FbRect (*reads)(const FbSettings *settings, FbSize layer, FbRect rect);
  // The chain ends in straight alpha.
  FbStage *(*build)(const FbJob *job, GError **error);
};

extern const FbFilter fb_frosted_glass, fb_color_spread;
extern const FbFilter *const fb_filters[]; // ends with NULL

static inline FbRuler fb_ruler_of_layer(FbSize layer) {
  return (FbRuler){MAX(layer.width, layer.height), 1};
}

// Is there a depth drawable or file, and will the filter read it?
static inline bool fb_has_depth(const FbSettings *settings, bool has_drawable) {
  return (has_drawable || settings->depth.file) && settings->filter->uses_depth(settings);
}
