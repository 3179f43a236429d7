// SPDX-License-Identifier: GPL-3.0-or-later
// Loops over a filter's tables of keys: defaults, setting, checking, converting and formatting.
#include "core/filter/filter.h"

const FbKey *fb_filter_key(const FbFilter *filter, int index) {
  for (const FbKey *const *table = filter->key_tables; *table; table++)
    for (const FbKey *key = *table; key->name; key++)
      if (index-- == 0)
        return key;
  return NULL;
}

int fb_filter_key_index(const FbFilter *filter, const FbKey *key) {
  int index = 0;
  for (const FbKey *const *table = filter->key_tables; *table; table++)
    for (const FbKey *other = *table; other->name; other++, index++)
      if (other == key)
        return index;
  g_return_val_if_reached(0);
}

const FbKey *fb_filter_find_key(const FbFilter *filter, const char *name) {
  FB_FOR_EACH_KEY (key, filter) {
    if (g_ascii_strcasecmp(key->name, name) == 0)
      return key;
  }
  return NULL;
}

static void mark_given(FbSettings *settings, const FbKey *key, bool given) {
  const int index = fb_filter_key_index(settings->filter, key);
  g_assert(index < FB_MAX_KEYS);
  settings->given.has[index] = given;
  settings->preset.has[index] = false;
}

void fb_settings_reset(FbSettings *settings, const FbKey *key) {
  const FbKey *units_key = fb_filter_find_key(settings->filter, "units");
  FbSettings defaults; // default lengths are in the default units
  if (!fb_key_parse(units_key, &defaults, units_key->fallback, FB_PIXELS, NULL) ||
      !fb_key_parse(key, settings, key->fallback, defaults.units, NULL))
    g_critical("The default of %s is not allowed", key->name);
  mark_given(settings, key, false);
}

FbSettings fb_settings_defaults(const FbFilter *filter) {
  FbSettings settings;
  memset(&settings, 0, sizeof settings);
  settings.filter = filter;
  FB_FOR_EACH_KEY (key, filter) {
    fb_settings_reset(&settings, key);
  }
  return settings;
}

bool fb_settings_given(const FbSettings *settings, const char *name) {
  const FbKey *key = fb_filter_find_key(settings->filter, name);
  return key && settings->given.has[fb_filter_key_index(settings->filter, key)];
}

static bool refuse_filter_key(const FbFilter *filter, const FbKey *others, const char *name,
                              GError **error) {
  g_autoptr(GString) names = g_string_new("preset");
  FB_FOR_EACH_KEY (key, filter) {
    g_string_append_printf(names, ", %s", key->name);
  }
  for (; others && others->name; others++)
    g_string_append_printf(names, ", %s", others->name);
  return fb_fail(error, FB_ERROR_SETTING, _("%s has no key “%s”. Its keys are %s."),
                 _(filter->title), name, names->str);
}

bool fb_settings_set(FbSettings *settings, const char *name, const char *text, GError **error) {
  const FbKey *key = fb_filter_find_key(settings->filter, name);
  if (!key)
    return refuse_filter_key(settings->filter, NULL, name, error);
  if (!fb_key_parse(key, settings, text, settings->units, error))
    return false;
  mark_given(settings, key, true);
  return true;
}

void fb_settings_set_number(FbSettings *settings, const char *name, double value, FbUnits units) {
  const FbKey *key = fb_filter_find_key(settings->filter, name);
  if (key->kind == FB_KEY_LENGTH)
    *(FbLength *)fb_key_field(key, settings) = (FbLength){value, units};
  else
    *(double *)fb_key_field(key, settings) = CLAMP(value, key->range.min, key->range.max);
  mark_given(settings, key, true);
}

bool fb_settings_named(const FbSettings *settings, const char *name) {
  const FbKey *key = fb_filter_find_key(settings->filter, name);
  return fb_settings_given(settings, name) &&
         !settings->preset.has[fb_filter_key_index(settings->filter, key)];
}

// Units come before the rest, wherever they stand, because lengths are read in them.
bool fb_settings_apply(FbSettings *settings, const GPtrArray *words, const FbKey *others,
                       GError **error) {
  FbSettings changed = *settings;
  for (int pass = 0; pass < 2; pass++)
    for (unsigned i = 0; i < words->len; i++) {
      const FbWord *word = words->pdata[i];
      if ((g_ascii_strcasecmp(word->name, "units") == 0) != (pass == 0))
        continue;
      if (fb_filter_find_key(settings->filter, word->name)) {
        if (!fb_settings_set(&changed, word->name, word->value, error))
          return false;
      } else if (!others || !fb_keys_find(others, word->name)) {
        return refuse_filter_key(settings->filter, others, word->name, error);
      }
    }
  *settings = changed;
  return true;
}

bool fb_settings_need_borders(const FbSettings *settings) {
  FB_FOR_EACH_KEY (key, settings->filter) {
    const FbLength *length = NULL;
    for (int i = 0; (length = fb_key_length(key, settings, i)); i++)
      if (length->units != FB_PIXELS)
        return true;
  }
  return settings->units != FB_PIXELS || !settings->filter->works_unbounded ||
         !settings->filter->works_unbounded(settings);
}

const char *fb_settings_layer_name(const FbSettings *settings) {
  FB_FOR_EACH_KEY (key, settings->filter) {
    if (key->kind == FB_KEY_LAYER && (!key->active || key->active(settings, true)))
      return *(const char *const *)fb_key_field(key, settings);
  }
  return NULL;
}

bool fb_settings_check(const FbSettings *settings, FbSize layer, bool has_depth, GError **error) {
  const FbRuler ruler = fb_ruler_of_layer(layer);
  FB_FOR_EACH_KEY (key, settings->filter) {
    const FbLength *length = fb_key_field(key, settings);
    if (key->kind != FB_KEY_LENGTH || length->units != FB_PERCENT)
      continue;
    const double pixels = fb_length_in(*length, FB_PIXELS, ruler);
    if (pixels > key->range.max)
      return fb_fail(error, FB_ERROR_SETTING,
                     _("“%s” comes to %.0f pixels on this layer. The most is %.0f."), key->name,
                     pixels, key->range.max);
  }
  return settings->filter->check(settings, layer, has_depth, error);
}

void fb_settings_convert(FbSettings *settings, FbUnits units, FbRuler ruler) {
  FB_FOR_EACH_KEY (key, settings->filter) {
    FbLength *length = NULL;
    for (int i = 0; (length = fb_key_length(key, settings, i)); i++)
      *length = (FbLength){fb_length_in(*length, units, ruler), units};
  }
  if (settings->units != units)
    mark_given(settings, fb_filter_find_key(settings->filter, "units"), true);
  settings->units = units;
}

static bool needs_quotes(const char *value) {
  for (const char *c = value; *c; c++)
    if (!g_ascii_isalnum(*c) && !strchr("#+-./_", *c))
      return true;
  return false;
}

char *fb_settings_format(const FbSettings *settings, FbRuler ruler) {
  FbSettings uniform = *settings;
  fb_settings_convert(&uniform, settings->units, ruler);
  GString *words = g_string_new(NULL);
  FB_FOR_EACH_KEY (key, settings->filter) {
    if (!fb_settings_given(settings, key->name))
      continue;
    g_autofree char *value = fb_key_format(key, &uniform);
    g_autofree char *quoted = needs_quotes(value) ? g_shell_quote(value) : g_strdup(value);
    g_string_append_printf(words, "%s%s=%s", words->len ? " " : "", key->name, quoted);
  }
  return g_string_free(words, FALSE);
}
