// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/document.h"

static void layer_free(void *data) {
  FbLayer *layer = data;
  g_free(layer->name);
  g_free(layer->image_name);
  g_free(layer);
}

GPtrArray *fb_layers_new(void) {
  return g_ptr_array_new_with_free_func(layer_free);
}

void fb_layers_add(GPtrArray *layers, FbLayer layer) {
  g_ptr_array_add(layers, g_memdup2(&layer, sizeof layer));
}

const FbLayer *fb_document_layer(const FbDocument *document, int id) {
  for (unsigned i = 0; i < document->layers->len; i++) {
    const FbLayer *layer = document->layers->pdata[i];
    if (layer->id == id)
      return layer;
  }
  return NULL;
}

FbSize fb_order_size(const FbDocument *document, const FbOrder *order) {
  const FbLayer *target = fb_document_layer(document, order->target);
  return fb_frosts_below(&order->settings) ? target->canvas
                                           : (FbSize){target->bounds.width, target->bounds.height};
}
