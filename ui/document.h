// SPDX-License-Identifier: GPL-3.0-or-later
// All that the dialog knows of the open images, and all that it can do to them.
#pragma once

#include "core/render.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

enum { FB_NO_LAYER = -1 };

typedef enum { FB_LAYER_PLAIN, FB_LAYER_GROUP, FB_LAYER_MASK, FB_LAYER_CHANNEL } FbLayerKind;

// Any drawable of any open image.
typedef struct {
  int id, image;
  FbLayerKind kind;
  char *name, *image_name;
  FbRect bounds; // on the canvas
  bool visible, writable;
  int owner;     // of a mask: its layer
  FbSize canvas; // of its image
  bool alpha;
  // These are found out only for the active layer.
  bool photo;   // it looks like a photo or a background, and not like a shape or text
  bool frosted; // it is a card that has a frost, or a duplicate of one
} FbLayer;

// Which of the settings were fitted to a subject, and to which. It starts as zeros; see aiming.h.
typedef struct {
  bool due;     // the next frame that has depth makes a fit
  bool clicked; // it is to the object at `click`, and not to the main subject
  FbClick click;
  FbKeySet fitted;    // the keys that have a fit's value
  FbSettings beneath; // what those keys were before
  // So many spheres at the end of `also`, and of `except`, are still to be fitted.
  int fresh_also, fresh_except;
} FbAiming;

// What OK would do.
typedef struct {
  FbSettings settings;
  int target, depth; // depth may be FB_NO_LAYER
  FbAiming aiming;
} FbOrder;

// Under `source=below`, what lies over the frost. The pictures are placed on the canvas.
typedef struct {
  const FbPicture *face;       // the card, at full opacity
  const FbPicture *foreground; // NULL if there is nothing over the card
  double opacity;              // in %
  double cover;                // the most that it hides, from 0 to 1
} FbCardPixels;

typedef struct {
  FbInputs inputs; // with all of the selection, if there is one
  FbCardPixels card;
} FbPixels;

typedef struct {
  GCancellable *cancellable;
  void (*report)(double fraction, void *data);
  void *data;
} FbProgress;

typedef struct FbDocument FbDocument;

struct FbDocument {
  // Of FbLayer: image by image, and in each from the top down. Fixed while the dialog is open.
  GPtrArray *layers;
  char *folder; // where the active image came from; may be NULL

  // Runs on the render thread. The pictures are the document's, and last until the next read.
  bool (*read)(FbDocument *document, const FbOrder *order, FbPixels *pixels,
               GCancellable *cancellable, GError **error);
  // May return NULL.
  GdkPixbuf *(*thumbnail)(FbDocument *document, int layer, int size);
  char *(*script)(FbDocument *document, const FbOrder *order, FbRuler ruler);
  // Runs on a thread of its own, while nothing else is asked of the document.
  bool (*apply)(FbDocument *document, const FbOrder *order, const FbProgress *progress,
                GError **error);

  const char *photo_file;  // that the active image was opened from; may be NULL
  bool has_embedded_depth; // that file has
  bool as_lens;            // the dialog was opened as Depth of Field
};

// Can the dialog make and edit the frosts under cards?
static inline bool fb_document_frosts_cards(const FbDocument *document, const FbFilter *filter) {
  return !document->as_lens && fb_filter_find_key(filter, "source");
}

GPtrArray *fb_layers_new(void);
// Takes over the names.
void fb_layers_add(GPtrArray *layers, FbLayer layer);

// NULL if there is none.
const FbLayer *fb_document_layer(const FbDocument *document, int id);

// Of what is filtered: the target, or under `source=below` its canvas.
FbSize fb_order_size(const FbDocument *document, const FbOrder *order);

static inline bool fb_order_has_depth(const FbOrder *order) {
  return fb_has_depth(&order->settings, order->depth != FB_NO_LAYER);
}

// Does it vary by a depth or a map that has yet to be chosen? That is no mistake of the user's.
static inline bool fb_order_lacks_depth(const FbOrder *order) {
  const FbDepthUse use = fb_depth_use(&order->settings);
  return (use == FB_USES_MAP || use == FB_USES_DISTANCES) && !fb_order_has_depth(order);
}

// A map of radii is read as depth is, but holds none.
static inline bool fb_order_has_distances(const FbOrder *order) {
  return fb_order_has_depth(order) && fb_depth_use(&order->settings) != FB_USES_MAP;
}

// The drawable that depth is read from; none if a file takes its place or the filter wants none.
static inline int fb_order_depth_drawable(const FbOrder *order) {
  return fb_order_has_depth(order) && !order->settings.depth.file ? order->depth : FB_NO_LAYER;
}

// Is its depth the photo's own, embedded or estimated?
static inline bool fb_order_uses_photo(const FbOrder *order) {
  return fb_order_has_depth(order) && order->depth == FB_NO_LAYER && !order->settings.depth.file;
}

// Do they filter the same pixels, with depth from the same place?
bool fb_order_same_source(const FbOrder *a, const FbOrder *b);
// Do they read it in the same way, too?
bool fb_order_same_depth(const FbOrder *a, const FbOrder *b);

// To that many significant digits.
double fb_round_digits(double value, int digits);
