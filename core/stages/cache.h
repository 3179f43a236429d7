// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/stages/stage.h"

// Works out `input` ahead, once, for a stage that reads each pixel many times. It holds the rows
// that were last prepared, and keeps those that the next rectangle down shares with them.
FbStage *fb_cache_stage(FbStage *input);
