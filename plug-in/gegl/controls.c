// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gegl/controls.h"

#include "plug-in/properties/properties.h"

#include <gegl-plugin.h>

// An operation never sees the selection or other layers, so it has nothing to `sample`, and nothing
// to cast a shadow on.
static bool is_offered(const FbKey *key) {
  return key->scope != FB_SCOPE_HOST && !g_str_equal(key->name, "sample") &&
         !g_str_has_prefix(key->name, "shadow");
}

// Such as "vary {map, depth}". NULL if the choice does not decide whether `key` has an effect.
static char *rule_by_choice(FbSettings probe, const FbKey *key, const FbKey *choice) {
  g_autoptr(GString) names = g_string_new(NULL);
  bool ever_idle = false;
  for (const FbChoice *value = choice->choices; value->name; value++) {
    fb_key_parse(choice, &probe, value->name, probe.units, NULL);
    if (key->active(&probe, fb_has_depth(&probe, true)))
      g_string_append_printf(names, "%s%s", names->len ? ", " : "", value->name);
    else
      ever_idle = true;
  }
  return ever_idle && names->len ? g_strdup_printf("%s {%s}", choice->name, names->str) : NULL;
}

// GIMP's rules cannot look at numbers, so a key that waits on one is always shown.
static char *rule_for(const FbFilter *filter, const FbKey *key) {
  FbSettings probe = fb_settings_defaults(filter);
  FB_FOR_EACH_KEY (other, filter) {
    if (other->kind == FB_KEY_BOOLEAN)
      fb_key_parse(other, &probe, "true", probe.units, NULL);
  }
  char *rule = NULL;
  FB_FOR_EACH_KEY (other, filter) {
    if (!rule && other->kind == FB_KEY_CHOICE && is_offered(other))
      rule = rule_by_choice(probe, key, other);
  }
  return rule;
}

static GParamSpec *shown_while_active(GParamSpec *spec, const FbFilter *filter, const FbKey *key) {
  g_autofree char *rule = key->active ? rule_for(filter, key) : NULL;
  if (rule)
    gegl_param_spec_set_property_key(spec, "visible", rule);
  return spec;
}

static GParamSpec *hidden_path(const FbKey *key) {
  GParamSpec *spec = g_param_spec_string(key->name, _(key->label), _(key->help), "",
                                         G_PARAM_READWRITE | G_PARAM_CONSTRUCT);
  gegl_param_spec_set_property_key(spec, "visible", "0");
  return spec;
}

GPtrArray *fb_controls_new(const FbFilter *filter) {
  GPtrArray *specs = g_ptr_array_new();
  FB_FOR_EACH_KEY (key, filter) {
    if (is_offered(key))
      g_ptr_array_add(specs, key->kind == FB_KEY_FILE
                                 ? hidden_path(key)
                                 : shown_while_active(fb_property_new(filter, key), filter, key));
  }
  return specs;
}

// Only a file path gets a button in GIMP's window, but GIMP 3.0 cannot describe one to a script,
// and prints a critical warning each time. So it is plain text in a GIMP that has no windows.
GParamSpec *fb_chooser_new(const FbFilter *filter) {
  const FbKey *key = fb_filter_find_key(filter, "depth-file");
  if (g_type_from_name("Gimp") && !g_type_from_name("GdkDisplay"))
    return g_param_spec_string("depth-chooser", _(key->label), _(key->help), "", G_PARAM_READWRITE);
  GParamSpec *spec = gegl_param_spec_file_path("depth-chooser", _(key->label), _(key->help), FALSE,
                                               TRUE, "", G_PARAM_READWRITE);
  return shown_while_active(spec, filter, key);
}
