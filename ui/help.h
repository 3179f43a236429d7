// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/base.h"

// Shows a page of the installed manual, such as "color-spread", in the user's browser.
bool fb_help_show(const char *page, GError **error);
