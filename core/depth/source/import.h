// SPDX-License-Identifier: GPL-3.0-or-later
// Opening a depth file as a layer converts it to the photo's profile and precision.
#pragma once

#include "core/depth/source/source.h"

// Makes a grey map give its file's values again. False if it already does.
bool fb_depth_undo_import(FbDepthMap *map, const FbDepthSample *sample);

// Are the values on a scale of `levels` equal steps up to `white`, too many for it to be chance?
bool fb_depth_sample_has_levels(const FbDepthSample *sample, float white, int levels);

// Has the import left too little of the depth?
bool fb_depth_is_ruined(const FbDepthSource *source);
