// SPDX-License-Identifier: GPL-3.0-or-later
// An export renders each frame once onto a reel, plays the reel to an encoder, and only then
// touches the file.
#include "core/movie/private.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

const char *const fb_movie_extensions[] = {"mp4", "webp", "gif"};

static const struct {
  GBytes *(*encode)(const FbExport *export, GError **error);
  int least_side, most_side;
} encoders[] = {
    [FB_MOVIE_MP4] = {fb_mp4_encode, 2, 16384},
    [FB_MOVIE_WEBP] = {fb_webp_encode, 1, 16383},
    [FB_MOVIE_GIF] = {FB_WITH_GIF ? fb_gif_encode : NULL, 1, 65535},
};

// Of the progress bar. Encoding takes the longer.
static const double rendering_share = 0.3;

FbMovieType fb_movie_type(const char *path) {
  const char *point = strrchr(path, '.');
  FbMovieType type = 0;
  while (type < FB_N_MOVIE_TYPES &&
         !(point && g_ascii_strcasecmp(point + 1, fb_movie_extensions[type]) == 0))
    type++;
  return type;
}

FbSize fb_movie_file_size(const FbSettings *settings, FbSize layer, FbMovieType type) {
  const FbSize size = fb_movie_size(settings, layer);
  return type == FB_MOVIE_MP4 ? (FbSize){size.width & ~1, size.height & ~1} : size;
}

bool fb_movie_can_encode(FbMovieType type, GError **error) {
  if (type == FB_MOVIE_GIF && !FB_WITH_GIF)
    return fb_fail(
        error, FB_ERROR_INPUT,
        _("This copy of Frostbloom was built without GIF. Choose WebP or MP4, or install "
          "giflib and libimagequant (libgif-dev and libimagequant-dev) and build it "
          "again."));
  return type != FB_MOVIE_MP4 || fb_mp4_available(error);
}

// ---- Checks

// Puts the file's name before the reason, and returns false.
static bool export_failed(const char *path, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  if (error && !g_error_matches(*error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_prefix_error(error, _("The animation cannot be exported to %s. "), name);
  return false;
}

static char *file_identity(const char *path) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileInfo) info = g_file_query_info(file, G_FILE_ATTRIBUTE_ID_FILE, 0, NULL, NULL);
  return info ? g_strdup(g_file_info_get_attribute_string(info, G_FILE_ATTRIBUTE_ID_FILE)) : NULL;
}

bool fb_movie_spares(const FbSettings *settings, const char *source, GError **error) {
  g_autofree char *target = file_identity(settings->movie.file);
  g_autofree char *kept = source ? file_identity(source) : NULL;
  if (!target || g_strcmp0(target, kept) != 0)
    return true;
  fb_fail(error, FB_ERROR_INPUT,
          _("That is the file of the photo or of its depth. Choose another name."));
  return export_failed(settings->movie.file, error);
}

// GIMP 3 does not know the file of an image that a script loaded. A still is no earlier export, so
// it may be that file. The mark of an animation is in its header, after any palette.
static bool spares_stills(const char *path, GError **error) {
  char head[1024];
  FILE *file = fb_movie_type(path) == FB_MOVIE_MP4 ? NULL : g_fopen(path, "rb");
  if (!file)
    return true;
  const size_t length = fread(head, 1, sizeof head, file);
  (void)fclose(file);
  for (size_t i = 0; i + 8 <= length; i++)
    if (memcmp(head + i, "ANIM", 4) == 0 || memcmp(head + i, "NETSCAPE", 8) == 0)
      return true;
  if (length == 0)
    return true;
  fb_fail(error, FB_ERROR_INPUT,
          _("That is a still picture, and may be the file of the photo or of its depth. Choose "
            "another name, or delete it first."));
  return export_failed(path, error);
}

static bool check_destination(const char *name, GError **error) {
  g_autofree char *path = fb_path_follow_links(name);
  g_autofree char *folder = g_path_get_dirname(path);
  if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
    return fb_fail(error, FB_ERROR_INPUT, _("Its folder does not exist."));
  if (g_access(folder, W_OK) != 0)
    return fb_fail(error, FB_ERROR_INPUT, _("Its folder is read-only."));
  GStatBuf facts;
  if (g_stat(path, &facts) != 0)
    return errno == ENOENT || fb_fail(error, FB_ERROR_INPUT, "%s.", g_strerror(errno));
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return fb_fail(error, FB_ERROR_INPUT, _("That is not an ordinary file."));
  return ((facts.st_mode & 0222) && g_access(path, W_OK) == 0) ||
         fb_fail(error, FB_ERROR_INPUT, _("The file that it would replace is read-only."));
}

