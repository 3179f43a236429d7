// SPDX-License-Identifier: GPL-3.0-or-later
// An animation as it is shown: the order, times and size of its frames, and their way into a file.
// The settings given to these functions are those for which fb_settings_animate() holds.
#pragma once

#include "core/render.h"

// ---- The timeline (timeline.c). Times are in milliseconds.

// One showing of a frame. There and back, all frames but the first and the last have two.
typedef struct {
  int frame;
  int start, duration;
} FbShot;

// These are of one loop.
int fb_movie_shot_count(const FbSettings *settings);
int fb_movie_duration(const FbSettings *settings);
FbShot fb_movie_shot(const FbSettings *settings, int index);

// What shows at `time`, which may lie in any loop.
FbShot fb_movie_shot_at(const FbSettings *settings, int64_t time);

// It has the layer's shape, and is never larger.
FbSize fb_movie_size(const FbSettings *settings, FbSize layer);

// ---- Frames at that size (frames.c)

typedef struct FbFrames FbFrames;

// `job` has a memo and a full-size view, and must outlive this. `format` is in the picture's color
// space, or in sRGB.
FbFrames *fb_frames_new(const FbJob *job, const FbFormat *format, GError **error);
void fb_frames_free(FbFrames *frames);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbFrames, fb_frames_free)

// Renders the next frame, starting with the first. The picture lasts until the next call.
const FbPicture *fb_frames_next(FbFrames *frames, GError **error);

// ---- Export (export.c)

typedef enum { FB_MOVIE_MP4, FB_MOVIE_WEBP, FB_MOVIE_GIF, FB_N_MOVIE_TYPES } FbMovieType;

// Without the point.
extern const char *const fb_movie_extensions[FB_N_MOVIE_TYPES];

// By the extension, in any letter case. FB_N_MOVIE_TYPES if it is none of them.
FbMovieType fb_movie_type(const char *path);

// As fb_movie_size(), but an MP4 leaves out an odd last row or column.
FbSize fb_movie_file_size(const FbSettings *settings, FbSize layer, FbMovieType type);

// Is its encoder there? If not, the error says what to install.
bool fb_movie_can_encode(FbMovieType type, GError **error);

// Refuses, before any work, an `export` that cannot succeed or that would replace `depth-file`.
bool fb_movie_check(const FbSettings *settings, FbSize layer, GError **error);

// Refuses an `export` that would replace `source`, by whatever name. `source` may be NULL.
bool fb_movie_spares(const FbSettings *settings, const char *source, GError **error);

typedef void FbMovieProgress(double fraction, void *data);

// Renders the frames in sRGB, and writes a loop to the file that `export` names. That file changes
// in one step, and not at all on failure. `job` is as for fb_frames_new(). `progress` is called on
// this thread after each frame, and may be NULL.
bool fb_movie_export(const FbJob *job, FbMovieProgress *progress, void *data, GError **error);
