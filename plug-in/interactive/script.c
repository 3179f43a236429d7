// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/interactive/script.h"

#include "plug-in/interactive/host-dialog.h"

static char *literal(const char *text) {
  GString *quoted = g_string_new(text);
  g_string_replace(quoted, "\\", "\\\\", 0);
  g_string_replace(quoted, "\"", "\\\"", 0);
  g_string_replace(quoted, "\n", "\\n", 0);
  g_string_replace(quoted, "\r", "\\r", 0);
  return g_string_free(g_string_append_c(g_string_prepend_c(quoted, '"'), '"'), FALSE);
}

// A mask is found through its layer.
static const FbLayer *named_item(const FbDocument *document, const FbLayer *layer) {
  return layer->kind == FB_LAYER_MASK ? fb_document_layer(document, layer->owner) : layer;
}

static const char *finder_of(const FbLayer *item) {
  return item->kind == FB_LAYER_CHANNEL ? "gimp-image-get-channel-by-name"
                                        : "gimp-image-get-layer-by-name";
}

// How many newer images have an item of the same name. Newer images have greater numbers.
static int namesakes_before(const FbDocument *document, const FbLayer *item) {
  int count = 0;
  for (unsigned i = 0; i < document->layers->len; i++) {
    const FbLayer *other = document->layers->pdata[i];
    count += other->image > item->image && other->kind != FB_LAYER_MASK &&
             finder_of(other) == finder_of(item) && g_str_equal(other->name, item->name);
  }
  return count;
}

static char *image_expression(const FbDocument *document, const FbLayer *layer) {
  const FbLayer *item = named_item(document, layer);
  g_autofree char *name = literal(item->name);
  return g_strdup_printf("(image-with %s %s %d)", finder_of(item), name,
                         namesakes_before(document, item));
}

static void bind_drawable(GString *script, const char *variable, const FbDocument *document,
                          const FbLayer *layer, const char *image) {
  const FbLayer *item = named_item(document, layer);
  g_autofree char *name = literal(item->name);
  const bool mask = layer != item;
  g_string_append_printf(script, "\n       (%s %s(car (%s %s %s))%s)", variable,
                         mask ? "(car (gimp-layer-get-mask " : "", finder_of(item), image, name,
                         mask ? "))" : "");
}

// (image-with FIND NAME SKIP) is the newest image that has NAME, after SKIP others that do.
static void bind_search(GString *script) {
  g_string_append_printf(
      script,
      "(image-with\n"
      "        (lambda (find name skip)\n"
      "          (let next ((images (vector->list %s)) (skip skip))\n"
      "            (cond ((null? images) (error \"No open image has\" name))\n"
      "                  ((< (car (find (car images) name)) 1) (next (cdr images) skip))\n"
      "                  ((> skip 0) (next (cdr images) (- skip 1)))\n"
      "                  (else (car images))))))",
      fb_host_script_images());
}

char *fb_script_for(const FbDocument *document, const FbOrder *order, FbRuler ruler) {
  const FbLayer *target = fb_document_layer(document, order->target);
  const FbLayer *depth = fb_document_layer(document, fb_order_depth_drawable(order));
  GString *script = g_string_new("(let* (");
  bind_search(script);
  g_autofree char *image = image_expression(document, target);
  g_string_append_printf(script, "\n       (image %s)", image);
  bind_drawable(script, "layer", document, target, "image");
  if (depth) {
    g_autofree char *other = image_expression(document, depth);
    bind_drawable(script, "depth", document, depth,
                  depth->image == target->image ? "image" : other);
  }
  g_autofree char *words = fb_settings_format(&order->settings, ruler);
  g_autofree char *quoted = literal(words);
  g_autofree char *call = fb_host_script_call(order->settings.filter->name, depth != NULL, quoted);
  g_string_append_printf(script, ")\n  %s\n  (gimp-displays-flush))", call);
  return g_string_free(script, FALSE);
}
