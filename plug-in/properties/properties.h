// SPDX-License-Identifier: GPL-3.0-or-later
// The keys of a filter as GObject properties, for hosts that speak those.
#pragma once

#include "core/filter.h"

#include <glib-object.h>

// For a GEGL operation, whose host builds controls from it: with the key's default, ranges and
// choices. A choice is an enum, a color a GeglColor, and a number that can be "auto" is text.
// A length is always in the units that the property `units` has.
GParamSpec *fb_property_new(const FbFilter *filter, const FbKey *key);

// For a procedure, which is told nothing of the arguments that a script left out. So that
// `#:radius 30` still counts when 30 is the default, the default here is a value that means
// "left out". All but numbers and booleans is text, and the core checks every value.
GParamSpec *fb_argument_new(const FbKey *key);

// Appends the word `key=value` for fb_settings_parse(), unless the value is as if left out.
// `spec` is from one of the functions above.
void fb_append_property(GString *words, GParamSpec *spec, const GValue *value);
