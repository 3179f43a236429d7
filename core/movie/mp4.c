// SPDX-License-Identifier: GPL-3.0-or-later
// H.264 in MP4, by the ffmpeg program. Its libraries are too large to load on every call, and it is
// needed only here. The file is of the kind that phones, browsers and social sites all take: 8-bit
// 4:2:0, a constant frame rate, even sides, and the index at the front.
#include "core/movie/private.h"

#include <signal.h>
#include <unistd.h>

typedef struct {
  const FbExport *export;
  GSubprocess *process;
  FbPicture *frame; // as ffmpeg is given it: opaque, and of even size
} Mp4Encoder;

static char *find_ffmpeg(GError **error) {
  const char *named = g_getenv("FROSTBLOOM_FFMPEG");
  char *program = g_find_program_in_path(named && *named ? named : "ffmpeg");
  if (!program)
    fb_fail(error, FB_ERROR_INPUT,
            _("MP4 needs the program ffmpeg, which was not found. Install it (on Debian and "
              "Ubuntu: sudo apt install ffmpeg), or choose WebP or GIF."));
  return program;
}

bool fb_mp4_available(GError **error) {
  g_autofree char *program = find_ffmpeg(error);
  return program != NULL;
}

// The rate is the animation's own if that is from 25 to 60 a second. A slower one repeats each
// frame equally often, and a faster one drops some.
static int ticks_in_frame(const FbSettings *settings) {
  return (int)(settings->frame_time - 1) / 40 + 1;
}

static int video_frame_time(const FbSettings *settings) {
  return settings->frame_time < 17 ? 20 : (int)settings->frame_time;
}

static GSubprocess *start_ffmpeg(const FbSettings *settings, FbSize size, const FbTemporary *draft,
                                 GError **error) {
  g_autofree char *program = find_ffmpeg(error);
  if (!program)
    return NULL;
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_SILENCE |
                                G_SUBPROCESS_FLAGS_STDERR_PIPE);
#ifdef __linux__
  g_subprocess_launcher_take_fd(launcher, dup(fileno(draft->stream)), 3);
  const char *output = "/proc/self/fd/3";
#else
  const char *output = draft->path;
#endif
  // The pixels keep sRGB's curve, and the tags say so. Left to itself ffmpeg would convert with the
  // matrix of BT.601 and tag nothing, and players would guess BT.709. Quality 90 is x264's rate
  // factor 17, about where its losses stop being visible; 0 would need a profile that few can play.
  g_autofree char *words = g_strdup_printf(
      "-loglevel error -f rawvideo -pixel_format rgb0 -video_size %dx%d -framerate %d/%d -i pipe:0 "
      "-vf scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p,"
      "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1,setsar=1 "
      "-c:v libx264 -preset fast -profile:v high -crf %d -movflags +faststart+write_colr -f mp4 -y",
      size.width, size.height, 1000 * ticks_in_frame(settings), video_frame_time(settings),
      (int)(47 - settings->movie.quality / 3));
  g_auto(GStrv) options = g_strsplit(words, " ", -1);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add(builder, program);
  g_strv_builder_addv(builder, (const char **)options);
  g_strv_builder_add(builder, output);
  g_auto(GStrv) command = g_strv_builder_end(builder);
  return g_subprocess_launcher_spawnv(launcher, (const char *const *)command, error);
}

// Video has no alpha, so the picture is laid on white, as it would be in a JPEG.
static void flatten_for_video(const Mp4Encoder *self, const FbPicture *picture) {
  const FbPicture *frame = self->frame;
  fb_picture_copy(frame, picture, frame->area);
  const uint8_t *end = frame->pixels + frame->stride * (size_t)frame->size.height;
  for (uint8_t *rgba = frame->pixels; self->export->translucent && rgba < end; rgba += 4)
    for (int c = 0; c < 3; c++)
      rgba[c] = (uint8_t)(UINT8_MAX - ((UINT8_MAX - rgba[c]) * rgba[3] + 127) / UINT8_MAX);
}

static bool show_in_mp4(void *encoder, const FbPicture *picture, int ticks, GError **error) {
  const Mp4Encoder *self = encoder;
  const FbPicture *frame = self->frame;
  flatten_for_video(self, picture);
  for (int i = 0; i < ticks; i++)
    if (!fb_write_to_process(self->process, frame->pixels,
                             frame->stride * (size_t)frame->size.height, error))
      return false;
  return true;
}

// Waits for its end. Some releases exit with 0 on a full disk, so any complaint is a failure.
static bool finish_ffmpeg(GSubprocess *process, GError **error) {
  char said[4096] = "";
  g_output_stream_close(g_subprocess_get_stdin_pipe(process), NULL, NULL);
  GInputStream *complaints = g_subprocess_get_stderr_pipe(process);
  g_input_stream_read_all(complaints, said, sizeof said - 1, NULL, NULL, NULL);
  g_input_stream_close(complaints, NULL, NULL);
  if (g_subprocess_wait_check(process, NULL, NULL) && !strstr(said, "rror "))
    return true;
  if (strstr(said, "libx264'") || strstr(said, "'preset'"))
    return fb_fail(error, FB_ERROR_INPUT,
                   _("This ffmpeg has no H.264 encoder. Install one that has libx264, or choose "
                     "WebP or GIF."));
  said[strcspn(said, "\r\n")] = '\0';
  g_autofree char *reason = g_utf8_make_valid(said, -1);
  return fb_fail(error, FB_ERROR_INPUT, _("ffmpeg stopped before it was done. %s"), reason);
}

static void stop_ffmpeg(GCancellable *cancellable, void *process) {
  g_subprocess_force_exit(process);
}

GBytes *fb_mp4_encode(const FbExport *export, GError **error) {
#ifdef SIGPIPE
  (void)signal(SIGPIPE, SIG_IGN); // as libgimp does: a dead ffmpeg must only fail the write
#endif
  const FbSettings *settings = export->settings;
  const FbSize size = fb_movie_file_size(settings, export->layer, FB_MOVIE_MP4);
  g_auto(FbTemporary) draft = {0};
  g_autoptr(FbPicture) frame = fb_picture_new(fb_reel_format(), size, fb_rect_of_size(size), error);
  g_autoptr(GSubprocess) process = frame && fb_temporary_open(&draft, error)
                                       ? start_ffmpeg(settings, size, &draft, error)
                                       : NULL;
  if (!process)
    return NULL;

  // Killing it closes its pipes, which wakes this thread wherever it waits.
  GCancellable *cancellable = export->cancellable;
  const gulong handler =
      cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(stop_ffmpeg), process, NULL) : 0;
  const FbMovieClock clock = {(double)video_frame_time(settings) / ticks_in_frame(settings), 1};
  g_autoptr(GError) ours = NULL, its = NULL;
  fb_export_play(export, clock, show_in_mp4, &(Mp4Encoder){export, process, frame}, &ours);
  finish_ffmpeg(process, &its);
  g_cancellable_disconnect(cancellable, handler);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  if (its || ours) {
    g_propagate_error(error, its ? g_steal_pointer(&its) : g_steal_pointer(&ours));
    return NULL;
  }
  // A copy, since Windows cannot delete a file that is mapped.
  g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fileno(draft.stream), FALSE, error);
  return file ? g_bytes_new(g_mapped_file_get_contents(file), g_mapped_file_get_length(file))
              : NULL;
}
