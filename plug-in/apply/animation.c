// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/apply/animation.h"

#include "plug-in/apply/stream.h"

#include <unistd.h>

bool fb_animation_check(const FbSettings *settings, const FbDrawable *layer, GError **error) {
  const uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
  const uint64_t frame = (uint64_t)layer->size.width * (uint64_t)layer->size.height *
                         (uint64_t)layer->format->bytes_per_pixel;
  const uint64_t most_frames = memory / 2 / frame;
  if ((uint64_t)settings->spread.frames <= most_frames)
    return true;
  g_autofree char *size = g_format_size(frame * (uint64_t)settings->spread.frames);
  return fb_fail(error, FB_ERROR_MEMORY,
                 _("The frames would take %s, more than half of this computer's memory. Set "
                   "“frames” to %d or fewer, or scale the image down."),
                 size, (int)MAX(most_frames, 1));
}

static FbItemId add_frame(const FbJob *job, const FbDrawable *layer, FbImageId image,
                          const FbCall *call, GError **error) {
  const FbSpreadSettings *spread = &job->settings->spread;
  const FbRect whole = fb_rect_of_size(layer->size);
  // Playback and the exporters read the words in brackets.
  g_autofree char *title = g_strdup_printf(_("Frame %d"), spread->frame + 1);
  g_autofree char *name = g_strdup_printf("%s (%dms) (replace)", title, (int)spread->frame_time);
  const FbDestination to = {
      .item = fb_host_layer_new(image, name, whole, layer->format->alpha),
      .format = layer->format,
      .area = whole,
      .source = layer,
      .progress_from = spread->frame / (double)spread->frames,
      .progress_to = (spread->frame + 1) / (double)spread->frames,
  };
  fb_host_layer_insert(image, to.item, FB_NO_ID);
  return fb_stream(job, &to, call, error) ? to.item : FB_NO_ID;
}

FbItemId fb_animation_write(const FbJob *job, const FbDrawable *layer, const FbCall *call,
                            GError **error) {
  const FbImageId image = fb_host_image_new(layer->info.image, layer->size);
  FbSettings settings = *job->settings;
  FbJob frame_job = *job;
  frame_job.settings = &settings;
  FbItemId top = FB_NO_ID;
  for (int frame = 0; frame < settings.spread.frames; frame++) {
    settings.spread.frame = frame;
    top = add_frame(&frame_job, layer, image, call, error);
    if (top == FB_NO_ID) {
      fb_host_image_delete(image);
      return FB_NO_ID;
    }
  }
  fb_host_image_finish(image, call->interactive);
  return top;
}
