// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/widgets.h"

typedef struct {
  FbModel *model;
  GPtrArray *presets;                                 // from fb_looks_list()
  const FbPreset *chosen;                             // may be NULL
  const FbKey *kept;                                  // see fb_looks_try()
  void (*choose)(void *data, const FbPreset *preset); // NULL stands for the defaults
  void *data;
} FbGallery;

// Shows each preset on the user's own picture, in a bubble under `anchor` and as wide as it. Once
// that has closed it is of no more use, and may be destroyed.
GtkWidget *fb_preset_gallery_open(GtkWidget *anchor, const FbGallery *gallery);
