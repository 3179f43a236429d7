// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/common/gather.h"

static bool open_noise(FbDrawable *noise, const FbCall *call, GError **error) {
  const char *name =
      call->settings.filter == &fb_color_spread ? call->settings.spread.noise_layer : NULL;
  if (!name)
    return true;
  const FbItemId layer = fb_host_layer_named(call->image, name);
  if (layer == FB_NO_ID)
    return fb_fail(error, FB_ERROR_INPUT,
                   _("“noise-layer” is “%s”, but this image has no layer of that name."), name);
  return fb_drawable_open(noise, layer, "noise-layer", error);
}

bool fb_sources_open(FbSources *sources, const FbCall *call, GError **error) {
  const FbSettings *settings = &call->settings;
  sources->depth.id = sources->noise.id = FB_NO_ID;
  if (!fb_drawable_open(&sources->layer, call->drawable, "drawable", error))
    return false;
  if (sources->layer.info.image != call->image || !sources->layer.info.attached)
    return fb_fail(error, FB_ERROR_INPUT, _("“drawable” is not part of “image”."));
  const bool reads_depth =
      call->depth != FB_NO_ID && !settings->depth.file && settings->filter->uses_depth(settings);
  return (!reads_depth || fb_drawable_open(&sources->depth, call->depth, "depth", error)) &&
         open_noise(&sources->noise, call, error);
}

static bool read_whole(const FbDrawable *drawable, const FbCall *call, const FbPicture **picture,
                       GError **error) {
  if (drawable->id == FB_NO_ID)
    return true;
  *picture = fb_drawable_read(drawable, fb_rect_of_size(drawable->size), call->cancellable, error);
  return *picture != NULL;
}

bool fb_sources_read(const FbSources *sources, const FbCall *call, FbRect area, FbInputs *inputs,
                     GError **error) {
  const FbDrawable *layer = &sources->layer;
  const bool has_drawable = sources->depth.id != FB_NO_ID;
  const FbRect needed = fb_render_reads(&call->settings, layer->size,
                                        fb_has_depth(&call->settings, has_drawable), area);
  *inputs = (FbInputs){.lock_alpha = layer->info.alpha_locked};
  if (has_drawable)
    inputs->depth = fb_drawable_as_depth(&sources->depth, layer);
  inputs->picture = fb_drawable_read(layer, needed, call->cancellable, error);
  return inputs->picture && read_whole(&sources->depth, call, &inputs->depth.picture, error) &&
         read_whole(&sources->noise, call, &inputs->noise, error);
}

void fb_inputs_clear(FbInputs *inputs) {
  g_clear_pointer(&inputs->picture, fb_picture_unref);
  g_clear_pointer(&inputs->depth.picture, fb_picture_unref);
  g_clear_pointer(&inputs->noise, fb_picture_unref);
}
