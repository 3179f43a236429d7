// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/apply/output.h"

#include "plug-in/apply/animation.h"
#include "plug-in/apply/stream.h"

FbRect fb_output_area(const FbSettings *settings, const FbDrawable *layer) {
  const FbRect whole = fb_rect_of_size(layer->size), bounds = layer->info.bounds;
  if (fb_settings_animate(settings) || settings->output == FB_OUTPUT_DEPTH ||
      fb_frosts_below(settings))
    return whole;
  if (settings->output < FB_OUTPUT_MASK)
    return fb_host_selected_area(layer->id);
  const FbSize canvas = fb_host_image_size(layer->info.image);
  return fb_rect_intersect(whole, (FbRect){-bounds.x, -bounds.y, canvas.width, canvas.height});
}

bool fb_output_check(const FbSettings *settings, const FbDrawable *layer, GError **error) {
  const FbItemInfo *info = &layer->info;
  const bool is_layer = info->kind == FB_ITEM_LAYER || info->kind == FB_ITEM_GROUP;
  g_autofree char *name = fb_host_item_name(layer->id);
  if (!is_layer && (fb_settings_animate(settings) || settings->output == FB_OUTPUT_LAYER))
    return fb_fail(error, FB_ERROR_INPUT,
                   _("“%s” is a mask or channel. “output=layer” and “frames” need a layer."), name);
  if (fb_settings_animate(settings) || settings->movie.file)
    return fb_animation_check(settings, layer, error);
  if (settings->output != FB_OUTPUT_REPLACE || fb_frosts_below(settings))
    return true;
  if (info->kind == FB_ITEM_GROUP)
    return fb_fail(error, FB_ERROR_INPUT,
                   _("“%s” is a layer group, which has no pixels of its own. Choose a layer in it, "
                     "or set “output” to a new layer."),
                   name);
  if (info->pixels_locked)
    return fb_fail(error, FB_ERROR_INPUT,
                   _("The pixels of “%s” are locked. Unlock them, or set “output” to a new layer."),
                   name);
  return true;
}

static FbItemId make_item(const FbCall *call, const FbDrawable *layer) {
  const char *title = fb_call_title(call);
  switch (call->settings.output) {
  case FB_OUTPUT_REPLACE: return layer->id;
  case FB_OUTPUT_LAYER: return fb_host_layer_copy(layer->id, title);
  case FB_OUTPUT_DEPTH:
    return fb_host_layer_new(layer->info.image, _("Depth"), layer->info.bounds, false);
  default: return fb_host_channel_new(layer->info.image, title);
  }
}

static FbItemId commit(const FbCall *call, const FbDrawable *layer, const FbDestination *to) {
  const FbOutput output = call->settings.output;
  const FbImageId image = layer->info.image;
  const bool beside_a_layer = layer->info.kind <= FB_ITEM_GROUP;
  FbItemId result = to->item;
  fb_host_undo_begin(image);
  if (output == FB_OUTPUT_LAYER || output == FB_OUTPUT_DEPTH)
    fb_host_layer_insert(image, to->item, beside_a_layer ? layer->id : FB_NO_ID);
  else if (output == FB_OUTPUT_MASK)
    fb_host_channel_insert(image, to->item);
  else if (output == FB_OUTPUT_SELECTION)
    result = fb_host_select_channel(image, to->item);
  if (to->shadow && !fb_rect_is_empty(to->area))
    fb_host_merge_shadow(to->item, to->area);
  if (call->hide > 0)
    fb_host_item_set_visible(call->hide, false);
  fb_host_undo_end(image);
  return result;
}

FbItemId fb_output_write(const FbJob *job, const FbDrawable *layer, const FbCall *call,
                         GError **error) {
  const FbOutput output = job->settings->output;
  if (fb_settings_animate(job->settings))
    return fb_animation_write(job, layer, call, error);

  FbDrawable target;
  if (!fb_drawable_open(&target, make_item(call, layer), "output", error))
    return FB_NO_ID;
  const bool colored = output < FB_OUTPUT_MASK;
  const FbDestination to = {
      .item = target.id,
      .shadow = colored,
      .format = colored ? target.format : fb_format_stored(target.format),
      .area = fb_output_area(job->settings, layer),
      .dx = layer->info.bounds.x - target.info.bounds.x,
      .dy = layer->info.bounds.y - target.info.bounds.y,
      .progress_to = 1,
      .source = layer,
  };
  if (fb_stream(job, &to, call, error))
    return commit(call, layer, &to);
  if (target.id != layer->id)
    fb_host_item_delete(target.id);
  return FB_NO_ID;
}
