// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/settings/key.h"

#include "core/settings/settings.h"

#include <pango/pango.h>
#include <string.h>

static bool same_word(const char *a, const char *b) {
  return g_ascii_strcasecmp(a, b) == 0;
}

static bool can_be_automatic(const FbKey *key) {
  return key->kind == FB_KEY_NUMBER && g_str_equal(key->fallback, "auto");
}

static bool parse_number(const char *text, FbRange range, double *value) {
  char *end = NULL;
  *value = g_ascii_strtod(text, &end);
  return end != text && *end == '\0' && !strpbrk(text, "xX") && isfinite(*value) &&
         *value <= range.max && (range.above_min ? *value > range.min : *value >= range.min);
}

static bool parse_choice(const char *text, const FbChoice *choices, int *index) {
  for (*index = 0; choices[*index].name; ++*index)
    if (same_word(text, choices[*index].name))
      return true;
  return false;
}

static bool parse_color(const char *text, FbColor *color) {
  g_auto(GStrv) parts = g_regex_split_simple("^rgb\\( *(\\d+)[, ]+(\\d+)[, ]+(\\d+) *\\)$", text,
                                             G_REGEX_CASELESS, 0);
  guint64 rgb[3];
  if (g_strv_length(parts) == 5) {
    for (int c = 0; c < 3; c++)
      if (!g_ascii_string_to_unsigned(parts[c + 1], 10, 0, 255, &rgb[c], NULL))
        return false;
    *color = (FbColor){(uint8_t)rgb[0], (uint8_t)rgb[1], (uint8_t)rgb[2]};
    return true;
  }
  PangoColor parsed; // knows the names and the # forms
  if (!pango_color_parse(&parsed, text))
    return false;
  *color = (FbColor){parsed.red >> 8, parsed.green >> 8, parsed.blue >> 8};
  return true;
}

static bool parse_value(const FbKey *key, const char *text, FbUnits units, void *field) {
  double number = NAN;
  FbRange range = key->range;
  switch (key->kind) {
  case FB_KEY_NUMBER:
    *(double *)field = NAN;
    return (can_be_automatic(key) && same_word(text, "auto")) || parse_number(text, range, field);
  case FB_KEY_WHOLE:
    if (!parse_number(text, range, &number) || number != floor(number))
      return false;
    *(int64_t *)field = (int64_t)number;
    return true;
  case FB_KEY_LENGTH:
    // In other units the limit depends on the layer: see fb_settings_check().
    range.max = units == FB_PIXELS ? range.max : INFINITY;
    ((FbLength *)field)->units = units;
    return parse_number(text, range, &((FbLength *)field)->value);
  case FB_KEY_BOOLEAN:
    *(bool *)field = same_word(text, "true");
    return *(bool *)field || same_word(text, "false");
  case FB_KEY_CHOICE: return parse_choice(text, key->choices, field);
  case FB_KEY_COLOR: return parse_color(text, field);
  case FB_KEY_LAYER:
  case FB_KEY_FILE: *(const char **)field = *text ? g_intern_string(text) : NULL; return true;
  }
  g_return_val_if_reached(false);
}

bool fb_key_parse(const FbKey *key, FbSettings *settings, const char *text, GError **error) {
  FbSettings changed = *settings;
  if (parse_value(key, text, settings->units, fb_key_field(key, &changed))) {
    *settings = changed;
    return true;
  }
  g_autofree char *allowed = fb_key_describe_values(key);
  return fb_fail(error, FB_ERROR_SETTING, _("“%s” cannot be “%s”. It must be %s."), key->name, text,
                 allowed);
}

char *fb_format_number(double value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(text, sizeof text, "%.15g", value);
  if (g_ascii_strtod(text, NULL) != value)
    g_ascii_dtostr(text, sizeof text, value);
  return g_strdup(text);
}

char *fb_key_format(const FbKey *key, const FbSettings *settings) {
  const void *field = fb_key_field(key, settings);
  const FbColor *color = field;
  switch (key->kind) {
  case FB_KEY_NUMBER:
    return isnan(*(const double *)field) ? g_strdup("auto")
                                         : fb_format_number(*(const double *)field);
  case FB_KEY_WHOLE: return fb_format_number((double)*(const int64_t *)field);
  case FB_KEY_LENGTH: return fb_format_number(((const FbLength *)field)->value);
  case FB_KEY_BOOLEAN: return g_strdup(*(const bool *)field ? "true" : "false");
  case FB_KEY_CHOICE: return g_strdup(key->choices[*(const int *)field].name);
  case FB_KEY_COLOR: return g_strdup_printf("#%02x%02x%02x", color->red, color->green, color->blue);
  case FB_KEY_LAYER:
  case FB_KEY_FILE: return g_strconcat("", *(const char *const *)field, NULL);
  }
  g_return_val_if_reached(NULL);
}

static char *describe_range(const FbKey *key) {
  const FbRange range = key->range;
  g_autofree char *min = fb_format_number(range.min);
  g_autofree char *max = fb_format_number(range.max);
  if (key->kind == FB_KEY_WHOLE)
    return g_strdup_printf(_("a whole number from %s to %s"), min, max);
  if (isinf(range.min))
    return g_strdup(_("a number"));
  if (range.above_min)
    return g_strdup_printf(_("a number above %s"), min);
  if (isinf(range.max))
    return g_strdup_printf(_("a number of %s or more"), min);
  if (key->kind == FB_KEY_LENGTH)
    return g_strdup_printf(_("a length from %s to %s pixels"), min, max);
  return g_strdup_printf(_("a number from %s to %s"), min, max);
}

static char *describe_choices(const FbChoice *choices) {
  g_autoptr(GString) names = g_string_new(choices->name);
  for (choices++; choices->name; choices++)
    g_string_append_printf(names, ", %s", choices->name);
  return g_strdup_printf(_("one of %s"), names->str);
}

char *fb_key_describe_values(const FbKey *key) {
  switch (key->kind) {
  case FB_KEY_BOOLEAN: return g_strdup(_("true or false"));
  case FB_KEY_CHOICE: return describe_choices(key->choices);
  case FB_KEY_COLOR: return g_strdup(_("a color such as #33ccff or orange"));
  case FB_KEY_LAYER: return g_strdup(_("the name of a layer"));
  case FB_KEY_FILE: return g_strdup(_("the path of a file"));
  default: break;
  }
  g_autofree char *range = describe_range(key);
  return can_be_automatic(key) ? g_strdup_printf(_("%s, or auto"), range) : g_strdup(range);
}
