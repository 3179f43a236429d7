// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/presets/look.h"

static bool is_look(const FbKey *key) {
  return key->scope == FB_SCOPE_LOOK;
}

static bool is_look_or_output(const FbKey *key) {
  return is_look(key) || (key->scope == FB_SCOPE_HOST && key->kind != FB_KEY_LAYER);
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
  if (!fb_settings_parse_keys(&changed, words, error))
    return false;
  *settings = changed;
  return true;
}
