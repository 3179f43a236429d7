// SPDX-License-Identifier: GPL-3.0-or-later
// A drop-down list of drawables, with thumbnails.
#pragma once

#include "ui/widgets.h"

typedef enum { FB_LIST_OWN_LAYERS, FB_LIST_EVERYTHING } FbListScope;

enum { FB_LISTED_FILE = -2 };

// It emits "changed". `nothing` is the text of the first entry, which stands for FB_NO_LAYER.
GtkWidget *fb_layer_list_new(FbModel *model, FbListScope scope, const char *nothing);

// Adds an entry of the caller's own at `position`, or rewords it. `id` is below FB_LISTED_FILE,
// or is FB_NO_LAYER.
void fb_layer_list_put(GtkWidget *list, int position, int id, const char *name, const char *detail);
// Takes such an entry out, if it is there.
void fb_layer_list_remove(GtkWidget *list, int id);

// A layer's id, one of the caller's, FB_NO_LAYER or FB_LISTED_FILE.
int fb_layer_list_get(GtkWidget *list);

// A file is shown in place of the layer, in an entry that lasts until something else is set.
void fb_layer_list_set(GtkWidget *list, int layer, const char *file);
