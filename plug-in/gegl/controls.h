// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/filter.h"

#include <glib-object.h>

// The key's property, with a rule by which GIMP hides its control while a choice leaves it idle.
// NULL if an operation has no use for the key.
GParamSpec *fb_control_new(const FbFilter *filter, const FbKey *key);
