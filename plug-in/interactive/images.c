// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/interactive/images.h"

#include "core/io/io.h"
#include "core/render.h"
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
                  .previewed = self->previewed,
                  .hide = MAX(fb_pair_layer_to_hide(&self->document, order), 0),
                  .cancellable = cancellable,
                  .title = self->title};
}

static void forget_pixels(FbImages *self) {
  fb_inputs_clear(&self->pixels.inputs);
  g_clear_pointer(&self->pixels.card.face, fb_picture_unref);
  g_clear_pointer(&self->pixels.card.foreground, fb_picture_unref);
  g_clear_pointer(&self->checked, g_free);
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

// The dialog has laid itself out for the size that was listed.
static bool check_size(const FbDocument *document, const FbCall *call, FbSize size,
                       GError **error) {
  const FbSize listed = fb_order_size(document, &(FbOrder){call->settings, call->drawable});
  return (size.width == listed.width && size.height == listed.height) ||
         fb_fail(error, FB_ERROR_INPUT,
                 _("The picture has changed size since this dialog was opened. Open it again."));
}

// A deleted layer lives on in the undo history, but is no longer attached.
static bool check_present(const FbDocument *document, int id, GError **error) {
  FbItemInfo info;
  return id == FB_NO_LAYER || (fb_host_item_info(id, &info) && info.attached) ||
         fb_fail(error, FB_ERROR_INPUT, _("“%s” has been deleted, or its image has been closed."),
                 fb_document_layer(document, id)->name);
}

static bool check_layers(const FbDocument *document, const FbCall *call, GError **error) {
  const FbOrder order = {call->settings, call->drawable, call->depth};
  return check_present(document, order.target, error) &&
         check_present(document, fb_order_depth_drawable(&order), error);
}

static bool load(FbImages *self, const FbCall *call, GError **error) {
  FbSources sources;
  if (!check_layers(&self->document, call, error) || !fb_sources_open(&sources, call, error))
    return false;
  const bool held = holds(self, &sources);
  self->sources = sources;
  if (held)
    return true;
  forget_pixels(self);
  self->target = call->drawable;
  if (check_size(&self->document, call, sources.layer.size, error) &&
      fb_sources_read_all(&sources, call, &self->pixels.inputs, error) &&
      read_card(&sources.card, call, &self->pixels.card, error))
    return true;
  forget_pixels(self);
  return false;
}

// If the rest cannot be read, the layer alone is still worth showing.
static bool load_and_check(FbImages *self, const FbCall *call, GError **error) {
  if (load(self, call, error))
    return fb_output_check(&call->settings, &self->sources.layer, error);
  const FbCall plain = {call->image, call->drawable, FB_NO_ID,
                        fb_settings_defaults(call->settings.filter),
                        .cancellable = call->cancellable};
  load(self, &plain, NULL);
  return false;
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

// A refusal is not remembered, because the user may put it right in GIMP.
static bool read_pixels(FbDocument *document, const FbOrder *order, FbPixels *pixels,
                        GCancellable *cancellable, GError **error) {
  FbImages *self = (FbImages *)document;
  g_autofree char *wanted = spell_out(order);
  if (g_strcmp0(wanted, self->checked) != 0) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    const FbCall call = call_for(self, order, cancellable);
    g_clear_pointer(&self->checked, g_free);
    if (load_and_check(self, &call, error))
      self->checked = g_steal_pointer(&wanted);
  }
  *pixels = self->target == order->target ? self->pixels : (FbPixels){0};
  return self->checked != NULL;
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
  self->result = check_layers(document, &call, error) ? fb_call_apply(&call, error) : FB_NO_ID;
  if (self->result == FB_NO_ID)
    return false;
  self->applied = *order;
  self->has_applied = true;
  return true;
}

bool fb_images_open(FbImages *self, const FbCall *call, bool as_lens, GError **error) {
  *self = (FbImages){{.read = read_pixels, thumbnail, script, apply, .as_lens = as_lens},
                     call->image,
                     call->title,
                     .result = FB_NO_ID};
  g_mutex_init(&self->mutex);
  const FbCall plain = {call->image, call->drawable, call->depth,
                        fb_settings_defaults(call->settings.filter)};
  FbSources sources;
  if (!fb_sources_open(&sources, &plain, error))
    return false;
  g_autofree char *file = fb_host_image_file(call->image);
  self->document.folder = file ? g_path_get_dirname(file) : NULL;
  self->document.photo_file = g_intern_string(file);
  self->document.has_embedded_depth = file && fb_file_has_embedded_depth(file);
  self->document.layers = fb_list_layers(call->image, call->drawable);
  if (fb_document_frosts_cards(&self->document, call->settings.filter))
    fb_examine_layer(&self->document, call->drawable);
  return true;
}

void fb_images_clear(FbImages *self) {
  forget_pixels(self);
  g_clear_pointer(&self->document.layers, g_ptr_array_unref);
  g_free(self->document.folder);
  g_mutex_clear(&self->mutex);
}
