// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/base/init.h"

#include <gegl.h>

void fb_init(void) {
  g_setenv("GEGL_PATH", "", TRUE);
  g_setenv("BABL_INHIBIT_CACHE", "1", TRUE);
  g_setenv("BABL_PATH_LENGTH", "1", TRUE);
  gegl_init(NULL, NULL);
}
