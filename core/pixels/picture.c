// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/pixels/picture.h"

#include "core/base/memory.h"

#include <stdatomic.h>

FbPicture *fb_picture_new(const FbFormat *format, FbSize size, FbRect area, GError **error) {
  static atomic_uint last_serial;
  const size_t stride = (size_t)area.width * (size_t)format->bytes_per_pixel;
  size_t bytes = 0;
  if (!g_size_checked_mul(&bytes, stride, (size_t)area.height))
    bytes = SIZE_MAX;
  uint8_t *pixels = fb_alloc(bytes, error);
  if (!pixels)
    return NULL;
  FbPicture *picture = g_atomic_rc_box_new(FbPicture);
  *picture = (FbPicture){format, size, area, stride, pixels, ++last_serial};
  return picture;
}

FbPicture *fb_picture_ref(const FbPicture *picture) {
  return g_atomic_rc_box_acquire((FbPicture *)picture);
}

static void picture_clear(void *data) {
  fb_free(((FbPicture *)data)->pixels);
}

void fb_picture_unref(const FbPicture *picture) {
  g_atomic_rc_box_release_full((FbPicture *)picture, picture_clear);
}

static GMutex arrival_mutex;
static GCond arrival;

void fb_picture_set_missing_rows(FbPicture *picture, int count) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&arrival_mutex);
  picture->missing_rows = count;
  g_cond_broadcast(&arrival);
}

void fb_picture_await(const FbPicture *picture, int bottom) {
  const int unneeded = MAX(fb_rect_bottom(picture->area) - bottom, 0);
  if (picture->missing_rows <= unneeded)
    return;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&arrival_mutex);
  while (picture->missing_rows > unneeded)
    g_cond_wait(&arrival, &arrival_mutex);
}
