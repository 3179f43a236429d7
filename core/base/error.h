// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <stdbool.h>

#define FB_ERROR fb_error_quark()

// Messages are whole sentences for users: they name the cause and what to do about it.
// Cancellation is G_IO_ERROR_CANCELLED.
typedef enum {
  FB_ERROR_SETTING, // a key or its value
  FB_ERROR_INPUT,   // a picture, layer or file
  FB_ERROR_MEMORY,
} FbError;

GQuark fb_error_quark(void);

// Sets `error` and returns false.
bool fb_fail(GError **error, FbError code, const char *format, ...) G_GNUC_PRINTF(3, 4);
