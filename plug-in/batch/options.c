// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/batch/options.h"

#include <string.h>

static bool parse_count(const char *text, unsigned most, unsigned *count) {
  guint64 number = 0;
  const bool parsed = g_ascii_string_to_unsigned(text, 10, 1, most, &number, NULL);
  *count = (unsigned)number;
  return parsed;
}

static bool set_depth_pattern(FbBatchOptions *options, const char *text) {
  options->depth_pattern = *text ? g_intern_string(text) : NULL;
  return !*text || strstr(text, FB_NAME_MARK);
}

static bool set_format(FbBatchOptions *options, const char *text) {
  options->type = fb_file_type_named(text);
  return options->type != FB_FILE_SAME || g_ascii_strcasecmp(text, "same") == 0;
}

static bool set_quality(FbBatchOptions *options, const char *text) {
  return parse_count(text, 100, &options->quality);
}

static bool set_overwrite(FbBatchOptions *options, const char *text) {
  options->overwrite = g_ascii_strcasecmp(text, "true") == 0;
  return options->overwrite || g_ascii_strcasecmp(text, "false") == 0;
}

static bool set_part(FbBatchOptions *options, const char *text) {
  g_auto(GStrv) halves = g_strsplit(text, "/", 2);
  return g_strv_length(halves) == 2 && parse_count(halves[1], G_MAXINT, &options->n_parts) &&
         parse_count(halves[0], options->n_parts, &options->part);
}

static bool set_report(FbBatchOptions *options, const char *text) {
  options->report = *text ? g_intern_string(text) : NULL;
  return true;
}

typedef struct {
  const char *name;
  bool (*set)(FbBatchOptions *options, const char *text);
  const char *allowed;
} Option;

static const Option known_options[] = {
    {"depth-pattern", set_depth_pattern, N_("a path with {name} in it, such as {name}_depth.png")},
    {"format", set_format, N_("same, png, jpeg, tiff, webp or exr")},
    {"quality", set_quality, N_("a whole number from 1 to 100")},
    {"overwrite", set_overwrite, N_("true or false")},
    {"part", set_part, N_("a part and the number of parts, such as 2/8")},
    {"report", set_report},
};

static const Option *option_in(const char *word) {
  for (size_t i = 0; i < G_N_ELEMENTS(known_options); i++) {
    const size_t length = strlen(known_options[i].name);
    if (g_ascii_strncasecmp(word, known_options[i].name, length) == 0 && word[length] == '=')
      return &known_options[i];
  }
  return NULL;
}

// Reads on after a mistake, for the sake of `report`.
static bool take_options(FbBatchOptions *options, char **words, GString *rest, GError **error) {
  bool understood = true;
  for (char **word = words; *word; word++) {
    const Option *option = option_in(*word);
    const char *value = option ? *word + strlen(option->name) + 1 : NULL;
    if (!option) {
      g_autofree char *quoted = g_shell_quote(*word);
      g_string_append_printf(rest, " %s", quoted);
    } else if (!option->set(options, value) && understood) {
      understood = fb_fail(error, FB_ERROR_SETTING, _("“%s” cannot be “%s”. It must be %s."),
                           option->name, value, _(option->allowed));
    }
  }
  return understood;
}

static bool choose_filter(FbBatchOptions *options, const char *name, GError **error) {
  for (const FbFilter *const *filter = fb_filters; *filter; filter++)
    if (g_ascii_strcasecmp(name, (*filter)->name) == 0) {
      options->settings = fb_settings_defaults(*filter);
      return true;
    }
  return fb_fail(error, FB_ERROR_SETTING, _("“%s” cannot be “%s”. It must be %s."), "filter", name,
                 _("frosted-glass or color-spread"));
}

static bool refuse_host_keys(const FbSettings *settings, GError **error) {
  FB_FOR_EACH_KEY (key, settings->filter) {
    g_autofree char *value = fb_key_format(key, settings);
    if (key->scope == FB_SCOPE_HOST && !g_str_equal(value, key->fallback))
      return fb_fail(error, FB_ERROR_SETTING,
                     _("“%s” needs an open image, and cannot be used on a folder."), key->name);
  }
  return true;
}

static bool check_depth_pattern(const FbBatchOptions *options, GError **error) {
  const FbSettings *settings = &options->settings;
  if (options->depth_pattern && settings->depth.file)
    return fb_fail(error, FB_ERROR_SETTING, _("Give “depth-pattern” or “depth-file”, not both."));
  // What is wrong at any size is refused before the first file.
  const bool has_depth = fb_has_depth(settings, options->depth_pattern != NULL);
  return fb_settings_check(settings, (FbSize){1, 1}, has_depth, error);
}

bool fb_batch_options_parse(FbBatchOptions *options, const char *filter, const char *words,
                            GError **error) {
  *options = (FbBatchOptions){.quality = 92, .part = 1, .n_parts = 1};
  g_autofree char *spaced = g_strdelimit(g_strdup(words), "\r", ' ');
  g_auto(GStrv) list = NULL;
  // The filter's parser says what is wrong with words that cannot be split.
  const bool split = g_shell_parse_argv(spaced, NULL, &list, NULL);
  g_autoptr(GString) rest = g_string_new(split ? "" : words);
  return (!split || take_options(options, list, rest, error)) &&
         choose_filter(options, filter, error) &&
         fb_settings_parse(&options->settings, rest->str, error) &&
         refuse_host_keys(&options->settings, error) && check_depth_pattern(options, error);
}
