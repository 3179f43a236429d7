// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Gives widgets within the class "frostbloom" their look. GTK must be running.
void fb_style_install(void);
