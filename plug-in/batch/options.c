// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/batch/options.h"

#include "core/render.h"
#include "plug-in/batch/paths.h"

#include <string.h>

const FbBatchArgumentInfo fb_batch_arguments[] = {
    {"filter", N_("frosted-glass, depth-of-field or color-spread")},
    {"input", N_("A folder, or a pattern such as photos/*.jpg")},
    {"output", N_("The folder for the results, which is made if need be")},
    {"settings", N_("key=value words; the help lists them")},
};

const char fb_batch_blurb[] =
    N_("Runs Frosted Glass, Depth of Field or Color Spread over many files.");

#define FIELD(member) offsetof(FbBatchOptions, member)

// In the order of FbFileType.
static const FbChoice formats[] = {
    {"same"}, {"png"}, {"jpeg", .alias = "jpg"}, {"tiff", .alias = "tif"}, {"webp"}, {"exr"}, {0}};

// clang-format off
static const FbKey batch_keys[] = {
  {"depth-pattern", NULL, N_("Each picture's depth file, such as {name}_depth.png."),
   FB_KEY_FILE, FIELD(depth_pattern), ""},
  {"format", NULL, N_("The type of the results."),
   FB_KEY_CHOICE, FIELD(type), "same", .choices = formats},
  {"quality", NULL, N_("For JPEG and WebP. Automatic is 92, or the picture's own if that is higher."),
   FB_KEY_NUMBER, FIELD(quality), "auto", {1, 100}},
  {"overwrite", NULL, N_("Replaces results that exist, even where that is the picture itself."),
   FB_KEY_BOOLEAN, FIELD(overwrite), "false"},
  {"jobs", NULL, N_("How many pictures to work on at once."),
   FB_KEY_WHOLE, FIELD(jobs), "1", {1, 256}},
  {"part", NULL, N_("Shares a run among machines: 2/8 takes the second of every eight pictures."),
   FB_KEY_FRACTION, FIELD(part), "1/1"},
  {"report", NULL, N_("A file to add a line to for each picture."),
   FB_KEY_FILE, FIELD(report), ""},
  {0},
};
// clang-format on

char *fb_batch_help(void) {
  GString *help = g_string_new(_("The settings are key=value words: the filter's own, and these."));
  for (const FbKey *key = batch_keys; key->name; key++) {
    g_autofree char *line = fb_key_help(key);
    g_string_append_printf(help, "\n  %s", line);
  }
  return g_string_free(help, FALSE);
}

// Reads on after a mistake, for the sake of `report`.
static bool parse_own_keys(FbBatchOptions *options, const char *text, GError **error) {
  for (const FbKey *key = batch_keys; key->name; key++)
    fb_key_parse(key, options, key->fallback, FB_PIXELS, NULL);
  g_autoptr(GPtrArray) words = fb_words_split(text, error);
  bool understood = words != NULL;
  for (unsigned i = 0; words && i < words->len; i++) {
    const FbWord *word = words->pdata[i];
    const FbKey *key = fb_keys_find(batch_keys, word->name);
    if (key && !fb_key_parse(key, options, word->value, FB_PIXELS, understood ? error : NULL))
      understood = false;
  }
  return understood;
}

static bool choose_filter(FbBatchOptions *options, const char *name, GError **error) {
  if (g_ascii_strcasecmp(name, FB_LENS_NAME) == 0) {
    options->settings = fb_settings_defaults(fb_lens_filter);
    return fb_settings_parse(&options->settings, "preset=" FB_LENS_PRESET " " FB_LENS_SCRIPTED,
                             error);
  }
  for (const FbFilter *const *filter = fb_filters; *filter; filter++)
    if (g_ascii_strcasecmp(name, (*filter)->name) == 0) {
      options->settings = fb_settings_defaults(*filter);
      return true;
    }
  return fb_fail(error, FB_ERROR_SETTING, _("“%s” cannot be “%s”. It must be %s."), "filter", name,
                 _("frosted-glass, depth-of-field or color-spread"));
}

// What is wrong for any picture is refused before the first.
static bool check(const FbBatchOptions *options, GError **error) {
  const FbSettings *settings = &options->settings;
  const char *pattern = options->depth_pattern;
  FB_FOR_EACH_KEY (key, settings->filter) {
    g_autofree char *value = fb_key_format(key, settings);
    if (key->scope == FB_SCOPE_HOST && !g_str_equal(value, key->fallback))
      return fb_fail(error, FB_ERROR_SETTING,
                     _("“%s” needs an open image, and cannot be used on a folder."), key->name);
  }
  if (pattern && !strstr(pattern, FB_NAME_MARK))
    return fb_fail(error, FB_ERROR_SETTING, _("“%s” cannot be “%s”. It must be %s."),
                   "depth-pattern", pattern,
                   _("a path with {name} in it, such as {name}_depth.png"));
  if (pattern && settings->depth.file)
    return fb_fail(error, FB_ERROR_SETTING, _("Give “depth-pattern” or “depth-file”, not both."));
  if (!fb_settings_check(settings, (FbSize){1, 1}, fb_has_depth(settings, pattern != NULL), error))
    return false;
  const bool estimates = settings->depth.origin == FB_DEPTH_ESTIMATE && !pattern &&
                         !settings->depth.file && fb_has_depth(settings, false);
  g_autofree char *model = estimates ? fb_model_locate(settings->depth.model, error) : NULL;
  return !estimates || model;
}

bool fb_batch_options_parse(FbBatchOptions *options, const char *filter, const char *words,
                            GError **error) {
  *options = (FbBatchOptions){0};
  return parse_own_keys(options, words, error) && choose_filter(options, filter, error) &&
         fb_settings_parse_beside(&options->settings, words, batch_keys, error) &&
         check(options, error);
}
