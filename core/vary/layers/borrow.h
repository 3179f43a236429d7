// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/stages/stage.h"

// Lets several chains read one. Of those that prepare it, the last must ask for the most.
FbStage *fb_borrow_stage(FbStage *chain);
