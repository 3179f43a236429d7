// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/settings/settings.h"

// What the filter does, then each key with its range and default, as plain text.
char *fb_filter_help(const FbFilter *filter);
