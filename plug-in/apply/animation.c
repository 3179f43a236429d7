// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/apply/animation.h"

#include "core/movie/movie.h"
#include "plug-in/apply/stream.h"
#include "plug-in/apply/tiles.h"

#include <string.h>

static uint64_t frame_bytes(const FbFormat *format, FbSize size) {
  return (uint64_t)size.width * (uint64_t)size.height * (uint64_t)format->bytes_per_pixel;
}

bool fb_animation_check(const FbSettings *settings, const FbDrawable *layer, GError **error) {
  if (settings->movie.file)
    return fb_movie_check(settings, layer->size, error);
  const uint64_t frame = frame_bytes(layer->format, fb_movie_size(settings, layer->size));
  const uint64_t most_frames = fb_physical_memory() / 2 / frame;
  if ((uint64_t)settings->frames <= most_frames)
    return true;
  g_autofree char *size = g_format_size(frame * (uint64_t)settings->frames);
  return fb_fail(error, FB_ERROR_MEMORY,
                 _("The frames would take %s, more than half of this computer's memory. Set "
                   "“frames” to %d or fewer, or choose a smaller “frame-size”."),
                 size, (int)MAX(most_frames, 1));
}

// fb_stream() would read them as it goes, but core/movie knows nothing of GIMP.
static bool read_missing_rows(const FbJob *job, const FbDrawable *layer, GError **error) {
  FbPicture *picture = (FbPicture *)job->inputs->picture;
  g_autoptr(GeglBuffer) buffer = fb_host_item_buffer(layer->id);
  while (picture->missing_rows > 0) {
    if (g_cancellable_set_error_if_cancelled(job->cancellable, error))
      return false;
    fb_tiles_read_strip(buffer, picture);
  }
  return true;
}

// ---- To a file

static void show_in_gimp(double fraction, void *data) {
  fb_host_progress(fraction);
}

static bool export_frames(const FbJob *job, const FbDrawable *layer, const FbCall *call,
                          GError **error) {
  FbItemInfo depth;
  g_autofree char *depth_file = call->depth != FB_NO_ID && fb_host_item_info(call->depth, &depth)
                                    ? fb_host_image_file(depth.image)
                                    : NULL;
  if (!fb_movie_spares(job->settings, depth_file, error))
    return false;
  // The dialog shows the progress itself. GIMP's would stay in sight for as long as that is open.
  if (!call->progress)
    fb_host_progress_begin(_("Exporting the animation"));
  return read_missing_rows(job, layer, error) &&
         fb_movie_export(job, call->progress ? call->progress : show_in_gimp, call->progress_data,
                         error);
}

// ---- To a new image

typedef struct {
  const FbJob *job;
  const FbDrawable *layer;
  const FbCall *call;
  GError **error;
  FbSize size;
  FbImageId image;
  FbItemId top; // FB_NO_ID unless every frame has been written
} Animation;

// A blank frame, as a new layer is. NULL if that would take too much memory.
static FbPicture *mirror_for(const FbFormat *format, FbSize size) {
  const uint64_t bytes = frame_bytes(format, size);
  FbPicture *mirror =
      bytes <= 64 << 20 ? fb_picture_new(format, size, fb_rect_of_size(size), NULL) : NULL;
  if (mirror)
    memset(mirror->pixels, 0, (size_t)bytes);
  return mirror;
}

// A copy shares the tiles of its `model`, which is FB_NO_ID for the first.
static FbItemId add_layer(const Animation *self, int index, FbItemId model) {
  // Playback and the exporters read the words in brackets.
  g_autofree char *title = g_strdup_printf(_("Frame %d"), index + 1);
  g_autofree char *name = g_strdup_printf("%s (%dms) (replace)", title,
                                          fb_movie_shot(self->job->settings, index).duration);
  const FbItemId layer = model != FB_NO_ID
                             ? fb_host_layer_copy(model, name)
                             : fb_host_layer_new(self->image, name, fb_rect_of_size(self->size),
                                                 self->layer->format->alpha);
  fb_host_layer_insert(self->image, layer, FB_NO_ID);
  return layer;
}

static bool stream_frame(const Animation *self, int frame, const FbDestination *to) {
  FbSettings settings = *self->job->settings;
  FbJob job = *self->job;
  settings.frame = frame;
  job.settings = &settings;
  return fb_stream(&job, to, self->call, self->error);
}

static bool send_scaled_frame(const Animation *self, FbFrames *frames, const FbDestination *to) {
  const FbPicture *picture = fb_frames_next(frames, self->error);
  if (!picture)
    return false;
  g_autoptr(GeglBuffer) buffer = fb_host_item_buffer(to->item);
  fb_tiles_write(buffer, picture, 0, 0, to->mirror);
  fb_host_progress(to->progress_to);
  if (self->call->progress)
    self->call->progress(to->progress_to, self->call->progress_data);
  return true;
}

// Most of a frame is as the last one was, and only the rest is sent. The way back is all copies.
static void write_layers(void *data) {
  Animation *self = data;
  const FbSettings *settings = self->job->settings;
  const FbDrawable *layer = self->layer;
  const int count = (int)settings->frames;
  fb_host_progress_begin(fb_call_title(self->call));
  g_autoptr(FbFrames) scaled = NULL;
  if (fb_view_is_scaled((FbView){layer->size, self->size}) &&
      !(read_missing_rows(self->job, layer, self->error) &&
        (scaled = fb_frames_new(self->job, layer->format, self->error))))
    return;

  g_autofree FbItemId *layers = g_new(FbItemId, count);
  g_autoptr(FbPicture) mirror = mirror_for(layer->format, self->size);
  FbDestination to = {.item = FB_NO_ID,
                      .format = layer->format,
                      .area = fb_rect_of_size(self->size),
                      .mirror = mirror,
                      .source = layer};
  for (int i = 0; i < count; i++) {
    layers[i] = to.item = add_layer(self, i, to.item);
    to.progress_from = i / (double)count;
    to.progress_to = (i + 1) / (double)count;
    if (!(scaled ? send_scaled_frame(self, scaled, &to) : stream_frame(self, i, &to)))
      return;
  }
  self->top = to.item;
  for (int i = count; i < fb_movie_shot_count(settings); i++)
    self->top = add_layer(self, i, layers[fb_movie_shot(settings, i).frame]);
}

FbItemId fb_animation_write(const FbJob *job, const FbDrawable *layer, const FbCall *call,
                            GError **error) {
  if (job->settings->movie.file)
    return export_frames(job, layer, call, error) ? layer->id : FB_NO_ID;
  const FbSize size = fb_movie_size(job->settings, layer->size);
  const FbImageId image = fb_host_image_new(layer->info.image, size);
  Animation animation = {job, layer, call, error, size, image, FB_NO_ID};
  fb_host_image_fill(image, write_layers, &animation);
  if (animation.top == FB_NO_ID)
    fb_host_image_delete(image);
  else
    fb_host_image_finish(image, call->interactive);
  return animation.top;
}
