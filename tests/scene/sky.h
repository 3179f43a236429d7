// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "tests/scene/vector.h"

// Smooth noise from 0 to 1, with features about one unit across and finer ones on them.
float sky_noise(float x, float y, int octaves);

// The clear sky in a direction of length 1.
V3 sky_gradient(V3 direction);

// The same, with the sun and clouds.
V3 sky_color(V3 direction);
