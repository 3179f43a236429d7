// SPDX-License-Identifier: GPL-3.0-or-later
// The one way to pixels, for previews, final renders and GEGL operations alike.
#pragma once

#include "core/frost/frost.h"
#include "core/model/model.h"
#include "core/presets/presets.h"
#include "core/spread/spread.h"

extern const FbFilter *const fb_filters[]; // ends with NULL

// Depth of Field is Frosted Glass under another name: as a procedure, a window, a file and a folder
// run. It starts from a preset, and a script also gets what the dialog would find out by itself.
extern const FbFilter *const fb_lens_filter;
#define FB_LENS_NAME "depth-of-field"
#define FB_LENS_PRESET "portrait"
#define FB_LENS_SCRIPTED "depth-source=photo aim=subject"

// The part of the layer that a full-size render of `rect` reads. `settings` have passed
// fb_settings_check().
FbRect fb_render_reads(const FbSettings *settings, FbSize layer, bool has_depth, FbRect rect);

// Checks the settings and prepares the whole-picture pieces, or finds them in the memo. The graph
// serves any number of renders, one at a time; going from top to bottom repeats the least work.
// fb_encode() fills any rectangle of the view from it.
FbStage *fb_render_graph(const FbJob *job, GError **error);
