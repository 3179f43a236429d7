// SPDX-License-Identifier: GPL-3.0-or-later
// The look and the output that the dialog last applied, kept from one start of GIMP to the next.
#pragma once

#include "core/settings/settings.h"

// Leaves `settings` alone if none are stored.
bool fb_last_values_load(FbSettings *settings, GError **error);

bool fb_last_values_save(const FbSettings *settings, FbRuler ruler, GError **error);
