// SPDX-License-Identifier: GPL-3.0-or-later
// Renders into a drawable piece by piece. Workers render the next piece while this thread, the
// only one that may talk to GIMP, sends the last one and reads what later ones need.
#pragma once

#include "plug-in/apply/apply.h"

typedef struct {
  FbItemId item;
  bool shadow; // writes to the item's shadow buffer
  const FbFormat *format;
  FbRect area;       // what to render, in the filtered layer's coordinates
  int dx, dy;        // from those to the item's
  FbPicture *mirror; // see fb_tiles_write()
  double progress_from, progress_to;
  const FbDrawable *source; // has the rows that the job's picture is missing
} FbDestination;

// `call` gives the way to cancel and to show progress.
bool fb_stream(const FbJob *job, const FbDestination *to, const FbCall *call, GError **error);
