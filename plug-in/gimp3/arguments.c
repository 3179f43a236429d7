// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gimp3/arguments.h"

#include "plug-in/properties/properties.h"

enum {
  MODE_ARGUMENT,
  IMAGE_ARGUMENT,
  DRAWABLES_ARGUMENT,
  DEPTH_ARGUMENT,
  SETTINGS_ARGUMENT,
  FIRST_KEY
};

// GIMP does not say which arguments a script left out. So that `#:radius 30` still counts where 30
// is the default, a number or text has a default here that nobody would give. The core checks each
// value, so that the message is the one that `settings` gives.
static void add_key(GimpProcedure *procedure, const FbKey *key) {
  const char *name = key->name, *label = _(key->label);
  g_autofree char *help = fb_key_help(key);
  switch (key->kind) {
  case FB_KEY_NUMBER:
  case FB_KEY_WHOLE:
  case FB_KEY_LENGTH:
    gimp_procedure_add_double_argument(procedure, name, label, help, -G_MAXDOUBLE, G_MAXDOUBLE,
                                       -G_MAXDOUBLE, G_PARAM_READWRITE);
    break;
  case FB_KEY_BOOLEAN:
    gimp_procedure_add_boolean_argument(procedure, name, label, help,
                                        g_str_equal(key->fallback, "true"), G_PARAM_READWRITE);
    break;
  default: gimp_procedure_add_string_argument(procedure, name, label, help, "", G_PARAM_READWRITE);
  }
}

void fb_arguments_add(GimpProcedure *procedure, const FbFilter *filter) {
  const GParamFlags flags = G_PARAM_READWRITE;
  fb_arguments_add_image(procedure);
  gimp_procedure_add_core_object_array_argument(procedure, "drawables", "Drawables",
                                                "The one layer, mask or channel to filter",
                                                GIMP_TYPE_DRAWABLE, flags);
  gimp_procedure_add_drawable_argument(procedure, "depth", "Depth",
                                       "A depth map in any open image, or none", TRUE, flags);
  gimp_procedure_add_string_argument(procedure, "settings", "Settings",
                                     "key=value words; the help lists them", "", flags);
  gimp_procedure_add_string_argument(procedure, "preset", "Preset",
                                     "The name of a preset, which applies first", "", flags);
  FB_FOR_EACH_KEY (key, filter) {
    add_key(procedure, key);
  }
  gimp_procedure_add_drawable_return_value(procedure, "result", "Result",
                                           "The drawable that holds the result", FALSE, flags);
}

// They are parsed together, because a preset or units in one bear on the other.
static const char *all_words(GimpProcedure *procedure, const GimpValueArray *values,
                             GError **error) {
  g_autoptr(GString) words =
      g_string_new(g_value_get_string(gimp_value_array_index(values, SETTINGS_ARGUMENT)));
  FbSettings trial =
      fb_settings_defaults(fb_procedure_entry(gimp_procedure_get_name(procedure))->filter);
  if (!fb_settings_parse(&trial, words->str, error)) // an open quote would swallow what follows
    return NULL;
  int count = 0;
  GParamSpec **specs = gimp_procedure_get_arguments(procedure, &count);
  for (int i = FIRST_KEY; i < count; i++)
    fb_append_property(words, specs[i], gimp_value_array_index(values, i));
  return g_intern_string(words->str);
}

bool fb_arguments_read(GimpProcedure *procedure, const GimpValueArray *values,
                       FbArguments *arguments, GError **error) {
  GObject **drawables = g_value_get_boxed(gimp_value_array_index(values, DRAWABLES_ARGUMENT));
  if (!drawables || !drawables[0] || drawables[1])
    return fb_fail(error, FB_ERROR_SETTING,
                   _("“drawables” must hold exactly one layer, mask or channel."));
  *arguments = (FbArguments){
      .procedure = gimp_procedure_get_name(procedure),
      .mode = g_value_get_enum(gimp_value_array_index(values, MODE_ARGUMENT)),
      .image =
          gimp_image_get_id(g_value_get_object(gimp_value_array_index(values, IMAGE_ARGUMENT))),
      .drawable = FB_ITEM_ID(drawables[0]),
      .depth = FB_ITEM_ID(g_value_get_object(gimp_value_array_index(values, DEPTH_ARGUMENT))),
      .settings = all_words(procedure, values, error),
  };
  return arguments->settings != NULL;
}
