// SPDX-License-Identifier: GPL-3.0-or-later
// A recipe is a tag that holds a key file:
//
//     [Frostbloom]
//     version=1
//
//     [Frost]
//     settings=radius='3%' source='below' vary='map'
//     from-preset=radius;
//     depth=Map
//     depth-in-other-image=false
//
// GIMP numbers its items afresh each time it opens a file, so the depth goes by its name.
#include "plug-in/apply/pane/recipe.h"

#include "plug-in/apply/pane/host-pane.h"

enum { VERSION = 1 };

static const char recipe_tag[] = "frostbloom-settings", group[] = "Frost";

bool fb_recipe_exists(FbItemId frost) {
  g_autofree char *text = fb_host_item_tag(frost, recipe_tag);
  return text != NULL;
}

// Each length keeps its own unit, so that one in percent follows an image that is scaled. The
// card's opacity is lowered once, and is the user's from then on.
static void store_settings(GKeyFile *file, const FbSettings *settings) {
  g_autoptr(GString) words = g_string_new(NULL);
  g_autoptr(GPtrArray) from_preset = g_ptr_array_new();
  FB_FOR_EACH_KEY (key, settings->filter) {
    if (!fb_settings_given(settings, key->name) || key->offset == FB_FIELD(card_opacity))
      continue;
    const FbLength *length = fb_key_field(key, settings);
    g_autofree char *plain = fb_key_format(key, settings);
    g_autofree char *value =
        key->kind == FB_KEY_LENGTH
            ? g_strconcat(plain, length->units == FB_PERCENT ? "%" : "px", NULL)
        : key->kind == FB_KEY_FILE && *plain ? g_canonicalize_filename(plain, NULL)
                                             : g_strdup(plain);
    g_autofree char *quoted = g_shell_quote(value);
    g_string_append_printf(words, "%s%s=%s", words->len ? " " : "", key->name, quoted);
    if (!fb_settings_named(settings, key->name))
      g_ptr_array_add(from_preset, (char *)key->name);
  }
  g_key_file_set_string(file, group, "settings", words->str);
  // Aiming overrules a preset's values, and no others.
  if (settings->depth.aim == FB_AIM_SUBJECT && from_preset->len > 0)
    g_key_file_set_string_list(file, group, "from-preset", (const char *const *)from_preset->pdata,
                               from_preset->len);
}

void fb_recipe_store(FbItemId frost, const FbCall *call) {
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_key_file_set_integer(file, FB_STORE_HEADER, "version", VERSION);
  store_settings(file, &call->settings);
  FbItemInfo depth;
  if (fb_call_reads_depth_drawable(call) && fb_host_item_info(call->depth, &depth)) {
    g_autofree char *map = fb_host_item_name(call->depth);
    g_key_file_set_string(file, group, "depth", map);
    g_key_file_set_boolean(file, group, "depth-in-other-image", depth.image != call->image);
  }
  g_autofree char *text = g_key_file_to_data(file, NULL, NULL);
  fb_host_item_set_tag(frost, recipe_tag, text);
}

static bool load_settings(GKeyFile *file, const char *text, FbSettings *settings, GError **error) {
  if (!g_key_file_load_from_data(file, text, (gsize)-1, G_KEY_FILE_NONE, error))
    return false;
  if (g_key_file_get_integer(file, FB_STORE_HEADER, "version", NULL) > VERSION)
    return fb_fail(error, FB_ERROR_INPUT, _("It is from a later release of Frostbloom."));
  g_autofree char *words = g_key_file_get_string(file, group, "settings", error);
  if (!words || !fb_settings_parse(settings, words, error))
    return false;
  g_auto(GStrv) from_preset = g_key_file_get_string_list(file, group, "from-preset", NULL, NULL);
  FB_FOR_EACH_KEY (key, settings->filter) {
    settings->preset.has[fb_filter_key_index(settings->filter, key)] =
        from_preset && g_strv_contains((const char *const *)from_preset, key->name);
  }
  // Whatever the tag says, nothing but a frost comes of it.
  return fb_settings_set(settings, "source", "below", error);
}

// Among its layers, their masks and its channels.
static FbItemId drawable_named(FbImageId image, const char *name) {
  g_autoptr(GArray) items = fb_host_stack(image);
  for (unsigned i = items->len; i-- > 0;) {
    const FbItemId mask = fb_host_layer_mask(g_array_index(items, FbItemId, i));
    if (mask != FB_NO_ID)
      g_array_append_val(items, mask);
  }
  g_autoptr(GArray) channels = fb_host_channels(image);
  g_array_append_vals(items, channels->data, channels->len);
  for (unsigned i = 0; i < items->len; i++) {
    g_autofree char *own = fb_host_item_name(g_array_index(items, FbItemId, i));
    if (g_str_equal(own, name))
      return g_array_index(items, FbItemId, i);
  }
  return FB_NO_ID;
}

static bool find_depth(GKeyFile *file, FbCall *call, GError **error) {
  g_autofree char *name = g_key_file_get_string(file, group, "depth", NULL);
  const bool elsewhere = g_key_file_get_boolean(file, group, "depth-in-other-image", NULL);
  g_autoptr(GArray) images = fb_host_images();
  call->depth = FB_NO_ID;
  for (unsigned i = 0; name && call->depth == FB_NO_ID && i < images->len; i++)
    if ((g_array_index(images, FbImageId, i) != call->image) == elsewhere)
      call->depth = drawable_named(g_array_index(images, FbImageId, i), name);
  return !name || call->depth != FB_NO_ID ||
         fb_fail(error, FB_ERROR_INPUT,
                 _("The frost's map, “%s”, has been renamed or deleted, or its image is not open."),
                 name);
}

bool fb_recipe_load(FbItemId frost, FbCall *call, GError **error) {
  g_autofree char *text = fb_host_item_tag(frost, recipe_tag);
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_autoptr(GError) cause = NULL;
  FbSettings settings = fb_settings_defaults(fb_filter_with_key("source"));
  if (!load_settings(file, text ? text : "", &settings, &cause))
    return fb_fail(error, FB_ERROR_INPUT, _("The frost's settings cannot be read. %s"),
                   cause->message);
  call->settings = settings;
  return find_depth(file, call, error);
}
