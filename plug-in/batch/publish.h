// SPDX-License-Identifier: GPL-3.0-or-later
// Puts a finished file in its place, whole or not at all.
#pragma once

#include "core/base/error.h"

// With its parents. Fails if files cannot be made in it.
bool fb_make_folder(const char *folder, GError **error);

bool fb_publish(const char *draft, const char *path, bool overwrite, GError **error);
