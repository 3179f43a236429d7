// SPDX-License-Identifier: GPL-3.0-or-later
// Animated WebP, by libwebp, which stores of each frame only what has changed.
#include "core/movie/private.h"

#include <errno.h>
#include <stdlib.h>
#include <webp/encode.h>
#include <webp/mux.h>

typedef struct {
  WebPAnimEncoder *library;
  WebPConfig config;
  WebPPicture canvas; // what the library was last given
  int tolerance;      // in levels
  FbPicture *ends[2]; // the first and the last frame
  int time, turn;     // in milliseconds: the present, and when the way back begins
} WebpEncoder;

static bool webp_failed(const WebpEncoder *self, GError **error) {
  return !g_cancellable_set_error_if_cancelled(self->canvas.user_data, error) &&
         fb_fail(error, FB_ERROR_MEMORY, _("The encoder failed: %s"),
                 self->library ? WebPAnimEncoderGetError(self->library) : g_strerror(ENOMEM));
}

static int webp_may_go_on(int percent, const WebPPicture *picture) {
  return !g_cancellable_is_cancelled(picture->user_data);
}

static uint32_t pack_argb(const uint8_t *rgba) {
  return (uint32_t)rgba[3] << 24 | (uint32_t)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]);
}

static bool within_tolerance(uint32_t a, uint32_t b, int tolerance) {
  bool close = a >> 24 == b >> 24;
  for (int shift = 0; shift < 24; shift += 8)
    close &= abs((uint8_t)(a >> shift) - (uint8_t)(b >> shift)) <= tolerance;
  return close;
}

// The library takes a pixel for unchanged if it is within a tolerance of the frame before, so a
// slow fade would never arrive and would leave gray blocks behind. Here a pixel waits until its
// changes add up to more than that. Once it is near its color in `goal` it goes straight there,
// since the step that remained would be too small ever to be taken.
static void update_canvas(WebpEncoder *self, const FbPicture *picture, const FbPicture *goal) {
  const int tolerance = self->tolerance;
  for (int y = 0; y < picture->size.height; y++) {
    const uint8_t *row = fb_picture_at(picture, 0, y), *goal_row = fb_picture_at(goal, 0, y);
    uint32_t *shown = self->canvas.argb + (ptrdiff_t)y * self->canvas.argb_stride;
    for (int x = 0; x < picture->size.width; x++) {
      const uint32_t now = pack_argb(row + 4 * x), end = pack_argb(goal_row + 4 * x);
      if (self->time == 0)
        shown[x] = now;
      else if (shown[x] != now && !within_tolerance(now, shown[x], tolerance))
        shown[x] = within_tolerance(now, end, tolerance) ? end : now;
    }
  }
}

static bool show_in_webp(void *encoder, const FbPicture *picture, int ticks, GError **error) {
  WebpEncoder *self = encoder;
  update_canvas(self, picture, self->ends[self->time < self->turn]);
  const bool added = WebPAnimEncoderAdd(self->library, &self->canvas, self->time, &self->config);
  self->time += ticks;
  return added || webp_failed(self, error);
}

static bool copy_ends(WebpEncoder *self, const FbExport *export, GError **error) {
  const FbShot last = fb_movie_shot(export->settings, (int)export->settings->frames - 1);
  self->turn = last.start + last.duration;
  for (int i = 1; i >= 0; i--) {
    const FbPicture *end = fb_reel_wind(export->reel, i * last.frame, error);
    if (!end || !(self->ends[i] = fb_picture_new(end->format, end->size, end->area, error)))
      return false;
    fb_picture_copy(self->ends[i], end, end->area);
  }
  return true;
}

static bool start_webp(WebpEncoder *self, const FbExport *export) {
  const int quality = (int)export->settings->movie.quality;
  WebPAnimEncoderOptions options;
  if (!WebPAnimEncoderOptionsInit(&options) || !WebPConfigInit(&self->config) ||
      !WebPPictureInit(&self->canvas))
    return false;
  self->config.lossless = quality == 100;
  self->config.quality = self->config.lossless ? 25 : (float)quality; // then it is the effort
  self->config.thread_level = 1;
  // As in QualityToMaxDiff() of the library's anim_encode.c.
  self->tolerance = self->config.lossless ? 0 : (int)lround(31 - 30 * sqrt(quality / 100.0));
  self->canvas.use_argb = TRUE;
  self->canvas.width = export->size.width;
  self->canvas.height = export->size.height;
  self->canvas.progress_hook = webp_may_go_on;
  self->canvas.user_data = export->cancellable;
  options.kmax = 0; // no key frames, at each of which the whole picture would flicker
  options.anim_params.bgcolor = 0;
  self->library = WebPAnimEncoderNew(export->size.width, export->size.height, &options);
  return self->library && WebPPictureAlloc(&self->canvas);
}

GBytes *fb_webp_encode(const FbExport *export, GError **error) {
  const FbMovieClock clock = {1, 11}; // browsers show a frame of 10 ms or less for 100 ms
  WebpEncoder self = {0};
  WebPData file = {0};
  const bool encoded = copy_ends(&self, export, error) &&
                       (start_webp(&self, export) || webp_failed(&self, error)) &&
                       fb_export_play(export, clock, show_in_webp, &self, error) &&
                       ((WebPAnimEncoderAdd(self.library, NULL, self.time, NULL) &&
                         WebPAnimEncoderAssemble(self.library, &file)) ||
                        webp_failed(&self, error));
  WebPAnimEncoderDelete(self.library);
  WebPPictureFree(&self.canvas);
  for (int i = 0; i < 2; i++)
    g_clear_pointer(&self.ends[i], fb_picture_unref);
  return encoded ? g_bytes_new_with_free_func(file.bytes, file.size, WebPFree, (void *)file.bytes)
                 : NULL;
}
