// SPDX-License-Identifier: GPL-3.0-or-later
// Gets the on-canvas filters to where GEGL looks, in an installation that is only one folder.
#pragma once

// If the plug-in's folder has the GEGL module, copies that into the user's own folder of GEGL
// modules, where GIMP finds it at its next start. Call it when GIMP queries the plug-in, which it
// does once for each new version.
void fb_offer_gegl_module(void);
