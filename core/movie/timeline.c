// SPDX-License-Identifier: GPL-3.0-or-later
// When each frame shows, and how large it is. The dialog's playback, the new image and every
// exported file follow this one timeline.
#include "core/movie/movie.h"

int fb_movie_shot_count(const FbSettings *settings) {
  const int frames = (int)settings->frames;
  return settings->movie.there_and_back ? 2 * frames - 2 : frames;
}

static int shot_start(const FbSettings *settings, int index) {
  return (int)(index * settings->frame_time + (index > 0 ? settings->movie.hold_start : 0) +
               (index >= settings->frames ? settings->movie.hold_end : 0));
}

int fb_movie_duration(const FbSettings *settings) {
  return shot_start(settings, fb_movie_shot_count(settings));
}

FbShot fb_movie_shot(const FbSettings *settings, int index) {
  const int last = (int)settings->frames - 1, start = shot_start(settings, index);
  return (FbShot){index <= last ? index : 2 * last - index, start,
                  shot_start(settings, index + 1) - start};
}

FbShot fb_movie_shot_at(const FbSettings *settings, int64_t time) {
  const int64_t in_loop = time % fb_movie_duration(settings);
  int index = 0;
  while (shot_start(settings, index + 1) <= in_loop)
    index++;
  return fb_movie_shot(settings, index);
}

// Video needs even sides.
static int scaled_side(int side, double scale) {
  return CLAMP(2 * (int)lround(side * scale / 2), MIN(side, 2), side);
}

FbSize fb_movie_size(const FbSettings *settings, FbSize layer) {
  static const FbSize screens[] = {
      [FB_FRAMES_AUTO] = {1920, 1080},  [FB_FRAMES_2160P] = {3840, 2160},
      [FB_FRAMES_1080P] = {1920, 1080}, [FB_FRAMES_720P] = {1280, 720},
      [FB_FRAMES_480P] = {854, 480},
  };
  const FbMovieSettings *movie = &settings->movie;
  if (movie->width >= layer.width)
    return layer;
  if (movie->width > 0)
    return (FbSize){(int)movie->width,
                    scaled_side(layer.height, (double)movie->width / layer.width)};
  if (movie->size == FB_FRAMES_FULL || (movie->size == FB_FRAMES_AUTO && !movie->file))
    return layer;
  const FbSize screen = screens[movie->size];
  const double scale = fmin((double)screen.width / MAX(layer.width, layer.height),
                            (double)screen.height / MIN(layer.width, layer.height));
  return scale < 1 ? (FbSize){scaled_side(layer.width, scale), scaled_side(layer.height, scale)}
                   : layer;
}
