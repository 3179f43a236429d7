// SPDX-License-Identifier: GPL-3.0-or-later
// What the files of the export have in common.
#pragma once

#include "core/movie/movie.h"

#include <stdio.h>

// ---- Temporary files, and the reel (reel.c)

// On Linux it has no name, so nothing stays behind when GIMP's Cancel button kills the process.
typedef struct {
  FILE *stream;
  char *path; // or NULL
} FbTemporary;

bool fb_temporary_open(FbTemporary *file, GError **error);
void fb_temporary_clear(FbTemporary *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbTemporary, fb_temporary_clear)

// Holds all the frames, as 8-bit sRGB with alpha, in the memory of one.
typedef struct FbReel FbReel;

FbReel *fb_reel_new(FbSize size, GError **error);
void fb_reel_free(FbReel *reel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbReel, fb_reel_free)

// All frames are appended before any is asked for.
bool fb_reel_append(FbReel *reel, const FbPicture *frame, GError **error);
// The picture lasts until the next call. The first frame and a neighbor of the last are quickest.
const FbPicture *fb_reel_wind(FbReel *reel, int frame, GError **error);

static inline const FbFormat *fb_reel_format(void) {
  return fb_format_named("R'G'B'A u8", NULL);
}

// ---- Playing the reel to an encoder (export.c)

typedef struct {
  const FbSettings *settings;
  FbSize layer, size;
  FbReel *reel;
  bool translucent; // somewhere, in some frame
  GCancellable *cancellable;
  FbMovieProgress *progress;
  void *progress_data;
} FbExport;

// What a type of file can say of time, in milliseconds.
typedef struct {
  double tick;  // every duration is a whole number of these
  int shortest; // in ticks
} FbMovieClock;

typedef bool FbShowFunc(void *encoder, const FbPicture *picture, int ticks, GError **error);

// Shows one loop. Rounding does not add up, and frames too short for the clock are dropped, so the
// loop keeps its length.
bool fb_export_play(const FbExport *export, FbMovieClock clock, FbShowFunc *show, void *encoder,
                    GError **error);

// ---- The encoders, which return the whole file. An error gives the reason alone.

bool fb_mp4_available(GError **error);
GBytes *fb_mp4_encode(const FbExport *export, GError **error);

GBytes *fb_webp_encode(const FbExport *export, GError **error);

// Only in a build with FB_WITH_GIF.
GBytes *fb_gif_encode(const FbExport *export, GError **error);