static bool check_sides(FbMovieType type, FbSize size, GError **error) {
  const int least = encoders[type].least_side, most = encoders[type].most_side;
  return (MIN(size.width, size.height) >= least && MAX(size.width, size.height) <= most) ||
         fb_fail(error, FB_ERROR_SETTING,
                 _("The frames are %d × %d pixels, and this type of file holds %d to %d a side. "
                   "Change “frame-size” or “frame-width”."),
                 size.width, size.height, least, most);
}

bool fb_movie_check(const FbSettings *settings, FbSize layer, GError **error) {
  const char *path = settings->movie.file;
  const FbMovieType type = fb_movie_type(path);
  if (!fb_settings_animate(settings))
    return fb_fail(error, FB_ERROR_SETTING,
                   _("“export” needs an animation. Set “frames” to 2 or more, and leave “output” "
                     "out."));
  if (type == FB_N_MOVIE_TYPES)
    return fb_fail(error, FB_ERROR_SETTING, _("“%s” cannot be “%s”. It must be %s."), "export",
                   path, _("a path that ends in .mp4, .webp or .gif"));
  if (!check_sides(type, fb_movie_size(settings, layer), error) ||
      !fb_movie_can_encode(type, error) || !check_destination(path, error))
    return export_failed(path, error);
  return fb_movie_spares(settings, settings->depth.file, error);
}

// ---- The work

static bool report_export(const FbExport *export, double fraction, GError **error) {
  if (export->progress)
    export->progress(fraction, export->progress_data);
  return !g_cancellable_set_error_if_cancelled(export->cancellable, error);
}

static bool is_translucent(const FbPicture *frame) {
  uint8_t all = UINT8_MAX;
  for (size_t i = 3; i < frame->stride * (size_t)frame->size.height; i += 4)
    all &= frame->pixels[i];
  return all != UINT8_MAX;
}

static bool fill_reel(FbExport *export, const FbJob *job, GError **error) {
  g_autoptr(FbFrames) frames = fb_frames_new(job, fb_reel_format(), error);
  const int count = (int)job->settings->frames;
  for (int i = 0; frames && i < count; i++) {
    const FbPicture *frame = fb_frames_next(frames, error);
    if (!frame || !fb_reel_append(export->reel, frame, error) ||
        !report_export(export, rendering_share * (i + 1) / count, error))
      return false;
    if (job->inputs->picture->format->alpha && !export->translucent)
      export->translucent = is_translucent(frame);
  }
  return frames != NULL;
}

bool fb_export_play(const FbExport *export, FbMovieClock clock, FbShowFunc *show, void *encoder,
                    GError **error) {
  const int count = fb_movie_shot_count(export->settings);
  for (int i = 0, now = 0; i < count; i++) {
    const FbShot shot = fb_movie_shot(export->settings, i);
    const int ticks = (int)lround((shot.start + shot.duration) / clock.tick) - now;
    if (ticks < clock.shortest && i < count - 1)
      continue;
    const FbPicture *picture = fb_reel_wind(export->reel, shot.frame, error);
    if (!picture || !show(encoder, picture, MAX(ticks, clock.shortest), error) ||
        !report_export(export, rendering_share + (1 - rendering_share) * i / count, error))
      return false;
    now += ticks;
  }
  return true;
}

// GLib writes a neighbor and renames it, and removes the neighbor if the disk is full.
static bool publish_movie(const char *name, GBytes *bytes, GError **error) {
  g_autofree char *path = fb_path_follow_links(name);
  GStatBuf old;
  const int mode = g_stat(path, &old) == 0 ? (int)old.st_mode & 0777 : 0666;
  size_t length = 0;
  const char *contents = g_bytes_get_data(bytes, &length);
  return g_file_set_contents_full(path, contents, (gssize)length,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  mode, error);
}

bool fb_movie_export(const FbJob *job, FbMovieProgress *progress, void *data, GError **error) {
  const FbSettings *settings = job->settings;
  const char *path = settings->movie.file;
  if (!fb_movie_check(settings, job->view.layer, error) ||
      !fb_movie_spares(settings, job->inputs->photo_file, error) ||
      (job->unattended && !job->inputs->photo_file && !spares_stills(path, error)))
    return false;
  const FbSize size = fb_movie_size(settings, job->view.layer);
  g_autoptr(FbReel) reel = fb_reel_new(size, error);
  FbExport export = {settings, job->view.layer,  size,     reel,
                     false,    job->cancellable, progress, data};
  if (!reel || !fill_reel(&export, job, error))
    return export_failed(path, error);
  g_autoptr(GBytes) bytes = encoders[fb_movie_type(path)].encode(&export, error);
  return (bytes && report_export(&export, 1, error) && publish_movie(path, bytes, error)) ||
         export_failed(path, error);
}
