// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Starts babl and GEGL in a process of our own, leaving out what makes that slow and buffers do not
// need: babl's cache of conversions, its search for chains of them, and GEGL's operations. Call it
// before starting any thread. A host that runs inside GEGL does not call it.
void fb_init(void);
