// SPDX-License-Identifier: GPL-3.0-or-later
// A configuration folder of the test's own, so that it never touches the user's presets.
#pragma once

#include <glib/gstdio.h>
#include <stdbool.h>
#ifdef G_OS_UNIX
#include <signal.h>
#include <sys/resource.h>
#endif

// Call it before anything else. Returns the folder.
static inline char *test_use_fresh_config(void) {
  char *folder = g_dir_make_tmp("frostbloom-XXXXXX", NULL);
  g_setenv("XDG_CONFIG_HOME", folder, TRUE);
  return folder;
}

// A limit on the size of files stands in for the full disk. Print nothing meanwhile. Where there is
// no such limit, this skips the test and returns false.
static inline bool test_set_disk_full(bool full) {
#ifdef G_OS_UNIX
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  limit.rlim_cur = full ? 20 : limit.rlim_max;
  (void)signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &limit);
  return true;
#else
  g_test_skip("this system has no limit on the size of files");
  return false;
#endif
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
