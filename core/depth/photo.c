// SPDX-License-Identifier: GPL-3.0-or-later
// Depth for a photo that has no map beside it: the one that a phone saved in its file, or a model's
// estimate.
//
// The file knows nothing of what has been done to the layer since it was opened. So its map is
// tried in each orientation that has the layer's shape, and is used only in one in which no other
// placement lines up clearly better. That follows flips, turns and scaling, and notices a crop.
#include "core/depth/private.h"

#include "build-config.h"
#include "core/io/io.h"
#include "core/model/model.h"

// ---- Embedded depth

static FbDepthSource *line_up_embedded(const FbPictureFile *file, const FbPicture *layer,
                                       GError **error) {
  const FbRect place = fb_rect_of_size(layer->size);
  FbEdgeField *edges = fb_edge_field_new(layer);
  g_autoptr(FbDepthSource) best = NULL;
  float best_score = -INFINITY;
  // The file's own orientation comes first, and so wins where the map has no outlines to go by.
  for (int i = 0; i < 8; i++) {
    const int orientation = (file->orientation - 1 + i) % 8 + 1;
    const FbSize stored = file->picture->size;
    const FbSize size =
        fb_orientation(orientation).transposed ? (FbSize){stored.height, stored.width} : stored;
    // A map's size is rounded to whole pixels, which changes its shape by less than this.
    const double stretch = (double)size.width * place.height / ((double)size.height * place.width);
    g_autoptr(FbPicture) turned =
        fabs(log(stretch)) < 0.01 ? fb_picture_turn(file->picture, orientation, NULL) : NULL;
    if (!turned)
      continue;
    FbDepthSource *source = fb_depth_source_of_reciprocal(turned, file->levels, edges);
    const float score = fb_alignment_score(source->outlines, edges, place);
    if (score > best_score) {
      g_clear_pointer(&best, fb_depth_source_unref);
      best = g_atomic_rc_box_acquire(source);
      best_score = score;
    }
    fb_depth_source_unref(source);
  }
  const bool lines_up = best && fb_alignment_is_best(best->outlines, edges, place);
  g_atomic_rc_box_release(edges);
  if (!lines_up) {
    fb_fail(error, FB_ERROR_INPUT,
            _("The depth map in the photo's file no longer lines up with the layer, which may have "
              "been cropped. Set “depth-source” to photo or estimate."));
    return NULL;
  }
  best->origin = FB_DEPTH_EMBEDDED;
  best->fov = file->fov;
  return g_steal_pointer(&best);
}

static FbDepthSource *read_embedded(const FbInputs *inputs, GError **error) {
  g_auto(FbPictureFile) file = {0};
  const char *path = inputs->photo_file;
  if (!path) {
    fb_fail(error, FB_ERROR_INPUT,
            _("It is not known which photo's file this picture came from. Give that file as "
              "“depth-file”, or set “depth-source” to photo or estimate."));
    return NULL;
  }
  g_autofree char *name = g_filename_display_basename(path);
  // Without libheif nothing is known of a HEIC photo's map, and reading it says so.
  const bool unknown =
      !FB_WITH_HEIF && g_regex_match_simple("\\.hei[cf]$", name, G_REGEX_CASELESS, 0);
  if (!unknown && !fb_file_has_embedded_depth(path)) {
    fb_fail(error, FB_ERROR_INPUT,
            _("%s holds no depth map. Set “depth-source” to photo or estimate."), name);
    return NULL;
  }
  if (!fb_file_read(&file, path, FB_READ_DEPTH, error)) {
    g_prefix_error(error, _("Cannot read the depth map in %s: "), name);
    return NULL;
  }
  if (file.embedded)
    return line_up_embedded(&file, inputs->picture, error);
  fb_fail(error, FB_ERROR_INPUT,
          _("%s holds no depth map. Set “depth-source” to photo or estimate."), name);
  return NULL;
}

// ---- The estimate

static FbPicture *estimate_reciprocal(const FbJob *job, GError **error) {
  const FbPicture *layer = job->inputs->picture;
  g_autoptr(FbPicture) raw =
      fb_model_estimate(layer, job->settings->depth.model, job->cancellable, error);
  return raw ? fb_depth_calibrate(raw, layer, error) : NULL;
}

FbDepthSource *fb_depth_source_of_photo(const FbJob *job, GError **error) {
  const FbDepthSettings *settings = &job->settings->depth;
  const FbInputs *inputs = job->inputs;
  g_autofree char *key =
      g_strdup_printf("%u %d %p %s", inputs->picture->serial, settings->origin,
                      (const void *)settings->model, inputs->photo_file ? inputs->photo_file : "");
  FbDepthSource *source = fb_memo_find(job->memo, "depth-photo", key);
  if (source)
    return source;
  if (settings->origin != FB_DEPTH_ESTIMATE)
    source = read_embedded(inputs, settings->origin == FB_DEPTH_EMBEDDED ? error : NULL);
  if (!source && settings->origin != FB_DEPTH_EMBEDDED) {
    g_autoptr(FbPicture) estimate = estimate_reciprocal(job, error);
    if (!estimate)
      return NULL;
    source = fb_depth_source_of_reciprocal(estimate, 0, NULL);
    source->origin = FB_DEPTH_ESTIMATE;
  }
  if (source)
    fb_memo_keep(job->memo, "depth-photo", key, source, fb_depth_source_unref);
  return source;
}

// Kendall's rank correlation, over pairs of samples a fixed stride apart. The stride is near the
// golden section of their number, so that the pairs lie in all directions.
float fb_depth_agreement(const FbJob *job, const FbDepthSource *source) {
  const FbDepthInput *input = &job->inputs->depth;
  const FbSize map = fb_depth_map_size(&source->map), layer = job->view.layer;
  const bool by_position =
      !job->settings->depth.file && input->lined_up &&
      (input->x != 0 || input->y != 0 || map.width != layer.width || map.height != layer.height);
  g_autoptr(FbPicture) estimate = !by_position && fb_model_is_ready(job->settings->depth.model)
                                      ? estimate_reciprocal(job, NULL)
                                      : NULL;
  if (!estimate)
    return 0;
  const FbSize size = source->sample.size;
  const int count = size.width * size.height;
  g_autofree float *nearness = g_new(float, count);
  for (int i = 0; i < count; i++)
    nearness[i] = *(const float *)fb_picture_at(
        estimate, fb_nearest_sample(i % size.width, size.width, estimate->size.width),
        fb_nearest_sample(i / size.width, size.height, estimate->size.height));
  int concordant = 0, discordant = 0;
  for (int multiple = 1; multiple <= 8; multiple++)
    for (int i = 0; i < count; i++) {
      const int j = (i + (int)(multiple * 0.618034 * count)) % count;
      const float product =
          (source->sample.values[i] - source->sample.values[j]) * (nearness[i] - nearness[j]);
      concordant += product > 0;
      discordant += product < 0;
    }
  return (float)(concordant - discordant) / (float)MAX(concordant + discordant, 1);
}
