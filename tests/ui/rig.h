// SPDX-License-Identifier: GPL-3.0-or-later
// A dialog over pictures in memory, with no GIMP.
#pragma once

#include "tests/support/support.h"
#include "ui/dialog.h"
#include "ui/preview/canvas.h"

enum { RIG_MOST_LAYERS = 8 };

typedef struct {
  FbDocument document;
  const FbPicture *pictures[RIG_MOST_LAYERS]; // by id
  const FbPicture *selection;
  const FbPicture *shape; // under `source=below`, where the next layer is the backdrop
  double card_opacity;
  FbDesktop desktop;

  FbRenderer *renderer;
  FbModel *model;
  GtkWidget *dialog;
  FbCanvas *canvas;

  int applications;
  FbOrder applied; // or copied as a script
  bool slow;       // applying goes on until it is cancelled
  bool failing;
  _Atomic int reads, reads_allowed; // any more stall until they are allowed, or cancelled
} Rig;

// Starts the test runner and GTK, whose warnings are then fatal. Run the tests with
// rig_run_tests().
void rig_init_tests(int *argc, char ***argv);
int rig_run_tests(void);
// Call it first. If TEST_CATALOGS names their folder, messages are in the locale's language.
void rig_speak_as_told(void);

Rig *rig_new(void);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

// Adds a visible layer under the others, takes over `picture`, and returns the id.
int rig_add(Rig *rig, int image, const char *name, FbPicture *picture);

// Colored everywhere.
FbPicture *rig_photo(int width, int height);
// Distances: 2 on the left half and 4 on the right, under a top tenth of sky.
FbPicture *rig_depth(int width, int height);

typedef struct {
  int x, y, radius;
} RigBall;

// Two balls before a far wall and a floor, in 400 × 300 pixels. The photo is redder where it is
// nearer.
extern const RigBall rig_large_ball, rig_small_ball;
FbPicture *rig_balls_photo(void);
FbPicture *rig_balls_depth(void);

// Shows the dialog on the first layer.
void rig_show(Rig *rig, const FbFilter *filter, const char *words);
// The same, and waits for its picture.
void rig_open(Rig *rig, const FbFilter *filter, const char *words);
// A new rig, open on a photo of 400 × 300 pixels alone, or on the balls and their depth.
Rig *rig_open_on_photo(const FbFilter *filter, const char *words);
Rig *rig_open_on_balls(const FbFilter *filter, const char *words);
// Waits for the newest frame, and for it to be drawn.
void rig_settle(Rig *rig);
// Changes a key, and returns once the frame for that is stalled.
void rig_stall(Rig *rig, const char *key, const char *text);
bool rig_can_apply(const Rig *rig);
// Runs the dialog to its end. True if it applied the filter.
bool rig_finish(Rig *rig, int response);

void *rig_find(const Rig *rig, const char *name);
void rig_type(Rig *rig, const char *name, const char *text);
void rig_click(Rig *rig, const char *name);
void rig_key(Rig *rig, GdkEventType type, unsigned key);
// As a keyboard sends it, so that shortcuts and the focus take part.
void rig_press(Rig *rig, unsigned key, GdkModifierType modifiers);
// The positions are in the layer's pixels.
void rig_pointer(Rig *rig, GdkEventType type, int button, double x, double y);
void rig_drag(Rig *rig, FbSpot from, FbSpot to);
void rig_tap(Rig *rig, double x, double y);
// Chooses the entry of the depth list whose text starts so.
void rig_choose_depth(Rig *rig, const char *prefix);

// Clicks its thumbnail. `name` is as a script writes it.
void rig_choose_preset(Rig *rig, const char *name);
void rig_assert_preset(const Rig *rig, const char *label);

// What the canvas draws over a pixel of the layer, as 0xRRGGBB.
uint32_t rig_color_at(const Rig *rig, int x, int y);

bool rig_is_colored(const Rig *rig, int x, int y);

// All of this ball has its color, and the other and the wall have none.
void rig_assert_only_colored(const Rig *rig, RigBall ball);
void rig_assert_words(const Rig *rig, const char *expected);
// To within a level of rounding.
void rig_assert_near(uint32_t color, uint32_t expected);
// NULL asserts that the label is hidden.
void rig_assert_says(const Rig *rig, const char *name, const char *words);
