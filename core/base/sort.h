// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Ascending, several times as fast as qsort(). There must be no NaN.
void fb_sort_floats(float *values, int count);
