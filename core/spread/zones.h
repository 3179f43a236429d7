// SPDX-License-Identifier: GPL-3.0-or-later
// Most of a picture is plainly inside the sphere or outside it. The bounds of the depth show where,
// and there the depth itself is neither read nor enlarged.
#pragma once

#include "core/spread/front.h"

typedef struct {
  const FbFront *front;
  const FbDepth *depth; // or NULL
  FbView view;
  _Atomic(uint8_t) *verdicts; // for each square of the view, reached when first needed
  int columns;
} FbZones;

typedef struct {
  FbRect rect;
  bool even;  // it has no boundary, and all its pixels have the same coverage:
  float kept; // this one
} FbZone;

// Borrows `front` and `depth`.
bool fb_zones_init(FbZones *zones, const FbFront *front, const FbDepth *depth, FbView view,
                   GError **error);
void fb_zones_clear(FbZones *zones);

// Steps through `rect` in reading order, starting from a zone of zeros. A zone that has another to
// its right is a whole number of vectors wide. Any thread may call this.
bool fb_zones_next(const FbZones *zones, FbRect rect, FbZone *zone);
