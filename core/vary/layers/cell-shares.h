// SPDX-License-Identifier: GPL-3.0-or-later
// Which disc each cell of a band gets.
#pragma once

#include "core/vary/layers/cells.h"

// The band's weights (see band-kernels.h), in cells and without end.
FbStage *fb_cell_weights_stage(const FbCells *cells);

// A cell takes the mean share of its members. Up to `beyond` cells past them, it takes that of the
// members around, and elsewhere -1. Takes over `weights`.
FbShares *fb_cell_shares(const FbCells *cells, FbStage *weights, FbSize beyond);

// Where cells are pixels and nothing lies beyond: the members' own shares, and -1 elsewhere.
FbShares *fb_member_shares(const FbSurvey *survey, int band);
