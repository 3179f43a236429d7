// SPDX-License-Identifier: GPL-3.0-or-later
// The new frosts are made from the bottom up, each seeing those below it, as layers that are in no
// stack. The image changes only when the last is finished, so a failure or GIMP's Cancel button
// leaves it as it was.
#include "plug-in/apply/pane/update.h"

#include "plug-in/apply/pane/card.h"
#include "plug-in/apply/pane/recipe.h"

const char fb_update_label[] = N_("Update Fr_osts");
const char fb_update_blurb[] =
    N_("Makes the frost under each card again, after cards or the picture have changed.");
const char fb_update_help[] =
    N_("Each frost is made with its own settings, from the bottom up, and all in one undo step. If "
       "one cannot be made, the image stays as it was.");

static bool remake(FbImageId image, GArray *pairs, FbPair *pair, GError **error) {
  FbCall call = {image, pair->card, .update = pairs};
  g_autoptr(GError) cause = NULL;
  if (fb_recipe_load(pair->frost, &call, &cause))
    pair->remade = fb_call_apply(&call, &cause);
  // Cancel must not be on offer while the next frost holds a hidden image.
  fb_host_progress_end();
  g_autofree char *name = fb_host_item_name(pair->card);
  return !cause || fb_fail(error, FB_ERROR_INPUT,
                           _("The frost under “%s” cannot be updated, so nothing was changed. %s"),
                           name, cause->message);
}

// Takes those out of `pairs`, and returns the names of their cards.
static char *set_aside_those_without_recipe(GArray *pairs) {
  GString *names = g_string_new(NULL);
  for (unsigned i = pairs->len; i-- > 0;) {
    const FbPair *pair = &g_array_index(pairs, FbPair, i);
    if (fb_recipe_exists(pair->frost))
      continue;
    g_autofree char *name = fb_host_item_name(pair->card);
    g_string_append_printf(names, "%s“%s”", names->len ? ", " : "", name);
    g_array_remove_index(pairs, i);
  }
  return g_string_free(names, FALSE);
}

static void commit_all(FbImageId image, const GArray *pairs) {
  fb_host_undo_begin(image);
  for (unsigned i = 0; i < pairs->len; i++)
    fb_pair_renew(image, &g_array_index(pairs, FbPair, i));
  fb_host_undo_end(image);
}

bool fb_frosts_update(FbImageId image, bool attending, GError **error) {
  g_autoptr(GArray) pairs = fb_pairs_list(image);
  if (pairs->len == 0 && attending)
    return fb_fail(error, FB_ERROR_INPUT,
                   _("This image has no frosted cards yet. Select a shape or text layer, and "
                     "choose Filters > Blur > Frosted Glass."));
  g_autofree char *left_alone = set_aside_those_without_recipe(pairs);
  for (unsigned i = 0; i < pairs->len; i++)
    if (!remake(image, pairs, &g_array_index(pairs, FbPair, i), error)) {
      while (i-- > 0)
        fb_host_item_delete(g_array_index(pairs, FbPair, i).remade);
      return false;
    }
  if (pairs->len > 0)
    commit_all(image, pairs);
  if (*left_alone) // GIMP shows the messages of no domain
    g_log(NULL, G_LOG_LEVEL_MESSAGE,
          _("An earlier Frostbloom did not save the settings of the frost under %s, so that was "
            "left as it is. Select the card and apply Frosted Glass once, and it will be updated "
            "from then on."),
          left_alone);
  return true;
}
