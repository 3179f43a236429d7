// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/apply/pane/pane.h"

#include "plug-in/apply/pane/recipe.h"
#include "plug-in/apply/stream.h"

bool fb_pane_area(const FbCard *card, const FbPicture *shape, const FbCall *call, FbRect *area,
                  GError **error) {
  const FbRect canvas = fb_rect_of_size(shape->size);
  const FbRect selected = call->update ? canvas : fb_host_selection_bounds(call->image);
  *area = fb_rect_intersect(selected, fb_frost_bounds(&call->settings, shape->size, shape->area));
  if (!fb_rect_is_empty(fb_rect_intersect(selected, shape->area)))
    return true;
  g_autofree char *name = fb_host_item_name(card->layer.id);
  return fb_fail(error, FB_ERROR_INPUT, _("The selection leaves out all of “%s”."), name);
}

static void commit(const FbCard *card, const FbDestination *to, const FbCall *call) {
  const FbImageId image = card->layer.info.image;
  const double opacity = call->settings.card_opacity;
  fb_host_item_set_visible(to->item, true);
  fb_host_undo_begin(image);
  fb_pair_renew(image, &(FbPair){card->layer.id, card->frost, to->item});
  fb_host_layer_activate(image, card->layer.id);
  if (to->shadow)
    fb_host_merge_shadow(to->item, (FbRect){0, 0, to->area.width, to->area.height});
  if (opacity < card->info.opacity)
    fb_host_layer_set_opacity(card->layer.id, opacity);
  if (call->hide > 0)
    fb_host_item_set_visible(call->hide, false);
  fb_host_undo_end(image);
}

FbItemId fb_pane_write(const FbJob *job, const FbCard *card, const FbCall *call, GError **error) {
  const FbImageId image = card->layer.info.image;
  FbRect area;
  if (!fb_pane_area(card, job->inputs->shape, call, &area, error))
    return FB_NO_ID;
  g_autofree char *card_name = fb_host_item_name(card->layer.id);
  // Translators: the name of a new layer; %s is the name of the layer above it.
  g_autofree char *name = g_strdup_printf(_("Frost under %s"), card_name);
  const FbDestination to = {
      .item = fb_host_layer_new(image, name, area, true),
      .shadow = !call->update && fb_host_selection_mask(image) != FB_NO_ID,
      .format = job->inputs->picture->format,
      .area = area,
      .dx = -area.x,
      .dy = -area.y,
      .progress_to = 1,
  };
  if (!fb_stream(job, &to, call, error)) {
    fb_host_item_delete(to.item);
    return FB_NO_ID;
  }
  fb_recipe_store(to.item, call);
  if (card->frost != FB_NO_ID)
    fb_host_layer_take_after(to.item, card->frost);
  if (!call->update)
    commit(card, &to, call);
  return to.item;
}
