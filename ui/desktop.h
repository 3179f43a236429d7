// SPDX-License-Identifier: GPL-3.0-or-later
// GIMP's surroundings, which libgimpui would bring along if it could be linked.
#pragma once

#include "core/base/base.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <stdint.h>

typedef enum { FB_THEME_SYSTEM, FB_THEME_DARK, FB_THEME_LIGHT } FbTheme;

typedef struct {
  bool managed;      // false: stored values go to the screen as they are
  bool from_display; // the window system's profile comes first, if it has one
  GBytes *profile;   // ICC, owned; NULL is sRGB
  int intent;        // as ICC numbers them
  bool black_point_compensation;
} FbMonitor;

typedef struct {
  FbTheme theme;
  const char *display_name, *wm_class; // NULL: the default
  GBytes *parent;                      // owned: GIMP's window, as its window system names it
  uint32_t user_time;                  // of the click on the menu; 0 if not known
  int monitor_number;
  FbMonitor monitor;
  int check_size; // in pixels; 0: the default checks
  uint8_t check_greys[2];
} FbDesktop;

// Starts GTK, and completes `desktop` from the window system. Fails if there is no display.
bool fb_desktop_open(FbDesktop *desktop, GError **error);
void fb_desktop_clear(FbDesktop *desktop);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbDesktop, fb_desktop_clear)

// Shows a GtkWindow in front of GIMP's own, and keeps it there.
void fb_desktop_present(const FbDesktop *desktop, void *window);
