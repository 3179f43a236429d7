// SPDX-License-Identifier: GPL-3.0-or-later
// The arguments of a filter's procedure: run-mode, image, drawables, depth, settings, and one for
// each key.
#pragma once

#include "plug-in/gimp/procedure.h"

void fb_arguments_add(GimpProcedure *procedure, const FbFilter *filter);

// A named argument wins over the same key in `settings`.
bool fb_arguments_read(GimpProcedure *procedure, const GimpValueArray *values,
                       FbArguments *arguments, GError **error);
