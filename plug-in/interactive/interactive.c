// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/interactive/interactive.h"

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
  if (!fb_dialog_run(fb_dialog_new(model, desktop))) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _("The dialog was closed."));
    return false;
  }
  g_autoptr(GError) failure = NULL;
  if (!fb_remember_order(document, &images->applied, model->ruler, &failure) && !damage)
    g_log(NULL, G_LOG_LEVEL_MESSAGE, "%s", failure->message); // GIMP shows those of no domain
  return true;
}

FbItemId fb_run_dialog(const FbCall *call, bool as_lens, bool filled_in, GError **error) {
  g_auto(FbImages) images = {0};
  g_auto(FbDesktop) desktop = {0};
  if (!fb_images_open(&images, call, error))
    return FB_NO_ID;
  fb_host_desktop(&desktop);
  images.previewed = true;
  images.document.as_lens = as_lens;
  return show_dialog(&images, call, filled_in, &desktop, error) ? images.result : FB_NO_ID;
}

// Repeating after a card has moved must keep the opacity that the user has given it since.
static void spare_frosted_card(FbImageId image, FbOrder *order) {
  FbSources sources;
  if (fb_frosts_below(&order->settings) &&
      fb_sources_open(&sources, &(FbCall){image, order->target, FB_NO_ID, order->settings}, NULL) &&
      sources.card.frost != FB_NO_ID)
    fb_settings_reset(&order->settings, fb_filter_find_key(order->settings.filter, "card-opacity"));
}

FbItemId fb_run_last_values(const FbCall *call, bool as_lens, GError **error) {
  g_auto(FbImages) images = {0};
  if (!fb_images_open(&images, call, error))
    return FB_NO_ID;
  FbDocument *document = &images.document;
  document->as_lens = as_lens;
  FbOrder order = {call->settings, call->drawable, FB_NO_LAYER};
  if (!fb_recall_to_repeat(document, &order, error))
    return FB_NO_ID;
  spare_frosted_card(call->image, &order);
  document->apply(document, &order, &(FbProgress){0}, error);
  return images.result;
}
