// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/kernels/harness.h"

const Table lens_tables[] = {{0}};
