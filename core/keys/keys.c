// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/keys/keys.h"

#include "core/pixels/pixels.h"

#include <pango/pango.h>
#include <string.h>

static double pixels_per(FbUnits units, FbRuler ruler) {
  if (units == FB_PERCENT)
    return ruler.longer_side / 100;
  return units == FB_SCENE ? ruler.pixels_per_scene : 1;
}

double fb_length_in(FbLength length, FbUnits units, FbRuler ruler) {
  if (length.units == units)
    return length.value;
  return length.value * pixels_per(length.units, ruler) / pixels_per(units, ruler);
}

char *fb_path_expand_home(const char *path) {
  return g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 2, NULL)
                                      : g_strdup(path);
}

static bool same_word(const char *a, const char *b) {
  return g_ascii_strcasecmp(a, b) == 0;
}

const FbKey *fb_keys_find(const FbKey *table, const char *name) {
  while (table->name && !same_word(table->name, name))
    table++;
  return table->name ? table : NULL;
}

static bool can_be_automatic(const FbKey *key) {
  return key->kind == FB_KEY_NUMBER && g_str_equal(key->fallback, "auto");
}

// `unit`, if there is one, may follow the number.
static bool parse_number(const char *text, FbRange range, const char *unit, double *value) {
  char *end = NULL;
  *value = g_ascii_strtod(text, &end);
  const bool hexadecimal = strcspn(text, "xX") < (size_t)(end - text);
  const char *rest = end + strspn(end, " ");
  return end != text && (!*end || (unit && same_word(rest, unit))) && !hexadecimal &&
         isfinite(*value) && *value <= range.max &&
         (range.above_min ? *value > range.min : *value >= range.min);
}

static bool parse_length(const char *text, FbRange range, FbUnits units, FbLength *length) {
  g_autofree char *lower = g_ascii_strdown(text, -1);
  length->units = g_str_has_suffix(lower, "%")    ? FB_PERCENT
                  : g_str_has_suffix(lower, "px") ? FB_PIXELS
                                                  : units;
  // In other units the limit depends on the layer, and is checked once that is known.
  if (length->units != FB_PIXELS)
    range.max = INFINITY;
  return parse_number(text, range, length->units == FB_PERCENT ? "%" : "px", &length->value);
}

