// SPDX-License-Identifier: GPL-3.0-or-later
// A frost's recipe: the settings and the depth that it was made with, saved with it in the image.
// Frosts from before version 0.4.0 have none.
#pragma once

#include "plug-in/apply/apply.h"

bool fb_recipe_exists(FbItemId frost);

void fb_recipe_store(FbItemId frost, const FbCall *call);

// Sets the settings and the depth of a call on the frost's image. If the recipe is damaged or from
// a later release, the call stays as it was. If only its depth is gone, it still gets the settings.
bool fb_recipe_load(FbItemId frost, FbCall *call, GError **error);
