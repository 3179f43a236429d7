// SPDX-License-Identifier: GPL-3.0-or-later
// A configuration folder of the test's own, so that it never touches the user's presets.
#pragma once

#include <glib/gstdio.h>

// Call it before anything else. Returns the folder.
static inline char *test_use_fresh_config(void) {
  char *folder = g_dir_make_tmp("frostbloom-XXXXXX", NULL);
  g_setenv("XDG_CONFIG_HOME", folder, TRUE);
  return folder;
}

static inline void test_remove_config(const char *folder) {
  g_autofree char *own = g_build_filename(folder, "frostbloom", NULL);
  g_autoptr(GDir) files = g_dir_open(own, 0, NULL);
  for (const char *name = NULL; files && (name = g_dir_read_name(files));) {
    g_autofree char *path = g_build_filename(own, name, NULL);
    g_remove(path);
  }
  g_rmdir(own);
  g_rmdir(folder);
}
