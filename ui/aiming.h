// SPDX-License-Identifier: GPL-3.0-or-later
// Fits an order to its subject, or to an object that was clicked, and keeps it fitted while its
// depth and its look change. A fit writes plain values into the settings, so what is applied or
// copied needs no aiming. What the user has set by hand is left alone.
#pragma once

#include "ui/document.h"

// Is the next frame that has depth to fit anything?
bool fb_aiming_is_due(const FbOrder *order);
// Has the user put the center or the focus somewhere by hand?
bool fb_aiming_is_by_hand(const FbOrder *order);
// Does the key have the value that a fit gave it?
bool fb_aiming_has_fitted(const FbOrder *order, const FbKey *key);

// Asks for a fit to the same object as before, unless there is no depth or the user has aimed by
// hand. Without depth, what the last fit wrote is taken back.
void fb_aiming_renew(FbOrder *order);
// The same for a new order, which keeps a fit that was remembered with it.
void fb_aiming_begin(FbOrder *order);
// Asks for a fit to the object at `click`, or with NULL to the main subject, whatever is set.
void fb_aiming_start(FbOrder *order, const FbClick *click);
// Carries out the fit that was asked for. Where it finds only sky, nothing is fitted.
void fb_aiming_fit(FbOrder *order, const FbDepth *depth);

// Is the center still where a fit put it, before or behind the surfaces?
bool fb_aiming_is_off_surface(const FbOrder *order);
// Keeps the center or the focus at the distance `z` of its surface, whatever becomes of that.
void fb_aiming_hold_distance(FbOrder *order, float z);

// Asks for the last sphere of `also`, or of `except`, to be fitted to the object at its center:
// see fb_fit_fresh_circles().
void fb_aiming_ask_for_circle(FbOrder *order, bool except);
// Takes back all such requests.
void fb_aiming_keep_circles(FbOrder *order);

// `order` is what the user has made of `before`. The keys that differ are the user's from now on.
void fb_aiming_follow(FbOrder *order, const FbOrder *before);

// The settings with the look as it was before the fit, which is what suits another picture.
FbSettings fb_aiming_look(const FbOrder *order);
// Lets a fit overrule the present look, as it does a preset's.
void fb_aiming_release_look(FbSettings *settings);
