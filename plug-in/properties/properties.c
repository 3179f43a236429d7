// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/properties/properties.h"

#include <gegl-plugin.h>

static const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_CONSTRUCT;

static GQuark always_given_quark(void) {
  return g_quark_from_static_string("frostbloom-always-given");
}

// Types are never freed, and neither are their values.
static GType enum_type(const FbFilter *filter, const FbKey *key) {
  g_autofree char *name = g_strdup_printf("Frostbloom-%s-%s", filter->name, key->name);
  const GType known = g_type_from_name(name);
  if (known)
    return known;
  GArray *values = g_array_new(TRUE, TRUE, sizeof(GEnumValue));
  for (int i = 0; key->choices[i].name; i++) {
    const GEnumValue value = {i, _(key->choices[i].label), key->choices[i].name};
    g_array_append_val(values, value);
  }
  return g_enum_register_static(name, (GEnumValue *)g_array_free(values, FALSE));
}

static FbRange slider_of(const FbKey *key) {
  return key->slider.min < key->slider.max ? key->slider : key->range;
}

static GParamSpec *number_property(const FbKey *key, double fallback) {
  const FbRange range = key->range, slider = slider_of(key);
  const double min = range.above_min ? range.min + 1e-6 : MAX(range.min, -G_MAXDOUBLE);
  GParamSpec *spec = gegl_param_spec_double(key->name, _(key->label), _(key->help), min,
                                            MIN(range.max, G_MAXDOUBLE), fallback, slider.min,
                                            slider.max, 1, flags);
  const bool fine = slider.max - slider.min <= 10;
  gegl_param_spec_double_set_steps(GEGL_PARAM_SPEC_DOUBLE(spec), fine ? 0.01 : 1, fine ? 0.1 : 10);
  gegl_param_spec_double_set_digits(GEGL_PARAM_SPEC_DOUBLE(spec),
                                    slider.min > 0 && slider.min < 0.01 ? 4 : 2);
  return spec;
}

static GParamSpec *whole_property(const FbKey *key, int64_t fallback) {
  const FbRange slider = slider_of(key);
  return gegl_param_spec_int(key->name, _(key->label), _(key->help), (int)key->range.min,
                             (int)MIN(key->range.max, G_MAXINT), (int)fallback, (int)slider.min,
                             (int)slider.max, 1, flags);
}

static GParamSpec *length_property(const FbKey *key, const FbLength *fallback) {
  GParamSpec *spec = number_property(key, fallback->value);
  g_param_spec_set_qdata(spec, always_given_quark(), spec);
  return spec;
}

GParamSpec *fb_property_new(const FbFilter *filter, const FbKey *key) {
  const FbSettings defaults = fb_settings_defaults(filter);
  const void *field = fb_key_field(key, &defaults);
  const char *name = key->name, *label = _(key->label), *help = _(key->help);
  switch (key->kind) {
  case FB_KEY_NUMBER:
    if (isnan(*(const double *)field))
      break;
    return number_property(key, *(const double *)field);
  case FB_KEY_WHOLE: return whole_property(key, *(const int64_t *)field);
  case FB_KEY_LENGTH: return length_property(key, field);
  case FB_KEY_BOOLEAN: return g_param_spec_boolean(name, label, help, *(const bool *)field, flags);
  case FB_KEY_CHOICE:
    return gegl_param_spec_enum(name, label, help, enum_type(filter, key), *(const int *)field,
                                flags);
  case FB_KEY_COLOR:
    return gegl_param_spec_color_from_string(name, label, help, key->fallback, flags);
  case FB_KEY_FILE: return gegl_param_spec_file_path(name, label, help, FALSE, TRUE, "", flags);
  case FB_KEY_FRACTION:
  case FB_KEY_CIRCLES:
  case FB_KEY_STROKES:
  case FB_KEY_LAYER: break;
  }
  return g_param_spec_string(name, label, help, key->fallback, flags);
}

static char *text_of_color(GeglColor *color) {
  uint8_t rgb[3];
  gegl_color_get_pixel(color, babl_format("R'G'B' u8"), rgb);
  return g_strdup_printf("#%02x%02x%02x", rgb[0], rgb[1], rgb[2]);
}

// NULL for no value.
static char *text_of(GParamSpec *spec, const GValue *value) {
  if (G_VALUE_HOLDS_DOUBLE(value))
    return fb_format_number(g_value_get_double(value));
  if (G_VALUE_HOLDS_INT(value))
    return fb_format_number(g_value_get_int(value));
  if (G_VALUE_HOLDS_BOOLEAN(value))
    return g_strdup(g_value_get_boolean(value) ? "true" : "false");
  if (G_VALUE_HOLDS_ENUM(value))
    return g_strdup(
        g_enum_get_value(G_PARAM_SPEC_ENUM(spec)->enum_class, g_value_get_enum(value))->value_nick);
  if (G_VALUE_HOLDS_STRING(value))
    return g_value_dup_string(value);
  return g_value_get_object(value) ? text_of_color(g_value_get_object(value)) : NULL;
}

void fb_append_property(GString *words, GParamSpec *spec, const GValue *value) {
  g_autofree char *text = text_of(spec, value);
  g_autofree char *fallback = text_of(spec, g_param_spec_get_default_value(spec));
  if (!text || !*text ||
      (g_strcmp0(text, fallback) == 0 && !g_param_spec_get_qdata(spec, always_given_quark())))
    return;
  g_autofree char *quoted = g_shell_quote(text);
  g_string_append_printf(words, "\n%s=%s", spec->name, quoted);
}
