// SPDX-License-Identifier: GPL-3.0-or-later
// Takes the place of gif.c in a build without its libraries.
#include "core/movie/private.h"

bool fb_gif_available(GError **error) {
  return fb_fail(error, FB_ERROR_INPUT,
                 _("This copy of Frostbloom was built without GIF. Choose WebP or MP4, or install "
                   "giflib and libimagequant (libgif-dev and libimagequant-dev) and build it "
                   "again."));
}

GBytes *fb_gif_encode(const FbExport *export, GError **error) {
  fb_gif_available(error);
  return NULL;
}