static bool parse_choice(const char *text, const FbChoice *choices, int *index) {
  for (*index = 0; choices[*index].name; ++*index)
    if (same_word(text, choices[*index].name) ||
        (choices[*index].alias && same_word(text, choices[*index].alias)))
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

static bool parse_fraction(const char *text, FbFraction *fraction) {
  g_auto(GStrv) halves = g_strsplit(text, "/", 2);
  guint64 numerator = 0, denominator = 0;
  const bool parsed = g_strv_length(halves) == 2 &&
                      g_ascii_string_to_unsigned(halves[1], 10, 1, G_MAXINT, &denominator, NULL) &&
                      g_ascii_string_to_unsigned(halves[0], 10, 1, denominator, &numerator, NULL);
  *fraction = (FbFraction){(unsigned)numerator, (unsigned)denominator};
  return parsed;
}

// Positions may lie well outside the layer, as a sphere's center may.
static const FbRange positions = {-500, 600};

static bool parse_circles(const char *text, FbUnits units, FbCircles *circles) {
  g_auto(GStrv) items = g_strsplit(text, ";", -1);
  memset(circles, 0, sizeof *circles);
  for (char **item = items; *item; item++) {
    if (!*g_strstrip(*item))
      continue;
    g_auto(GStrv) fields = g_strsplit(*item, ",", -1);
    if (circles->count == FB_MAX_CIRCLES || g_strv_length(fields) != 3)
      return false;
    FbCircle *circle = &circles->items[circles->count++];
    if (!parse_number(g_strstrip(fields[0]), positions, "%", &circle->x) ||
        !parse_number(g_strstrip(fields[1]), positions, "%", &circle->y) ||
        !parse_length(g_strstrip(fields[2]), (FbRange){0, INFINITY}, units, &circle->radius))
      return false;
  }
  return true;
}

static char *format_circles(const FbCircles *circles) {
  GString *text = g_string_new(NULL);
  for (int i = 0; i < circles->count; i++) {
    g_autofree char *x = fb_format_number(circles->items[i].x);
    g_autofree char *y = fb_format_number(circles->items[i].y);
    g_autofree char *radius = fb_format_number(circles->items[i].radius.value);
    g_string_append_printf(text, "%s%s,%s,%s", i > 0 ? ";" : "", x, y, radius);
  }
  return g_string_free(text, FALSE);
}

GPtrArray *fb_strokes_parse(const char *text) {
  g_autoptr(GPtrArray) strokes = g_ptr_array_new_with_free_func(g_free);
  g_auto(GStrv) items = g_strsplit(text ? text : "", ";", -1);
  for (char **item = items; *item; item++) {
    if (!*g_strstrip(*item))
      continue;
    g_auto(GStrv) fields = g_strsplit(*item, ",", -1);
    const int numbers = (int)g_strv_length(fields) - 2;
    if (numbers < 2 || numbers % 2)
      return NULL;
    FbStroke *stroke = g_malloc(sizeof *stroke + sizeof(double) * (size_t)numbers);
    g_ptr_array_add(strokes, stroke);
    stroke->subject = same_word(g_strstrip(fields[0]), "subject");
    stroke->count = numbers / 2;
    bool valid = (stroke->subject || same_word(fields[0], "background")) &&
                 parse_number(g_strstrip(fields[1]), (FbRange){0, 100, true}, "%", &stroke->radius);
    for (int i = 0; valid && i < numbers; i++)
      valid = parse_number(g_strstrip(fields[i + 2]), positions, "%", &stroke->points[i]);
    if (!valid)
      return NULL;
  }
  return g_steal_pointer(&strokes);
}

FbLength *fb_key_length(const FbKey *key, const void *values, int index) {
  FbCircles *circles = fb_key_field(key, values);
  if (key->kind == FB_KEY_CIRCLES)
    return index < circles->count ? &circles->items[index].radius : NULL;
  return key->kind == FB_KEY_LENGTH && index == 0 ? fb_key_field(key, values) : NULL;
}

// A field of any kind.
typedef union {
  double number;
  int64_t whole;
  FbLength length;
  bool flag;
  int choice;
  FbColor color;
  FbFraction fraction;
  FbCircles circles;
  const char *text;
} Value;

// The size of the value, or 0 if the key does not allow the text.
static size_t parse_value(const FbKey *key, const char *text, FbUnits units, Value *value) {
  double number = NAN;
  switch (key->kind) {
  case FB_KEY_NUMBER:
    value->number = NAN;
    return sizeof value->number * ((can_be_automatic(key) && same_word(text, "auto")) ||
                                   parse_number(text, key->range, key->unit, &value->number));
  case FB_KEY_WHOLE:
    if (!parse_number(text, key->range, key->unit, &number) || number != floor(number))
      return 0;
    value->whole = (int64_t)number;
    return sizeof value->whole;
  case FB_KEY_LENGTH:
    return sizeof value->length * parse_length(text, key->range, units, &value->length);
  case FB_KEY_BOOLEAN:
    value->flag = same_word(text, "true");
    return sizeof value->flag * (value->flag || same_word(text, "false"));
  case FB_KEY_CHOICE:
    return sizeof value->choice * parse_choice(text, key->choices, &value->choice);
  case FB_KEY_COLOR: return sizeof value->color * parse_color(text, &value->color);
  case FB_KEY_FRACTION: return sizeof value->fraction * parse_fraction(text, &value->fraction);
  case FB_KEY_CIRCLES: return sizeof value->circles * parse_circles(text, units, &value->circles);
  case FB_KEY_STROKES: {
    g_autoptr(GPtrArray) strokes = fb_strokes_parse(text);
    value->text = strokes && strokes->len > 0 ? g_intern_string(text) : NULL;
    return strokes ? sizeof value->text : 0;
  }
  case FB_KEY_LAYER:
  case FB_KEY_FILE: {
    g_autofree char *whole = key->kind == FB_KEY_FILE ? fb_path_expand_home(text) : g_strdup(text);
    value->text = *whole ? g_intern_string(whole) : NULL;
    return sizeof value->text;
  }
  }
  g_return_val_if_reached(0);
}

bool fb_key_parse(const FbKey *key, void *values, const char *text, FbUnits units, GError **error) {
  Value value;
  const size_t size = parse_value(key, text, units, &value);
  if (size > 0) {
    memcpy(fb_key_field(key, values), &value, size);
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

char *fb_key_format(const FbKey *key, const void *values) {
  const void *field = fb_key_field(key, values);
  const FbColor *color = field;
  const FbFraction *fraction = field;
  switch (key->kind) {
  case FB_KEY_NUMBER:
    return isnan(*(const double *)field) ? g_strdup("auto")
                                         : fb_format_number(*(const double *)field);
  case FB_KEY_WHOLE: return fb_format_number((double)*(const int64_t *)field);
  case FB_KEY_LENGTH: return fb_format_number(((const FbLength *)field)->value);
  case FB_KEY_BOOLEAN: return g_strdup(*(const bool *)field ? "true" : "false");
  case FB_KEY_CHOICE: return g_strdup(key->choices[*(const int *)field].name);
  case FB_KEY_COLOR: return g_strdup_printf("#%02x%02x%02x", color->red, color->green, color->blue);
  case FB_KEY_FRACTION: return g_strdup_printf("%u/%u", fraction->numerator, fraction->denominator);
  case FB_KEY_CIRCLES: return format_circles(field);
  case FB_KEY_STROKES:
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
  if (isinf(range.max))
    return g_strdup_printf(range.above_min ? _("a number above %s") : _("a number of %s or more"),
                           min);
  if (key->kind == FB_KEY_LENGTH)
    return g_strdup_printf(range.above_min ? _("a length above %s, up to %s pixels")
                                           : _("a length from %s to %s pixels"),
                           min, max);
  return g_strdup_printf(
      range.above_min ? _("a number above %s, up to %s") : _("a number from %s to %s"), min, max);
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
  case FB_KEY_FRACTION: return g_strdup(_("a part and the number of parts, such as 2/8"));
  case FB_KEY_LAYER: return g_strdup(_("the name of a layer"));
  case FB_KEY_FILE: return g_strdup(_("the path of a file"));
  case FB_KEY_CIRCLES:
    return g_strdup_printf(
        _("up to %d of x,y,radius with semicolons between, such as 30,40,10;70,55,8"),
        FB_MAX_CIRCLES);
  case FB_KEY_STROKES:
    return g_strdup(_("strokes with semicolons between, each being subject or background, a radius "
                      "and points, such as subject,1,30,40,32,41"));
  default: break;
  }
  g_autofree char *range = describe_range(key);
  return can_be_automatic(key) ? g_strdup_printf(_("%s, or auto"), range) : g_strdup(range);
}

char *fb_key_help(const FbKey *key) {
  g_autofree char *values = fb_key_describe_values(key);
  // Translators: a key, what it allows, its default, and what it does.
  return g_strdup_printf(_("%s: %s; default %s. %s"), key->name, values,
                         *key->fallback ? key->fallback : _("none"), _(key->help));
}
