// SPDX-License-Identifier: GPL-3.0-or-later
// Finds and reads the pictures that a call needs.
#pragma once

#include "plug-in/apply/apply.h"
#include "plug-in/apply/pane/card.h"

// The drawables that a call names. Those it does not use have FB_NO_ID.
typedef struct {
  FbDrawable layer, depth, noise;
  FbCard card; // under `source=below`, where `layer` stands for the canvas beneath it
} FbSources;

bool fb_sources_open(FbSources *sources, const FbCall *call, GError **error);

// Reads what a render of `area` needs; under `source=below`, of the part that the frost covers.
// The layer's own rows are left missing, for fb_stream() to read while the render runs.
// Release the result with fb_inputs_clear(), whether or not this succeeds.
bool fb_sources_read(const FbSources *sources, const FbCall *call, FbRect area, FbInputs *inputs,
                     GError **error);

// The same for a preview: all of the layer and of the selection, whatever the look.
bool fb_sources_read_all(const FbSources *sources, const FbCall *call, FbInputs *inputs,
                         GError **error);

void fb_inputs_clear(FbInputs *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbInputs, fb_inputs_clear)
