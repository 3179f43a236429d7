// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/gegl/graph.h"

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  gegl_load_module_directory(FB_MODULE_FOLDER); // first, in case a copy is installed
  gegl_load_module_directory(FB_GEGL_FOLDER);
  add_chunk_tests();
  add_odd_input_tests();
  add_property_tests();
  return g_test_run();
}
