// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/interactive/interactive.h"

#include "plug-in/apply/pane/recipe.h"
#include "plug-in/apply/pane/update.h"
#include "plug-in/interactive/host-dialog.h"
#include "plug-in/interactive/images.h"
#include "plug-in/interactive/recall.h"
#include "ui/dialog.h"
#include "ui/pairing.h"

static FbOrder first_order(FbDocument *document, const FbCall *call, bool filled_in,
                           GError **damage) {
  const bool listed = fb_document_layer(document, call->depth) != NULL;
  FbOrder order = {call->settings, call->drawable, listed ? call->depth : FB_NO_LAYER};
  if (filled_in)
    fb_pair_layers(document, &order);
  else
    fb_recall_order(document, &order, damage);
  return order;
}

static bool show_dialog(FbImages *images, const FbCall *call, bool filled_in, FbDesktop *desktop,
                        GError **error) {
  FbDocument *document = &images->document;
  g_autoptr(GError) damage = NULL;
  const FbOrder order = first_order(document, call, filled_in, &damage);
  // The pixels are read and the depth is prepared while GTK starts.
  g_autoptr(FbRenderer) renderer = fb_renderer_new(document, &desktop->monitor);
  fb_renderer_request(renderer, &(FbRequest){order, .size = {1, 1}});
  if (!fb_desktop_open(desktop, error))
    return false;
  g_autoptr(FbModel) model = fb_model_new(document, renderer, &order);
  // A lens can do nothing without depth, so it offers the download even to one who has declined it.
  if (document->as_lens && !fb_order_has_depth(&order) && fb_pair_is_photo(document, &order))
    fb_model_set_photo_depth(model, FB_DEPTH_FROM_PHOTO);
  fb_model_notify(model, damage ? damage->message : NULL);
  const bool accepted = fb_dialog_run(fb_dialog_new(model, desktop));
  // An export applies an order too, and leaves the dialog open.
  g_autoptr(GError) failure = NULL;
  if (images->has_applied &&
      !fb_remember_order(document, &images->applied, model->ruler, &failure) && !damage)
    g_log(NULL, G_LOG_LEVEL_MESSAGE, "%s", failure->message); // GIMP shows those of no domain
  if (!accepted)
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _("The dialog was closed."));
  return accepted;
}

// The card and the frost that the active drawable is part of, if the call is one to edit those.
static FbPair pair_to_edit(const FbCall *call, bool as_lens) {
  const bool edits =
      fb_document_frosts_cards(&(FbDocument){.as_lens = as_lens}, call->settings.filter);
  return fb_pair_of(edits ? call->drawable : FB_NO_ID);
}

FbItemId fb_run_dialog(const FbCall *call, bool as_lens, bool filled_in, GError **error) {
  g_auto(FbImages) images = {0};
  g_auto(FbDesktop) desktop = {0};
  FbCall aimed = *call;
  const FbPair pair = pair_to_edit(call, as_lens);
  if (pair.card != FB_NO_ID && (!filled_in || fb_frosts_below(&call->settings)))
    aimed.drawable = pair.card;
  if (!fb_images_open(&images, &aimed, as_lens, error))
    return FB_NO_ID;
  fb_host_desktop(&desktop);
  images.previewed = true;
  return show_dialog(&images, &aimed, filled_in, &desktop, error) ? images.result : FB_NO_ID;
}

// The Move tool drags a card without making it active, so Repeat cannot know which one has moved,
// and updates them all. It does so on a card that has its frost, and on what is no card at all.
FbItemId fb_run_last_values(const FbCall *call, bool as_lens, GError **error) {
  const FbPair pair = pair_to_edit(call, as_lens);
  if (pair.frost != FB_NO_ID && fb_recipe_exists(pair.frost))
    return fb_frosts_update(call->image, true, error) ? fb_pair_of(pair.card).frost : FB_NO_ID;
  g_auto(FbImages) images = {0};
  FbCall aimed = *call;
  aimed.drawable = pair.card != FB_NO_ID ? pair.card : call->drawable;
  if (!fb_images_open(&images, &aimed, as_lens, error))
    return FB_NO_ID;
  FbDocument *document = &images.document;
  FbOrder order = {call->settings, aimed.drawable, FB_NO_LAYER};
  if (!fb_recall_to_repeat(document, &order, error))
    return FB_NO_ID;
  if (fb_frosts_below(&order.settings) && !fb_pair_could_be_card(document, order.target))
    return fb_frosts_update(call->image, true, error) ? call->drawable : FB_NO_ID;
  document->apply(document, &order, &(FbProgress){0}, error);
  return images.result;
}
