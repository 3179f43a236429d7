// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/gimp/tests.h"

static void add_tests(void) {
  add_drawable_tests();
  add_output_tests();
  add_real_picture_tests();
  add_refusal_tests();
  add_strain_tests();
}

int main(int argc, char **argv) {
  return stage_main(argc, argv, add_tests);
}
