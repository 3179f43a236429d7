// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/document.h"

// Fits each sphere that a click has just added to `also` or `except` to the object under that
// click. The job's settings are the order's. A sphere that cannot be fitted stays as it is.
void fb_fit_fresh_circles(FbOrder *order, const FbJob *job, const FbDepth *depth);
