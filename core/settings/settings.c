// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/settings/settings.h"

#include "core/filter.h"
#include "core/presets/presets.h"

#include <string.h>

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

static uint64_t bit_of(const FbSettings *settings, const FbKey *key) {
  const int index = fb_filter_key_index(settings->filter, key);
  g_assert(index < FB_MAX_KEYS);
  return UINT64_C(1) << index;
}

void fb_settings_reset(FbSettings *settings, const FbKey *key) {
  const FbKey *units_key = fb_filter_find_key(settings->filter, "units");
  const FbUnits units = settings->units;
  // Default lengths are in the default units.
  fb_key_parse(units_key, settings, units_key->fallback, NULL);
  if (!fb_key_parse(key, settings, key->fallback, NULL))
    g_critical("The default of %s is not allowed", key->name);
  if (key != units_key)
    settings->units = units;
  settings->given &= ~bit_of(settings, key);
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
  return key && settings->given & bit_of(settings, key);
}

static bool refuse_key(const FbFilter *filter, const char *name, GError **error) {
  g_autoptr(GString) names = g_string_new("preset");
  FB_FOR_EACH_KEY (key, filter) {
    g_string_append_printf(names, ", %s", key->name);
  }
  return fb_fail(error, FB_ERROR_SETTING, _("%s has no key “%s”. Its keys are %s."),
                 _(filter->title), name, names->str);
}

bool fb_settings_set(FbSettings *settings, const char *name, const char *text, GError **error) {
  const FbKey *key = fb_filter_find_key(settings->filter, name);
  if (!key)
    return refuse_key(settings->filter, name, error);
  if (!fb_key_parse(key, settings, text, error))
    return false;
  settings->given |= bit_of(settings, key);
  return true;
}

// Splits each word at its first "=", leaving the value after the name's terminator.
static char **split_words(const char *words, GError **error) {
  g_auto(GStrv) list = NULL;
  g_autoptr(GError) cause = NULL;
  if (!g_utf8_validate(words, -1, NULL)) {
    fb_fail(error, FB_ERROR_SETTING, _("The settings are not UTF-8 text."));
    return NULL;
  }
  g_autofree char *spaced = g_strdelimit(g_strdup(words), "\r", ' '); // from a file with CR LF
  if (!g_shell_parse_argv(spaced, NULL, &list, &cause)) {
    if (cause->code == G_SHELL_ERROR_EMPTY_STRING)
      return g_new0(char *, 1);
    fb_fail(error, FB_ERROR_SETTING, _("The settings cannot be read: %s"), cause->message);
    return NULL;
  }
  for (char **word = list; *word; word++) {
    char *equals = strchr(*word, '=');
    if (!equals) {
      fb_fail(error, FB_ERROR_SETTING,
              _("“%s” is not of the form key=value. Put a value that has spaces in quotes."),
              *word);
      return NULL;
    }
    *equals = '\0';
  }
  return g_steal_pointer(&list);
}

static const char *value_of(const char *name) {
  return name + strlen(name) + 1;
}

static bool apply_preset(FbSettings *settings, const char *name, GError **error) {
  const uint64_t units_bit = bit_of(settings, fb_filter_find_key(settings->filter, "units"));
  const FbSettings before = *settings;
  if (!fb_preset_apply(settings, name, error))
    return false;
  settings->units = before.units;
  settings->given = (settings->given & ~units_bit) | (before.given & units_bit);
  return true;
}

// Units come before the rest, wherever they stand, because lengths are read in them.
typedef enum { PRESET_PASS, UNITS_PASS, LAST_PASS } Pass;

static Pass pass_of(const char *name, Pass first) {
  if (first == PRESET_PASS && g_ascii_strcasecmp(name, "preset") == 0)
    return PRESET_PASS;
  return g_ascii_strcasecmp(name, "units") == 0 ? UNITS_PASS : LAST_PASS;
}

static bool parse_from(Pass first, FbSettings *settings, const char *words, GError **error) {
  g_auto(GStrv) names = split_words(words ? words : "", error);
  if (!names)
    return false;
  FbSettings parsed = *settings;
  for (Pass pass = first; pass <= LAST_PASS; pass++)
    for (char **name = names; *name; name++)
      if (pass_of(*name, first) == pass &&
          !(pass == PRESET_PASS ? apply_preset(&parsed, value_of(*name), error)
                                : fb_settings_set(&parsed, *name, value_of(*name), error)))
        return false;
  *settings = parsed;
  return true;
}

bool fb_settings_parse(FbSettings *settings, const char *words, GError **error) {
  return parse_from(PRESET_PASS, settings, words, error);
}

bool fb_settings_parse_keys(FbSettings *settings, const char *words, GError **error) {
  return parse_from(UNITS_PASS, settings, words, error);
}

bool fb_settings_animate(const FbSettings *settings) {
  return settings->filter == &fb_color_spread && settings->spread.frames > 1 &&
         settings->output < FB_OUTPUT_MASK;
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
    FbLength *length = fb_key_field(key, settings);
    if (key->kind == FB_KEY_LENGTH)
      *length = (FbLength){fb_length_in(*length, units, ruler), units};
  }
  if (settings->units != units)
    settings->given |= bit_of(settings, fb_filter_find_key(settings->filter, "units"));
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
    if (!(settings->given & bit_of(settings, key)))
      continue;
    g_autofree char *value = fb_key_format(key, &uniform);
    g_autofree char *quoted = needs_quotes(value) ? g_shell_quote(value) : g_strdup(value);
    g_string_append_printf(words, "%s%s=%s", words->len ? " " : "", key->name, quoted);
  }
  return g_string_free(words, FALSE);
}
