// SPDX-License-Identifier: GPL-3.0-or-later
// GIMP's open images, as the dialog's document.
#pragma once

#include "plug-in/apply/gather.h"
#include "ui/document.h"

typedef struct {
  FbDocument document;
  FbImageId image;
  const char *title; // see FbCall
  bool previewed;    // a dialog shows what is applied
  FbOrder applied;   // by the last apply that succeeded
  bool has_applied;
  FbItemId result; // of the last apply

  GMutex mutex;      // held while GIMP is being asked anything
  char *checked;     // spells out the order that GIMP last found nothing wrong with
  FbSources sources; // what `pixels` came from
  FbItemId target;   // that they were opened for
  FbPixels pixels;
} FbImages;

// `call` gives the image and its active drawable. `as_lens` is FbDocument's.
bool fb_images_open(FbImages *self, const FbCall *call, bool as_lens, GError **error);
void fb_images_clear(FbImages *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbImages, fb_images_clear)
