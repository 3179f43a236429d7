// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/pairing.h"

#include <stdlib.h>

static bool name_matches(const FbLayer *layer, const char *pattern) {
  return g_regex_match_simple(pattern, layer->name, G_REGEX_CASELESS, 0);
}

static bool named_like_depth(const FbLayer *layer) {
  return name_matches(layer, "depth(?![ _-]?of[ _-]?field)|disparity|midas|marigold|深度|视差|"
                             "z[ _-]?(buffer|pass)|(?<![a-z])disp(?![a-z])|"
                             "(^|[._-])(z|mist)[\\d_-]*(\\.\\w+)?$");
}

// File > Open as Layers names a layer after its file.
static bool named_like_file(const FbLayer *layer) {
  return name_matches(layer, "\\.(png|jpe?g|tiff?|exr|pfm|pgm|webp|hdr)( #\\d+)?$");
}

typedef enum { LOOKS_UNKNOWN, LOOKS_GREY, LOOKS_COLORED } Looks;

static Looks looks_of(FbDocument *document, const FbLayer *layer) {
  g_autoptr(GdkPixbuf) small = document->thumbnail(document, layer->id, 32);
  if (!small)
    return LOOKS_UNKNOWN;
  const int step = gdk_pixbuf_get_n_channels(small), tolerance = 4;
  for (int y = 0; y < gdk_pixbuf_get_height(small); y++) {
    const uint8_t *p =
        gdk_pixbuf_read_pixels(small) + (ptrdiff_t)y * gdk_pixbuf_get_rowstride(small);
    for (int x = 0; x < gdk_pixbuf_get_width(small); x++, p += step)
      if (abs(p[0] - p[1]) > tolerance || abs(p[2] - p[1]) > tolerance)
        return LOOKS_COLORED;
  }
  return LOOKS_GREY;
}

static bool same_shape(const FbLayer *a, const FbLayer *b) {
  const double ratio =
      (double)a->bounds.width * b->bounds.height / a->bounds.height / b->bounds.width;
  return fabs(ratio - 1) < 0.03;
}

static bool overlap(const FbLayer *a, const FbLayer *b) {
  return a->image == b->image && !fb_rect_is_empty(fb_rect_intersect(a->bounds, b->bounds));
}

static unsigned place_of(const FbDocument *document, const FbLayer *layer) {
  unsigned index = 0;
  g_ptr_array_find(document->layers, layer, &index);
  return index;
}

static bool alone_in_image(const FbDocument *document, const FbLayer *layer) {
  for (unsigned i = 0; i < document->layers->len; i++) {
    const FbLayer *other = document->layers->pdata[i];
    if (other != layer && other->image == layer->image)
      return false;
  }
  return true;
}

// How likely `layer` is to be the depth of `photo`; 0 for not at all. Depth that shares another
// image with a picture is that picture's.
static int likelihood(FbDocument *document, const FbLayer *layer, const FbLayer *photo) {
  if (layer == photo || layer->kind == FB_LAYER_MASK)
    return 0;
  if (layer->image != photo->image)
    return named_like_depth(layer) && same_shape(layer, photo) && alone_in_image(document, layer);
  if (named_like_depth(layer))
    return same_shape(layer, photo) ? 4 : 3;
  const bool grey_file = named_like_file(layer) && same_shape(layer, photo) &&
                         looks_of(document, layer) == LOOKS_GREY &&
                         looks_of(document, photo) == LOOKS_COLORED;
  return grey_file ? 2 : 0;
}

static const FbLayer *likely_depth(FbDocument *document, const FbLayer *photo) {
  const FbLayer *best = NULL;
  int most = 0;
  for (unsigned i = 0; i < document->layers->len; i++) {
    const int score = likelihood(document, document->layers->pdata[i], photo);
    best = score > most ? document->layers->pdata[i] : best;
    most = MAX(most, score);
  }
  return best;
}

// One of the same shape comes before a caption or a card that lies between.
static const FbLayer *photo_beneath(const FbDocument *document, const FbLayer *top) {
  const FbLayer *first = NULL;
  for (unsigned i = place_of(document, top) + 1; i < document->layers->len; i++) {
    const FbLayer *layer = document->layers->pdata[i];
    if (layer->kind != FB_LAYER_PLAIN || !layer->visible || !layer->writable ||
        !overlap(layer, top) || named_like_depth(layer))
      continue;
    if (same_shape(layer, top))
      return layer;
    first = first ? first : layer;
  }
  return first;
}

