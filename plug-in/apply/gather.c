// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/apply/gather.h"

#include "plug-in/apply/pane/backdrop.h"
#include "plug-in/apply/pane/pane.h"
#include "plug-in/apply/pane/shape.h"

static bool open_noise(FbDrawable *noise, const FbCall *call, GError **error) {
  FB_FOR_EACH_KEY (key, call->settings.filter) {
    const char *name = key->kind == FB_KEY_LAYER ? fb_settings_layer_name(&call->settings) : NULL;
    if (!name)
      continue;
    const FbItemId layer = fb_host_layer_named(call->image, name);
    if (layer == FB_NO_ID)
      return fb_fail(error, FB_ERROR_INPUT,
                     _("“%s” is “%s”, but this image has no layer of that name."), key->name, name);
    return fb_drawable_open(noise, layer, key->name, error);
  }
  return true;
}

static bool open_card(FbSources *sources, GError **error) {
  if (!fb_card_open(&sources->card, &sources->layer, error))
    return false;
  FbDrawable *canvas = &sources->layer;
  *canvas = sources->card.layer;
  canvas->size = fb_host_image_size(canvas->info.image);
  canvas->info.bounds = fb_rect_of_size(canvas->size);
  canvas->info.alpha_locked = false;
  return true;
}

bool fb_sources_open(FbSources *sources, const FbCall *call, GError **error) {
  const FbSettings *settings = &call->settings;
  sources->depth.id = sources->noise.id = sources->card.layer.id = FB_NO_ID;
  if (!fb_drawable_open(&sources->layer, call->drawable, "drawable", error))
    return false;
  if (sources->layer.info.image != call->image || !sources->layer.info.attached)
    return fb_fail(error, FB_ERROR_INPUT, _("“drawable” is not part of “image”."));
  if (fb_frosts_below(settings) && !open_card(sources, error))
    return false;
  return (!fb_call_reads_depth_drawable(call) ||
          fb_drawable_open(&sources->depth, call->depth, "depth", error)) &&
         open_noise(&sources->noise, call, error);
}

static bool read_whole(const FbDrawable *drawable, const FbCall *call, const FbPicture **picture,
                       GError **error) {
  if (drawable->id == FB_NO_ID)
    return true;
  *picture = fb_drawable_read(drawable, fb_rect_of_size(drawable->size), call->cancellable, error);
  return *picture != NULL;
}

// The selection within `area` of the layer. None is no error.
static bool read_selection(const FbDrawable *layer, FbRect area, const FbCall *call,
                           const FbPicture **result, GError **error) {
  const FbItemId id = call->update ? FB_NO_ID : fb_host_selection_mask(call->image);
  if (id == FB_NO_ID || id == layer->id)
    return true;
  FbDrawable selection;
  if (!fb_drawable_open(&selection, id, "selection", error))
    return false;
  const FbRect bounds = layer->info.bounds;
  const FbRect on_canvas = {area.x + bounds.x, area.y + bounds.y, area.width, area.height};
  FbPicture *picture = fb_drawable_read(&selection, on_canvas, call->cancellable, error);
  if (picture) {
    picture->size = layer->size;
    picture->area = area;
  }
  *result = picture;
  return picture != NULL;
}

// All but the selection. The shape has been read.
static bool read_pictures(const FbSources *sources, const FbCall *call, FbRect area, bool later,
                          FbInputs *inputs, GError **error) {
  const FbDrawable *layer = &sources->layer;
  g_autofree char *file = fb_host_image_file(layer->info.image);
  inputs->photo_file = g_intern_string(file);
  inputs->lock_alpha = layer->info.alpha_locked;
  inputs->coverage = layer->info.kind >= FB_ITEM_MASK;
  if (sources->depth.id != FB_NO_ID)
    inputs->depth = fb_drawable_as_depth(&sources->depth, layer);
  if (inputs->shape)
    inputs->picture = fb_backdrop_read(&sources->card, area, call, error);
  else
    inputs->picture = later ? fb_drawable_read_later(layer, area, error)
                            : fb_drawable_read(layer, area, call->cancellable, error);
  return inputs->picture && read_whole(&sources->depth, call, &inputs->depth.picture, error) &&
         read_whole(&sources->noise, call, &inputs->noise, error);
}

// Under `source=below`, `area` becomes the part of the canvas that the frost covers.
static bool read_shape(const FbSources *sources, const FbCall *call, FbRect *area, FbInputs *inputs,
                       GError **error) {
  *inputs = (FbInputs){0};
  if (sources->card.layer.id == FB_NO_ID)
    return true;
  inputs->shape = fb_shape_read(&sources->card, call->cancellable, error);
  return inputs->shape && fb_pane_area(&sources->card, inputs->shape, call, area, error);
}

bool fb_sources_read(const FbSources *sources, const FbCall *call, FbRect area, FbInputs *inputs,
                     GError **error) {
  const FbSettings *settings = &call->settings;
  if (!read_shape(sources, call, &area, inputs, error))
    return false;
  const FbRect needed = fb_render_reads(
      settings, sources->layer.size, fb_has_depth(settings, sources->depth.id != FB_NO_ID), area);
  return read_pictures(sources, call, needed, true, inputs, error) &&
         (!fb_reads_selection(settings) ||
          read_selection(&sources->layer, inputs->shape ? needed : area, call, &inputs->selection,
                         error));
}

bool fb_sources_read_all(const FbSources *sources, const FbCall *call, FbInputs *inputs,
                         GError **error) {
  const FbRect whole = fb_rect_of_size(sources->layer.size);
  return read_shape(sources, call, &(FbRect){0}, inputs, error) &&
         read_pictures(sources, call, whole, false, inputs, error) &&
         read_selection(&sources->layer, whole, call, &inputs->selection, error);
}

void fb_inputs_clear(FbInputs *inputs) {
  g_clear_pointer(&inputs->picture, fb_picture_unref);
  g_clear_pointer(&inputs->depth.picture, fb_picture_unref);
  g_clear_pointer(&inputs->noise, fb_picture_unref);
  g_clear_pointer(&inputs->selection, fb_picture_unref);
  g_clear_pointer(&inputs->shape, fb_picture_unref);
}
