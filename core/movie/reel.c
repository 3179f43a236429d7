// SPDX-License-Identifier: GPL-3.0-or-later
// Keeps the rendered frames in a temporary file, so that none is rendered twice: a GIF needs them
// all for its palette before it can write the first, and the way back shows them in reverse.
//
// A frame is stored as its exclusive-or with the one before, without the chunks where that is 0.
// The same record therefore steps forwards and backwards.
#include "core/movie/private.h"

#include <errno.h>
#include <glib/gstdio.h>

// ---- Temporary files

static bool temporary_failed(GError **error) {
  const char *reason = g_strerror(errno);
  g_autofree char *folder = g_filename_display_name(g_get_tmp_dir());
  return fb_fail(error, FB_ERROR_INPUT, _("The frames cannot be kept in the folder %s: %s."),
                 folder, reason);
}

bool fb_temporary_open(FbTemporary *file, GError **error) {
  const int descriptor = g_file_open_tmp("frostbloom-XXXXXX", &file->path, error);
  if (descriptor < 0)
    return false;
#ifdef __linux__
  g_unlink(file->path);
  g_clear_pointer(&file->path, g_free);
#endif
  file->stream = fdopen(descriptor, "w+b");
  return file->stream || temporary_failed(error);
}

void fb_temporary_clear(FbTemporary *file) {
  if (file->stream)
    (void)fclose(file->stream);
  if (file->path)
    g_unlink(file->path);
  g_free(file->path);
}

// ---- The reel

enum { CHUNK = 256 }; // bytes

struct FbReel {
  FbTemporary file; // for each frame, a flag for each chunk, and then the chunks that are flagged
  GArray *records;  // of fpos_t: where each frame's begins
  FbPicture *picture;
  int frame; // that the picture holds; at -1 it is all zeros
  size_t bytes, chunks;
  bool *flags;
};

static void rewind_reel(FbReel *self) {
  memset(self->picture->pixels, 0, self->bytes);
  self->frame = -1;
}

FbReel *fb_reel_new(FbSize size, GError **error) {
  g_autoptr(FbReel) self = g_new0(FbReel, 1);
  self->records = g_array_new(FALSE, FALSE, sizeof(fpos_t));
  self->picture = fb_picture_new(fb_reel_format(), size, fb_rect_of_size(size), error);
  if (!self->picture || !fb_temporary_open(&self->file, error))
    return NULL;
  self->bytes = self->picture->stride * (size_t)size.height;
  self->chunks = (self->bytes - 1) / CHUNK + 1;
  self->flags = g_new(bool, self->chunks);
  rewind_reel(self);
  return g_steal_pointer(&self);
}

void fb_reel_free(FbReel *reel) {
  fb_temporary_clear(&reel->file);
  g_array_unref(reel->records);
  g_clear_pointer(&reel->picture, fb_picture_unref);
  g_free(reel->flags);
  g_free(reel);
}

static size_t chunk_bytes(const FbReel *self, size_t chunk) {
  return MIN(CHUNK, self->bytes - chunk * CHUNK);
}

static void exclusive_or(uint8_t *restrict into, const uint8_t *restrict with, size_t count) {
  for (size_t i = 0; i < count; i++)
    into[i] ^= with[i];
}

bool fb_reel_append(FbReel *reel, const FbPicture *frame, GError **error) {
  FILE *stream = reel->file.stream;
  uint8_t *held = reel->picture->pixels;
  for (size_t i = 0; i < reel->chunks; i++)
    reel->flags[i] = memcmp(held + i * CHUNK, frame->pixels + i * CHUNK, chunk_bytes(reel, i)) != 0;
  fpos_t start;
  bool written = fgetpos(stream, &start) == 0 && fwrite(reel->flags, reel->chunks, 1, stream) == 1;
  for (size_t i = 0; written && i < reel->chunks; i++) {
    if (!reel->flags[i])
      continue;
    const size_t count = chunk_bytes(reel, i);
    exclusive_or(held + i * CHUNK, frame->pixels + i * CHUNK, count);
    written = fwrite(held + i * CHUNK, count, 1, stream) == 1;
    memcpy(held + i * CHUNK, frame->pixels + i * CHUNK, count);
  }
  g_array_append_val(reel->records, start);
  reel->frame++;
  return (written && fflush(stream) == 0) || temporary_failed(error);
}

static bool apply_record(FbReel *self, int frame) {
  FILE *stream = self->file.stream;
  if (fsetpos(stream, &g_array_index(self->records, fpos_t, frame)) != 0 ||
      fread(self->flags, self->chunks, 1, stream) != 1)
    return false;
  for (size_t i = 0; i < self->chunks; i++) {
    uint8_t difference[CHUNK];
    if (!self->flags[i])
      continue;
    if (fread(difference, chunk_bytes(self, i), 1, stream) != 1)
      return false;
    exclusive_or(self->picture->pixels + i * CHUNK, difference, chunk_bytes(self, i));
  }
  return true;
}

const FbPicture *fb_reel_wind(FbReel *reel, int frame, GError **error) {
  if (frame + 1 < reel->frame - frame)
    rewind_reel(reel);
  while (reel->frame != frame)
    if (!apply_record(reel, reel->frame < frame ? ++reel->frame : reel->frame--)) {
      temporary_failed(error);
      return NULL;
    }
  return reel->picture;
}
