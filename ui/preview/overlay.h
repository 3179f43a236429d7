// SPDX-License-Identifier: GPL-3.0-or-later
// What a filter draws over the preview, and lets the user drag. The preview draws the handles,
// finds the one under the pointer and follows the zoom. All positions are in the layer's pixels.
#pragma once

#include "ui/model.h"
#include "ui/preview/viewport.h"

enum { FB_NO_HANDLE = -1 };

// Between the parts of the readout.
#define FB_READOUT_GAP "      "

// How a handle looks. Each has a shape or a sign of its own.
typedef enum {
  FB_MARK_DOT,
  FB_MARK_FOCUS,
  FB_MARK_CENTER,
  FB_MARK_PLUS,
  FB_MARK_MINUS,
  // The rest belong to another handle, and show only while the pointer is on the picture.
  FB_MARK_RADIUS,
  FB_MARK_FADE,
  FB_MARK_DELETE, // a button that removes its owner, and shows only while that is chosen
} FbMark;

typedef struct {
  FbSpot spot;
  FbMark mark;
  const char *help;
  // One that belongs to another keeps clear of that owner, in the direction of this unit vector.
  int owner;
  FbSpot away;
} FbHandle;

typedef struct {
  int handle;
  FbSpot from, to;    // where the handle was drawn when the drag began, and where it is to go
  FbSettings gripped; // as they were then
} FbDrag;

typedef enum { FB_GUIDE_SOLID, FB_GUIDE_DASHED, FB_GUIDE_FAINT, FB_GUIDE_STYLES } FbGuide;

typedef struct {
  int handles; // numbered from 0; where two overlap, the later one is taken

  // False if the handle has no use at present.
  bool (*place)(const FbModel *model, int handle, FbHandle *placed);
  void (*move)(FbModel *model, const FbDrag *drag);
  // The handle that jumps to a click on the picture. With FB_NO_HANDLE, a drag pans. Where there
  // is depth, a click that does not become a drag fits the filter to the object instead.
  int (*follows_clicks)(const FbModel *model);
  // Adds the guide lines of one style to the path.
  void (*trace)(const FbModel *model, FbGuide style, cairo_t *cr);
  // Both may return NULL.
  const char *(*hint)(const FbModel *model);            // while the pointer is elsewhere
  char *(*readout)(const FbModel *model, int x, int y); // follows the pixel's position

  // Both or neither may be NULL. The first answers a press with Shift, or if `taking_away` with
  // Ctrl. It returns the new thing's handle, which the one that sizes it follows in number, or
  // FB_NO_HANDLE if it made none.
  int (*add)(FbModel *model, FbSpot spot, bool taking_away);
  // False if the handle is not of a thing that can be removed.
  bool (*remove)(FbModel *model, int handle);
} FbOverlay;

// The middle of the pixel nearest `position`, in percent of `length`.
double fb_overlay_percent(double position, int length);
// The layer's pixel that is nearest to `spot`.
FbClick fb_overlay_pixel(const FbModel *model, FbSpot spot);

// Says so, if a click for a sphere was on sky, and otherwise takes that notice back.
void fb_overlay_tell_of_sky(FbModel *model, bool on_sky);

// A length in the present units, with its symbol.
char *fb_overlay_format_length(const FbModel *model, FbLength length, FbRuler ruler);
