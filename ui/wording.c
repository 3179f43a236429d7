// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/wording.h"

// A message whose advice has no control to follow it with. It has at most one %s, which the second
// wording may repeat.
typedef struct {
  const char *for_scripts, *for_dialog;
} Rewording;

#define NEEDS_DOWNLOAD \
  N_("Estimating depth needs a download. Choose “From the photo” in the Depth list to get it.")

// clang-format off
static const Rewording rewordings[] = {
  {N_("“vary=depth” needs depth. Give a depth layer or “depth-file”, or set “depth-source” to photo."),
   N_("Blurring by depth needs the photo's depth. Choose where it comes from in the Depth list.")},
  {N_("“%s” needs depth. Give a depth layer or “depth-file”, or set “depth-source” to photo."),
   N_("“%s” needs depth. Choose where it comes from in the Depth list.")},
  {N_("“vary=map” needs a map. Give it as the depth layer or as “depth-file”."),
   N_("Blurring by a map needs a map. Choose a layer or a file in the Map list.")},
  {N_("The depth map in the photo's file no longer lines up with the layer, which may have been "
      "cropped. Set “depth-source” to photo or estimate."),
   N_("The depth map in the photo's file no longer lines up with the layer, which may have been "
      "cropped. Choose “An estimate” in the Depth list.")},
  {N_("It is not known which photo's file this picture came from. Give that file as “depth-file”, "
      "or set “depth-source” to photo or estimate."),
   N_("It is not known which photo's file this picture came from. Open that file with the button "
      "beside the Depth list, or choose “From the photo” there.")},
  {N_("%s holds no depth map. Set “depth-source” to photo or estimate."),
   N_("%s holds no depth map. Choose “From the photo” in the Depth list to have it estimated.")},
  {N_("This map lost most of its depth when it was opened as a layer, which has the precision of "
      "its image. Choose its file as the “depth-file” instead."),
   N_("This map lost most of its depth when it was opened as a layer, which has the precision of "
      "its image. Open its file instead.")},
  {N_("The depth map does not show which end is near. Set “depth-type” to inverse if white is near, "
      "or to linear if white is far."),
   N_("The depth map does not show which end is near. If the Depth view shows near things dark, "
      "click “Swap near and far”.")},
  {N_("There is no depth model “%s”. Correct depth-model or FROSTBLOOM_DEPTH_MODEL, or leave them "
      "out to use the installed model."),
   N_("There is no depth model “%s”. Correct FROSTBLOOM_DEPTH_MODEL, or unset it to use the "
      "installed model.")},
  {N_("The depth model is not installed. To download it, run: %s"), NEEDS_DOWNLOAD},
  {N_("ONNX Runtime, which runs the depth model, is not installed. To download it, run: %s "
      "--only=runtime"), NEEDS_DOWNLOAD},
  {N_("“export” needs an animation. Set “frames” to 2 or more, and leave “output” out."),
   N_("Only an animation can be exported. Set “frames” to 2 or more, and “output” to a layer.")},
};
// clang-format on

// NULL if the message is not this one.
static char *try_rewording(const Rewording *rewording, const char *message) {
  g_auto(GStrv) ends = g_strsplit(_(rewording->for_scripts), "%s", 2);
  const char *tail = ends[1] ? ends[1] : "";
  if (!g_str_has_prefix(message, ends[0]) || !g_str_has_suffix(message + strlen(ends[0]), tail))
    return NULL;
  g_autofree char *argument =
      g_strndup(message + strlen(ends[0]), strlen(message) - strlen(ends[0]) - strlen(tail));
  GString *text = g_string_new(_(rewording->for_dialog));
  g_string_replace(text, "%s", argument, 1);
  return g_string_free(text, FALSE);
}

typedef struct {
  const FbDocument *document;
  const FbFilter *filter;
  const FbKey *last; // the key that the message has named most recently, or NULL
} Reading;

static bool names_a_layer(const FbDocument *document, const char *word) {
  for (unsigned i = 0; i < document->layers->len; i++)
    if (g_str_equal(((const FbLayer *)document->layers->pdata[i])->name, word))
      return true;
  return false;
}

// NULL if the key has no such choice. The key may be NULL.
static const char *choice_label(const FbKey *key, const char *name) {
  for (const FbChoice *choice = key ? key->choices : NULL; choice && choice->name; choice++)
    if (g_str_equal(choice->name, name))
      return _(choice->label);
  return NULL;
}

// A message that both filters share may name a key that only the other has.
static const FbKey *find_key(const FbFilter *filter, const char *name) {
  const FbKey *key = fb_filter_find_key(filter, name);
  for (const FbFilter *const *other = fb_filters; !key && *other; other++)
    key = fb_filter_find_key(*other, name);
  return key;
}

// The match is “key”, “key=value”, or a “choice” of the key that was named before it.
static gboolean put_label(const GMatchInfo *match, GString *text, void *data) {
  Reading *reading = data;
  g_autofree char *quoted = g_match_info_fetch(match, 0);
  g_autofree char *whole = g_match_info_fetch_named(match, "whole");
  g_auto(GStrv) halves = g_strsplit(whole, "=", 2);
  const FbKey *key = find_key(reading->filter, halves[0]);
  const char *choice = choice_label(halves[1] ? key : reading->last, halves[halves[1] != NULL]);
  if (names_a_layer(reading->document, whole) || (!key && !choice))
    g_string_append(text, quoted);
  else if (key && halves[1])
    // Translators: a control and its value, as in “Frost: This layer”.
    g_string_append_printf(text, _("“%s: %s”"), _(key->label), choice ? choice : halves[1]);
  else
    g_string_append_printf(text, "“%s”", choice ? choice : _(key->label));
  reading->last = key && !choice ? key : reading->last;
  return FALSE;
}

char *fb_reword(const FbDocument *document, const FbFilter *filter, const char *message) {
  if (!message)
    return NULL;
  g_autofree char *valid = g_utf8_make_valid(message, -1);
  g_autofree char *reworded = NULL;
  for (size_t i = 0; !reworded && i < G_N_ELEMENTS(rewordings); i++)
    reworded = try_rewording(&rewordings[i], valid);
  g_autoptr(GRegex) quoted = g_regex_new("“(?<whole>[a-z][a-z-]*(=[^”]+)?)”", 0, 0, NULL);
  return g_regex_replace_eval(quoted, reworded ? reworded : valid, -1, 0, 0, put_label,
                              &(Reading){document, filter}, NULL);
}
