// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "tests/gimp/stage.h"

void add_drawable_tests(void);
void add_output_tests(void);
void add_real_picture_tests(void);
void add_refusal_tests(void);
void add_strain_tests(void);
