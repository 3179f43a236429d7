// SPDX-License-Identifier: GPL-3.0-or-later
// The part of the settings that means something on another picture.
#pragma once

#include "core/settings/settings.h"

// Words for the keys of the look. Scene units belong to one picture, so they become percent.
char *fb_look_format(const FbSettings *settings, FbRuler ruler);

// The same, with the choices that name no layer and no file, such as the output.
char *fb_look_format_with_output(const FbSettings *settings, FbRuler ruler);

// Replaces the whole look, `units` included, and leaves all other keys.
bool fb_look_apply(FbSettings *settings, const char *words, GError **error);
