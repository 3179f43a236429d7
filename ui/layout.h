// SPDX-License-Identifier: GPL-3.0-or-later
// How one filter's dialog is arranged.
#pragma once

#include "ui/preview/overlay.h"
#include "ui/widgets.h"

// Give one of the two. A key gets a label, the control that suits its kind, and a reset button.
typedef struct {
  const char *key;
  GtkWidget *(*build)(FbModel *model);  // anything else, across the whole row
  bool hides;                           // a key that has no effect is left out, not dimmed
  bool (*shown)(const FbOrder *order);  // NULL: always
  bool (*dimmed)(const FbOrder *order); // while another control stands in for it; may be NULL
} FbRow;

typedef struct {
  const char *title; // to be translated; the first group has none, and is always open
  const FbRow *rows; // ends with an empty one
  bool (*shown)(const FbOrder *order); // NULL: always
} FbGroup;

#define FB_ROWS(...) ((const FbRow[]){__VA_ARGS__, {0}})

typedef struct {
  const char *filter;    // its name
  const FbGroup *groups; // ends with an empty one
  const char *first_key; // has the focus at first
  const FbOverlay *overlay;
  const char *kept_key; // a length that presets leave alone unless they give it; may be NULL
  bool has_mask;        // offers the mask beside the result and the depth
} FbLayout;

extern const FbLayout fb_frost_layout, fb_spread_layout;
