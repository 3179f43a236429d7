// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/spread/private.h"

const FbKey fb_animation_keys[] = {{0}};
