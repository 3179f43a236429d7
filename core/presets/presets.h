// SPDX-License-Identifier: GPL-3.0-or-later
// Named looks: the built-in ones and the user's own. Names ignore letter case.
#pragma once

#include "core/settings/settings.h"

typedef struct {
  char *name;  // as a script writes it
  char *label; // as the dialog shows it
  char *words;
  bool built_in;
} FbPreset;

// Of FbPreset: the built-in ones, then the user's by name. If the user's cannot be read, this sets
// `error` and still returns the built-in ones.
GPtrArray *fb_presets_list(const FbFilter *filter, GError **error);

// NULL if there is none.
const FbPreset *fb_presets_find(const GPtrArray *presets, const char *name);

// Replaces the look of `settings`, `units` included.
bool fb_preset_apply(FbSettings *settings, const char *name, GError **error);

// Stores the look of `settings`, in place of any of the user's presets that has this name.
bool fb_preset_save(const FbSettings *settings, FbRuler ruler, const char *name, GError **error);
bool fb_preset_rename(const FbFilter *filter, const char *name, const char *new_name,
                      GError **error);
bool fb_preset_delete(const FbFilter *filter, const char *name, GError **error);

// Such as "light-frost, heavy-frost".
char *fb_preset_names(const GPtrArray *presets);

// The built-in ones alone, with no file read.
GPtrArray *fb_presets_built_in(const FbFilter *filter);
