// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/base/init.h"
#include "tests/gegl/graph.h"

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  gegl_load_module_directory(FB_MODULE_FOLDER); // first, in case a copy is installed
  fb_load_gegl_operations();
  add_chunk_tests();
  add_odd_input_tests();
  add_property_tests();
  return g_test_run();
}
