// SPDX-License-Identifier: GPL-3.0-or-later
// The state of one dialog. Widgets change it and watch it, and never speak to each other.
#pragma once

#include "ui/history.h"
#include "ui/render/renderer.h"

#define FB_TYPE_MODEL fb_model_get_type()
G_DECLARE_FINAL_TYPE(FbModel, fb_model, FB, MODEL, GObject)

// Read the fields freely; change them through the functions.
struct _FbModel {
  GObject parent;
  FbDocument *document;
  FbRenderer *renderer;
  FbOrder order;
  FbShow show;
  bool split, show_focus, peeking, paused;
  FbDepthOrigin asked_origin; // what the user last chose of the photo's depth, if that still holds
  unsigned attempt;           // counts the tries at depth that failed
  unsigned looks_set;         // counts the calls of fb_model_set_look()
  FbSize view_size;
  FbRect view_area;
  unsigned serial; // of the newest request
  FbFrame *frame;  // the newest; NULL at first
  FbRuler ruler;   // from the last frame that knew it
  char *refusal;   // why what is being typed cannot be taken
  char *notice;    // trouble that does not stop the filter
  // A file that the opening call wanted exported to. The order has none, or OK would overwrite it.
  const char *export_hint;
  int64_t (*clock)(void); // that playback goes by, in microseconds

  FbHistory history;
  unsigned step;  // numbers the newest step; undo and redo take a number too
  bool in_step;   // between fb_model_begin_step() and fb_model_end_step()
  bool joining;   // and the newest step is the one that changes go to
  int reacting;   // while above 0, a change follows from the last one and is no step of its own
  bool restoring; // watchers are being told of an undo or a redo, and cannot change the order
  bool restored;  // the order is as undo or redo left it
};

// The document and the renderer must outlive the model.
FbModel *fb_model_new(FbDocument *document, FbRenderer *renderer, const FbOrder *order);

// Calls `func(object)` now, and after each change and each frame for as long as `object` lives.
#define fb_model_watch(model, func, object)                                                \
  (g_signal_connect_object(model, "changed", G_CALLBACK(func), object, G_CONNECT_SWAPPED), \
   (func)(object))

void fb_model_set_order(FbModel *self, const FbOrder *wanted);
// The same, and finds depth for settings that have come to want it.
void fb_model_set_settings(FbModel *self, const FbSettings *settings);
// The order that it would set.
FbOrder fb_model_order_with(const FbModel *self, const FbSettings *settings);
// A value that the key does not allow becomes the refusal. A length is in the present units.
bool fb_model_set(FbModel *self, const char *key, const char *text);
bool fb_model_set_number(FbModel *self, const char *key, double value);
void fb_model_reset(FbModel *self, const FbKey *key);
// How the last map was read is forgotten. `file` may be NULL.
void fb_model_set_depth(FbModel *self, int layer, const char *file);
// Where that needs a download first, this only sets `asked_origin`.
void fb_model_set_photo_depth(FbModel *self, FbDepthOrigin origin);
void fb_model_stop_asking(FbModel *self);
void fb_model_swap_layers(FbModel *self);

// Sets an order from fb_looks_try(). If that lacks depth, this asks for the photo's.
void fb_model_set_look(FbModel *self, const FbOrder *order);
// Fits the filter to the object at `click`, or with NULL to the main subject, as soon as there is
// depth. False, with nothing changed, if the click is known to be on sky.
bool fb_model_aim(FbModel *self, const FbClick *click);

// Each change of the order is a step that can be undone, together with all that follows from it: a
// fit, and whatever watchers change in answer. All changes between these two calls are one step.
// They do not nest, and a step in which nothing changes leaves no trace.
void fb_model_begin_step(FbModel *self);
// Returns the step's number, or 0 if nothing changed.
unsigned fb_model_end_step(FbModel *self);
// Begins a step that is part of the one with this number, if that is still the newest.
void fb_model_resume_step(FbModel *self, unsigned step);

// A value that was refused is the first thing to be undone. Within a step, these do nothing.
void fb_model_undo(FbModel *self);
void fb_model_redo(FbModel *self);
bool fb_model_can_undo(const FbModel *self);
bool fb_model_can_redo(const FbModel *self);

void fb_model_set_view(FbModel *self, FbSize size, FbRect area);
void fb_model_set_show(FbModel *self, FbShow show);
void fb_model_set_split(FbModel *self, bool split);
void fb_model_set_show_focus(FbModel *self, bool show_focus);
void fb_model_set_peeking(FbModel *self, bool peeking);

// Tries a failed frame again, for when its cause may have been put right in GIMP.
void fb_model_retry(FbModel *self);

// Between these, nothing is rendered, and the memory that the preview needs is free.
void fb_model_pause(FbModel *self);
void fb_model_resume(FbModel *self);

// NULL clears them. Here and in a frame's error, keys are named by their labels: see fb_reword().
void fb_model_refuse(FbModel *self, const char *text);
void fb_model_notify(FbModel *self, const char *text);

const FbLayer *fb_model_target(const FbModel *self);
FbSize fb_model_size(const FbModel *self);
const FbKey *fb_model_key(const FbModel *self, const char *name);
// Has it any effect?
bool fb_model_key_is_active(const FbModel *self, const FbKey *key);
// A number, or a length in the present units.
double fb_model_number(const FbModel *self, const FbKey *key);
// NULL if no depth has been read.
const FbDepthInfo *fb_model_depth_info(const FbModel *self);
// Is the picture shown unfiltered, until its depth is ready?
bool fb_model_awaits_depth(const FbModel *self);
// Does the frame answer the newest request, if only with a draft?
bool fb_model_is_answered(const FbModel *self);
// Is it the exact picture, too?
bool fb_model_is_settled(const FbModel *self);
// Does the look need depth, and is the download that would give it on offer?
bool fb_model_asks_for_depth(const FbModel *self);
// What is wrong, or NULL. To ask for depth is not wrong.
const char *fb_model_problem(const FbModel *self);
// Is it known that OK cannot work?
bool fb_model_is_stuck(const FbModel *self);
// The order, with the depth type that was chosen in place of "auto". The model must be answered.
FbOrder fb_model_final_order(const FbModel *self);

double fb_key_number(const FbKey *key, const FbSettings *settings, FbRuler ruler);
