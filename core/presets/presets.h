// SPDX-License-Identifier: GPL-3.0-or-later
// Settings as people write and keep them: words, looks, presets and last values.
#pragma once

#include "core/filter/filter.h"

// ---- Words (presets.c)

// Applies `key=value` words with shell quoting. NULL is no words. `preset=NAME` applies first, and
// does not change what the other words' lengths are measured in. On failure, nothing changes.
bool fb_settings_parse(FbSettings *settings, const char *words, GError **error);
// The same, passing over the keys of another table: see fb_settings_apply().
bool fb_settings_parse_beside(FbSettings *settings, const char *words, const FbKey *others,
                              GError **error);

// What the filter does, then each key with its range and default, as plain text.
char *fb_filter_help(const FbFilter *filter);

// ---- Looks: the part of the settings that means something on another picture

// Words for the keys of the look. Scene units belong to one picture, so they become percent.
char *fb_look_format(const FbSettings *settings, FbRuler ruler);

// The same, with the choices that name no layer and no file, such as the output.
char *fb_look_format_with_output(const FbSettings *settings, FbRuler ruler);

// Replaces the whole look, `units` included, and leaves all other keys.
bool fb_look_apply(FbSettings *settings, const char *words, GError **error);

// ---- Presets: the built-in looks and the user's own. Names ignore letter case.

typedef struct {
  char *name;  // as a script writes it
  char *label; // as the dialog shows it
  char *words;
  bool built_in;
  const char *group; // of a built-in one, as the dialog shows it; may be NULL
  bool pane;         // see FbBuiltInPreset
} FbPreset;

// Of FbPreset: the built-in ones, then the user's by name. If the user's cannot be read, this sets
// `error` and still returns the built-in ones.
GPtrArray *fb_presets_list(const FbFilter *filter, GError **error);

// NULL if there is none.
const FbPreset *fb_presets_find(const GPtrArray *presets, const char *name);

// Replaces the look of `settings`, `units` included.
bool fb_preset_apply(FbSettings *settings, const char *name, GError **error);
bool fb_preset_use(FbSettings *settings, const FbPreset *preset, GError **error);

// Stores the look of `settings`, in place of any of the user's presets that has this name.
bool fb_preset_save(const FbSettings *settings, FbRuler ruler, const char *name, GError **error);
bool fb_preset_rename(const FbFilter *filter, const char *name, const char *new_name,
                      GError **error);
bool fb_preset_delete(const FbFilter *filter, const char *name, GError **error);

// Such as "light-frost, heavy-frost".
char *fb_preset_names(const GPtrArray *presets);

// The built-in ones alone, with no file read.
GPtrArray *fb_presets_built_in(const FbFilter *filter);

// ---- Last values

// The look and the output that the dialog last applied, kept from one start of GIMP to the next.

// Leaves `settings` alone if none are stored.
bool fb_last_values_load(FbSettings *settings, GError **error);

bool fb_last_values_save(const FbSettings *settings, FbRuler ruler, GError **error);

// ---- Files (store.c)

// Versioned key files in the user's configuration folder, which every version of GIMP shares.

typedef struct {
  char *path;
  GKeyFile *file;
} FbStore;

// The group that holds the version. All others are the caller's.
#define FB_STORE_HEADER "Frostbloom"

// Reads FILTER-KIND.ini, or starts an empty store if that is missing or empty. A file that is
// damaged or from a later release is an error, so it is never written over.
bool fb_store_open(FbStore *store, const FbFilter *filter, const char *kind, GError **error);
void fb_store_clear(FbStore *store);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbStore, fb_store_clear)

// A missing value counts as damage.
char *fb_store_get(const FbStore *store, const char *group, const char *key, GError **error);

// A group's settings: its line `settings`, and any keys that someone has put on lines of their own.
char *fb_store_get_words(const FbStore *store, const char *group, GError **error);
void fb_store_set_words(const FbStore *store, const char *group, const char *words);

// Reports `cause` as damage to the file, and returns false.
bool fb_store_damaged(const FbStore *store, const GError *cause, GError **error);

// Replaces the file atomically.
bool fb_store_save(const FbStore *store, GError **error);
