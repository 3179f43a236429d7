// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/base/init.h"

#include <gegl.h>
#include <stdbool.h>

static char *postponed_path;

void fb_init(void) {
  const char *path = g_getenv("GEGL_PATH");
  const bool given = path != NULL;
  postponed_path = g_strdup(given ? path : FB_GEGL_PLUGIN_DIR);
  g_setenv("GEGL_PATH", "", TRUE);
  g_setenv("BABL_INHIBIT_CACHE", "1", TRUE);
  g_setenv("BABL_PATH_LENGTH", "1", TRUE); // all our conversions are single steps
  gegl_init(NULL, NULL);
  // The programs that this one starts must not inherit the shortcuts.
  g_unsetenv("BABL_INHIBIT_CACHE");
  g_unsetenv("BABL_PATH_LENGTH");
  if (given)
    g_setenv("GEGL_PATH", postponed_path, TRUE);
  else
    g_unsetenv("GEGL_PATH");
}

void fb_load_gegl_operations(void) {
  static GMutex mutex;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
  if (!postponed_path)
    return;
  g_auto(GStrv) folders = g_strsplit(postponed_path, G_SEARCHPATH_SEPARATOR_S, -1);
  for (char **folder = folders; *folder; folder++)
    gegl_load_module_directory(*folder);
  g_clear_pointer(&postponed_path, g_free);
}