bool fb_pair_is_photo(const FbDocument *document, const FbOrder *order) {
  return fb_document_layer(document, order->target)->kind < FB_LAYER_MASK &&
         !fb_frosts_below(&order->settings);
}

uint64_t fb_pair_missing_bytes(const FbOrder *order) {
  return fb_model_is_ready(order->settings.depth.model) ? 0 : fb_model_download_size();
}

void fb_pair_with_photo(const FbDocument *document, FbOrder *order) {
  FbSettings *settings = &order->settings;
  if (!fb_order_has_depth(order) && fb_depth_use(settings) >= FB_USES_DISTANCES &&
      !fb_settings_given(settings, "depth-source") && fb_pair_is_photo(document, order) &&
      (document->has_embedded_depth || fb_model_is_ready(settings->depth.model)))
    fb_settings_set(settings, "depth-source", "photo", NULL);
}

void fb_pair_layers(FbDocument *document, FbOrder *order) {
  if (fb_order_has_depth(order) || fb_depth_use(&order->settings) == FB_USES_NO_DEPTH)
    return;
  const FbLayer *active = fb_document_layer(document, order->target);
  const bool may_be_depth = active->kind == FB_LAYER_PLAIN && !fb_frosts_below(&order->settings);
  const FbLayer *photo = may_be_depth ? photo_beneath(document, active) : NULL;
  const bool active_is_depth = photo && likelihood(document, active, photo) > 0;
  const FbLayer *depth = active_is_depth ? active : likely_depth(document, active);
  order->target = active_is_depth ? photo->id : active->id;
  order->depth = depth ? depth->id : FB_NO_LAYER;
  fb_pair_with_photo(document, order);
}

bool fb_pair_could_be_card(const FbDocument *document, int target) {
  const FbLayer *layer = fb_document_layer(document, target);
  if (layer->kind == FB_LAYER_MASK)
    layer = fb_document_layer(document, layer->owner);
  if (layer->frosted)
    return true;
  // A layer's mask is listed straight after it.
  const unsigned next = place_of(document, layer) + 1;
  const FbLayer *mask = next < document->layers->len ? document->layers->pdata[next] : NULL;
  const bool see_through = layer->alpha || (mask && mask->kind == FB_LAYER_MASK);
  if (layer->kind == FB_LAYER_CHANNEL || layer->photo ||
      (!see_through && fb_rect_contains(layer->bounds, fb_rect_of_size(layer->canvas))))
    return false;
  for (unsigned i = next; i < document->layers->len; i++) {
    const FbLayer *other = document->layers->pdata[i];
    if (other->kind == FB_LAYER_PLAIN && other->visible && overlap(other, layer))
      return true;
  }
  return false;
}

void fb_pair_with_preset(const FbDocument *document, int target, const char *name,
                         FbSettings *settings) {
  for (const FbBuiltInPreset *preset = settings->filter->presets; preset->name; preset++)
    if (preset->pane && g_str_equal(preset->name, name) &&
        fb_document_frosts_cards(document, settings->filter) &&
        fb_pair_could_be_card(document, target))
      fb_settings_set(settings, "source", "below", NULL);
}

bool fb_pair_can_swap(const FbDocument *document, const FbOrder *order) {
  const FbLayer *depth = fb_document_layer(document, fb_order_depth_drawable(order));
  const FbLayer *target = fb_document_layer(document, order->target);
  return depth && !fb_frosts_below(&order->settings) && depth != target &&
         depth->image == target->image && depth->kind == FB_LAYER_PLAIN && depth->writable;
}

static bool result_shows_in_image(const FbSettings *settings) {
  return settings->output < FB_OUTPUT_MASK ? !fb_settings_animate(settings)
                                           : settings->output == FB_OUTPUT_DEPTH;
}

int fb_pair_layer_to_hide(const FbDocument *document, const FbOrder *order) {
  const FbLayer *depth = fb_document_layer(document, order->depth);
  const FbLayer *target = fb_document_layer(document, order->target);
  const bool covers =
      depth && depth->kind == FB_LAYER_PLAIN && depth->visible &&
      (fb_frosts_below(&order->settings)
           ? depth != target && depth->image == target->image
           : overlap(depth, target) && place_of(document, depth) < place_of(document, target));
  return covers && result_shows_in_image(&order->settings) ? depth->id : FB_NO_LAYER;
}
