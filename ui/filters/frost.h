// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/filters/layout.h"

// The two ends of the gradient, or the point in focus.
extern const FbOverlay fb_frost_overlay;
