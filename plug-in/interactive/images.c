// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/interactive/images.h"

#include "core/frost/shape.h"
#include "plug-in/apply/output.h"
#include "plug-in/apply/pane/backdrop.h"
#include "plug-in/interactive/listing.h"
#include "plug-in/interactive/script.h"
#include "ui/pairing.h"

G_STATIC_ASSERT((int)FB_NO_LAYER == (int)FB_NO_ID);

static FbCall call_for(const FbImages *self, const FbOrder *order, GCancellable *cancellable) {
  return (FbCall){self->image,
                  order->target,
                  order->depth,
                  order->settings,
                  .interactive = true,
                  .hide = MAX(fb_pair_layer_to_hide(&self->document, order), 0),
                  .cancellable = cancellable};
}

static void forget_pixels(FbImages *self) {
  fb_inputs_clear(&self->pixels.inputs);
  g_clear_pointer(&self->pixels.card.face, fb_picture_unref);
  g_clear_pointer(&self->pixels.card.foreground, fb_picture_unref);
  g_clear_pointer(&self->checked, g_free);
  g_clear_error(&self->problem);
}

static bool read_card(const FbCard *card, const FbCall *call, FbCardPixels *pixels,
                      GError **error) {
  if (card->layer.id == FB_NO_ID)
    return true;
  pixels->face = fb_card_face_read(card, call, error);
  if (!pixels->face)
    return false;
  pixels->opacity = card->info.opacity;
  pixels->cover = fb_highest_alpha(pixels->face) * card->info.opacity / 100;
  return fb_foreground_read(card, call, &pixels->foreground, error);
}

static bool holds(const FbImages *self, const FbSources *sources) {
  return self->pixels.inputs.picture && sources->layer.id == self->sources.layer.id &&
         sources->card.layer.id == self->sources.card.layer.id &&
         sources->depth.id == self->sources.depth.id && sources->noise.id == self->sources.noise.id;
}

static bool load(FbImages *self, const FbCall *call, GError **error) {
  FbSources sources;
  if (!fb_sources_open(&sources, call, error))
    return false;
  if (holds(self, &sources))
    return true;
  forget_pixels(self);
  self->sources = sources;
  self->target = call->drawable;
  if (fb_sources_read_all(&sources, call, &self->pixels.inputs, error) &&
      read_card(&sources.card, call, &self->pixels.card, error))
    return true;
  forget_pixels(self);
  return false;
}

// If the rest cannot be read, the layer alone is still worth showing.
static GError *load_and_check(FbImages *self, const FbCall *call) {
  GError *problem = NULL;
  if (load(self, call, &problem)) {
    fb_output_check(&call->settings, &self->sources.layer, &problem);
  } else {
    FbCall plain = *call;
    plain.depth = FB_NO_ID;
    plain.settings = fb_settings_defaults(call->settings.filter);
    load(self, &plain, NULL);
  }
  return problem;
}

// All of an order that GIMP has a say in.
static char *spell_out(const FbOrder *order) {
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%d %d", order->target, fb_order_depth_drawable(order));
  FB_FOR_EACH_KEY (key, order->settings.filter) {
    g_autofree char *value = key->scope == FB_SCOPE_HOST && key->kind != FB_KEY_NUMBER
                                 ? fb_key_format(key, &order->settings)
                                 : g_strdup("");
    g_string_append_printf(text, " %s", value);
  }
  return g_string_free(text, FALSE);
}

static bool read_pixels(FbDocument *document, const FbOrder *order, FbPixels *pixels,
                        GCancellable *cancellable, GError **error) {
  FbImages *self = (FbImages *)document;
  g_autofree char *wanted = spell_out(order);
  if (g_strcmp0(wanted, self->checked) != 0) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    const FbCall call = call_for(self, order, cancellable);
    GError *problem = load_and_check(self, &call);
    g_clear_error(&self->problem);
    g_free(self->checked);
    self->problem = problem;
    self->checked = g_steal_pointer(&wanted);
  }
  *pixels = self->target == order->target ? self->pixels : (FbPixels){0};
  if (self->problem)
    g_propagate_error(error, g_error_copy(self->problem));
  return !self->problem;
}

static GdkPixbuf *thumbnail(FbDocument *document, int layer, int size) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&((FbImages *)document)->mutex);
  FbItemInfo info;
  return fb_host_item_info(layer, &info) ? fb_host_thumbnail(layer, size) : NULL;
}

static char *script(FbDocument *document, const FbOrder *order, FbRuler ruler) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&((FbImages *)document)->mutex);
  return fb_script_for(document, order, ruler);
}

// The pixels are read afresh, because the user may have painted since the preview read them.
static bool apply(FbDocument *document, const FbOrder *order, const FbProgress *progress,
                  GError **error) {
  FbImages *self = (FbImages *)document;
  FbCall call = call_for(self, order, progress->cancellable);
  call.progress = progress->report;
  call.progress_data = progress->data;
  forget_pixels(self);
  self->result = fb_call_apply(&call, error);
  return self->result != FB_NO_ID;
}

bool fb_images_open(FbImages *self, const FbCall *call, GError **error) {
  *self = (FbImages){{.read = read_pixels, thumbnail, script, apply}, call->image, FB_NO_ID};
  g_mutex_init(&self->mutex);
  const FbCall plain = {call->image, call->drawable, call->depth,
                        fb_settings_defaults(call->settings.filter)};
  FbSources sources;
  if (!fb_sources_open(&sources, &plain, error))
    return false;
  g_autofree char *file = fb_host_image_file(call->image);
  self->document.folder = file ? g_path_get_dirname(file) : NULL;
  self->document.layers = fb_list_layers(call->image, call->drawable);
  return true;
}

void fb_images_clear(FbImages *self) {
  forget_pixels(self);
  g_clear_pointer(&self->document.layers, g_ptr_array_unref);
  g_free(self->document.folder);
  g_mutex_clear(&self->mutex);
}
