// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/presets/presets.h"

// ---- Looks

static bool is_look(const FbKey *key) {
  return key->scope == FB_SCOPE_LOOK;
}

static bool is_look_or_output(const FbKey *key) {
  return is_look(key) ||
         (key->scope == FB_SCOPE_HOST && key->kind != FB_KEY_LAYER && key->kind != FB_KEY_FILE);
}

static char *format_some(FbSettings settings, FbRuler ruler, bool (*wanted)(const FbKey *key)) {
  if (settings.units == FB_SCENE)
    fb_settings_convert(&settings, FB_PERCENT, ruler);
  FB_FOR_EACH_KEY (key, settings.filter) {
    if (!wanted(key))
      fb_settings_reset(&settings, key);
  }
  return fb_settings_format(&settings, ruler);
}

char *fb_look_format(const FbSettings *settings, FbRuler ruler) {
  return format_some(*settings, ruler, is_look);
}

char *fb_look_format_with_output(const FbSettings *settings, FbRuler ruler) {
  return format_some(*settings, ruler, is_look_or_output);
}

bool fb_look_apply(FbSettings *settings, const char *words, GError **error) {
  FbSettings changed = *settings;
  FB_FOR_EACH_KEY (key, settings->filter) {
    if (is_look(key))
      fb_settings_reset(&changed, key);
  }
  g_autoptr(GPtrArray) split = fb_words_split(words, error);
  if (!split || !fb_settings_apply(&changed, split, NULL, error))
    return false;
  *settings = changed;
  return true;
}

// ---- Presets

typedef struct {
  FbPreset preset;
  char *section; // in the user's file, where names that hold brackets could not head a group
} PresetEntry;

static void preset_entry_free(void *data) {
  PresetEntry *entry = data;
  g_free(entry->preset.name);
  g_free(entry->preset.label);
  g_free(entry->preset.words);
  g_free(entry->section);
  g_free(entry);
}

static FbPreset *add_preset(GPtrArray *presets, const char *name, const char *label,
                            const char *words, const char *group) {
  const PresetEntry entry = {{g_strdup(name), g_strdup(label), g_strdup(words), !group},
                             g_strdup(group)};
  g_ptr_array_add(presets, g_memdup2(&entry, sizeof entry));
  return presets->pdata[presets->len - 1];
}

GPtrArray *fb_presets_built_in(const FbFilter *filter) {
  GPtrArray *presets = g_ptr_array_new_with_free_func(preset_entry_free);
  for (const FbBuiltInPreset *preset = filter->presets; preset->name; preset++) {
    FbPreset *added = add_preset(presets, preset->name, _(preset->label), preset->words, NULL);
    added->group = preset->group ? _(preset->group) : NULL;
    added->pane = preset->pane;
  }
  return presets;
}

static int by_label(const void *a, const void *b) {
  return g_utf8_collate((*(FbPreset *const *)a)->label, (*(FbPreset *const *)b)->label);
}

// Opens the user's file, and appends its presets if all of them are whole.
static bool read_own_presets(FbStore *store, const FbFilter *filter, GPtrArray *presets,
                             GError **error) {
  if (!fb_store_open(store, filter, "presets", error))
    return false;
  g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(preset_entry_free);
  g_auto(GStrv) groups = g_key_file_get_groups(store->file, NULL);
  for (char **group = groups; *group; group++) {
    if (g_str_equal(*group, FB_STORE_HEADER))
      continue;
    g_autofree char *name = fb_store_get(store, *group, "name", error);
    g_autofree char *words = name ? fb_store_get_words(store, *group, error) : NULL;
    if (!words)
      return false;
    add_preset(own, name, name, words, *group);
  }
  g_ptr_array_sort(own, by_label);
  g_ptr_array_extend_and_steal(presets, g_steal_pointer(&own));
  return true;
}

GPtrArray *fb_presets_list(const FbFilter *filter, GError **error) {
  GPtrArray *presets = fb_presets_built_in(filter);
  g_auto(FbStore) store = {0};
  read_own_presets(&store, filter, presets, error);
  return presets;
}

// "Ink bloom" and "ink-bloom" are one name.
static char *fold_name(const char *name) {
  g_autofree char *lower = g_utf8_casefold(name, -1);
  return g_strdelimit(g_strstrip(g_utf8_normalize(lower, -1, G_NORMALIZE_ALL)), " ", '-');
}

// The user's own win, so that a built-in one of a later release cannot hide one of them.
const FbPreset *fb_presets_find(const GPtrArray *presets, const char *name) {
  g_autofree char *wanted = fold_name(name);
  const FbPreset *found = NULL;
  for (unsigned i = 0; i < presets->len; i++) {
    const FbPreset *preset = presets->pdata[i];
    g_autofree char *folded = fold_name(preset->name);
    if (g_str_equal(folded, wanted) && (!found || !preset->built_in))
      found = preset;
  }
  return found;
}

char *fb_preset_names(const GPtrArray *presets) {
  GString *names = g_string_new(NULL);
  for (unsigned i = 0; i < presets->len; i++)
    g_string_append_printf(names, "%s%s", i ? ", " : "", ((FbPreset *)presets->pdata[i])->name);
  return g_string_free(names, FALSE);
}

static bool refuse_name(const GPtrArray *presets, const char *name, GError **error) {
  g_autofree char *names = fb_preset_names(presets);
  return fb_fail(error, FB_ERROR_SETTING, _("There is no preset “%s”. The presets are %s."), name,
                 names);
}

bool fb_preset_apply(FbSettings *settings, const char *name, GError **error) {
  g_autoptr(GError) cause = NULL;
  g_autoptr(GPtrArray) presets = fb_presets_list(settings->filter, &cause);
  const FbPreset *preset = fb_presets_find(presets, name);
  if (!preset)
    return cause ? fb_fail(error, FB_ERROR_INPUT, "%s", cause->message)
                 : refuse_name(presets, name, error);
  return fb_preset_use(settings, preset, error);
}

bool fb_preset_use(FbSettings *settings, const FbPreset *preset, GError **error) {
  g_autoptr(GError) cause = NULL;
  return fb_look_apply(settings, preset->words, &cause) ||
         fb_fail(error, FB_ERROR_SETTING, _("The preset “%s” is damaged: %s"), preset->name,
                 cause->message);
}

// Stores a name in `group`, unless it is empty or another preset has it.
static bool set_name(const FbStore *store, const GPtrArray *presets, const char *group,
                     const char *typed, GError **error) {
  g_autofree char *text = g_strstrip(g_strdup(typed));
  const PresetEntry *other = (const PresetEntry *)fb_presets_find(presets, text);
  if (!*text)
    return fb_fail(error, FB_ERROR_SETTING, _("A preset needs a name."));
  if (other && g_strcmp0(other->section, group) != 0)
    return fb_fail(error, FB_ERROR_SETTING,
                   _("There is already a preset “%s”. Choose another name."), other->preset.label);
  g_key_file_set_string(store->file, group, "name", text);
  return true;
}

static char *unused_group(const FbStore *store) {
  for (int number = 1;; number++) {
    g_autofree char *group = g_strdup_printf("Preset %d", number);
    if (!g_key_file_has_group(store->file, group))
      return g_steal_pointer(&group);
  }
}

bool fb_preset_save(const FbSettings *settings, FbRuler ruler, const char *name, GError **error) {
  g_autoptr(GPtrArray) presets = fb_presets_built_in(settings->filter);
  g_auto(FbStore) store = {0};
  if (!read_own_presets(&store, settings->filter, presets, error))
    return false;
  const PresetEntry *old = (const PresetEntry *)fb_presets_find(presets, name);
  g_autofree char *group = old && old->section ? g_strdup(old->section) : unused_group(&store);
  if (!set_name(&store, presets, group, name, error))
    return false;
  g_autofree char *words = fb_look_format(settings, ruler);
  fb_store_set_words(&store, group, words);
  return fb_store_save(&store, error);
}

// The group of one of the user's presets.
static const char *open_own(FbStore *store, const FbFilter *filter, GPtrArray *presets,
                            const char *name, GError **error) {
  if (!read_own_presets(store, filter, presets, error))
    return NULL;
  const PresetEntry *entry = (const PresetEntry *)fb_presets_find(presets, name);
  if (!entry)
    refuse_name(presets, name, error);
  else if (!entry->section)
    fb_fail(error, FB_ERROR_SETTING, _("“%s” is built in, and cannot be changed."), name);
  return entry ? entry->section : NULL;
}

bool fb_preset_rename(const FbFilter *filter, const char *name, const char *new_name,
                      GError **error) {
  g_autoptr(GPtrArray) presets = fb_presets_built_in(filter);
  g_auto(FbStore) store = {0};
  const char *group = open_own(&store, filter, presets, name, error);
  return group && set_name(&store, presets, group, new_name, error) && fb_store_save(&store, error);
}

bool fb_preset_delete(const FbFilter *filter, const char *name, GError **error) {
  g_autoptr(GPtrArray) presets = fb_presets_built_in(filter);
  g_auto(FbStore) store = {0};
  const char *group = open_own(&store, filter, presets, name, error);
  return group && g_key_file_remove_group(store.file, group, error) && fb_store_save(&store, error);
}

// ---- Last values

static const char last_values_group[] = "Last values";

static bool read_last_values(FbStore *store, FbSettings *settings, GError **error) {
  if (!fb_store_open(store, settings->filter, "last-values", error))
    return false;
  if (!g_key_file_has_group(store->file, last_values_group))
    return true;
  g_autofree char *words = fb_store_get_words(store, last_values_group, error);
  g_autoptr(GError) cause = NULL;
  return words && (fb_look_apply(settings, words, &cause) || fb_store_damaged(store, cause, error));
}

bool fb_last_values_load(FbSettings *settings, GError **error) {
  g_auto(FbStore) store = {0};
  return read_last_values(&store, settings, error);
}

bool fb_last_values_save(const FbSettings *settings, FbRuler ruler, GError **error) {
  g_auto(FbStore) store = {0};
  FbSettings old = fb_settings_defaults(settings->filter);
  if (!read_last_values(&store, &old, error))
    return false;
  g_autofree char *words = fb_look_format_with_output(settings, ruler);
  fb_store_set_words(&store, last_values_group, words);
  return fb_store_save(&store, error);
}

// ---- Words

bool fb_settings_parse_beside(FbSettings *settings, const char *words, const FbKey *others,
                              GError **error) {
  g_autoptr(GPtrArray) split = fb_words_split(words, error);
  if (!split)
    return false;
  FbSettings parsed = *settings;
  const unsigned count = split->len;
  for (unsigned i = 0; i < split->len;) {
    const FbWord *word = split->pdata[i];
    if (g_ascii_strcasecmp(word->name, "preset") != 0)
      i++;
    else if (fb_preset_apply(&parsed, word->value, error))
      g_ptr_array_remove_index(split, i);
    else
      return false;
  }
  // The preset's lengths carry their units with them.
  const FbKey *units = fb_filter_find_key(settings->filter, "units");
  const int units_index = fb_filter_key_index(settings->filter, units);
  parsed.units = settings->units;
  parsed.given.has[units_index] = settings->given.has[units_index];
  // A preset replaces the whole look.
  FB_FOR_EACH_KEY (key, settings->filter) {
    const int index = fb_filter_key_index(settings->filter, key);
    if (split->len < count && is_look(key))
      parsed.preset.has[index] = parsed.given.has[index];
  }
  if (!fb_settings_apply(&parsed, split, others, error))
    return false;
  *settings = parsed;
  return true;
}

bool fb_settings_parse(FbSettings *settings, const char *words, GError **error) {
  return fb_settings_parse_beside(settings, words, NULL, error);
}

char *fb_filter_help(const FbFilter *filter) {
  GString *help = g_string_new(_(filter->blurb));
  g_string_append_printf(help, "\n\n%s\n",
                         _("“settings” is key=value words with shell quoting. A key that is left "
                           "out has its default."));
  g_autoptr(GPtrArray) presets = fb_presets_built_in(filter);
  g_autofree char *names = fb_preset_names(presets);
  g_string_append_c(help, '\n');
  g_string_append_printf(
      help, _("preset: one of %s, or one saved in the dialog. It applies before the other keys."),
      names);
  FB_FOR_EACH_KEY (key, filter) {
    g_autofree char *line = fb_key_help(key);
    g_string_append_printf(help, "\n%s", line);
  }
  return g_string_free(help, FALSE);
}
