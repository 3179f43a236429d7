// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/source/source.h"

#include "core/depth/depth.h"
#include "core/depth/files/file.h"
#include "core/depth/source/import.h"
#include "core/depth/source/layout.h"
#include "core/pixels/codec.h"

#include <stdatomic.h>

enum { SAMPLE_SIDE = 192 };

static void source_clear(void *data) {
  FbDepthSource *source = data;
  fb_picture_unref(source->map.picture);
  g_clear_pointer(&source->map.colors, fb_color_map_free);
  g_free(source->map.byte_values);
  g_free(source->sample.values);
}

void fb_depth_source_unref(void *source) {
  g_atomic_rc_box_release_full(source, source_clear);
}

static void take_sample(const FbDepthMap *map, FbDepthSample *sample) {
  const FbSize size = sample->size = fb_size_within(fb_depth_map_size(map), SAMPLE_SIDE);
  sample->values = g_renew(float, sample->values, size.width *size.height + FB_ROW_SLACK);
  int columns[SAMPLE_SIDE];
  for (int x = 0; x < size.width; x++)
    columns[x] = fb_cell_at_middle(x, size.width, map->area.width);
  for (int y = 0; y < size.height; y++)
    fb_depth_map_pick(map, columns, fb_cell_at_middle(y, size.height, map->area.height), size.width,
                      sample->values + (ptrdiff_t)y * size.width);
}

static FbDepthSource *source_new(const FbPicture *picture, bool converted, GError **error) {
  static atomic_uint last_serial;
  g_autoptr(FbDepthSource) source = g_atomic_rc_box_new0(FbDepthSource);
  FbDepthMap *map = &source->map;
  source->serial = ++last_serial;
  *map = fb_depth_map_of_picture(fb_picture_ref(picture), converted);
  if (!fb_depth_find_layout(map, error))
    return NULL;
  source->side_by_side = !fb_rect_equal(map->area, picture->area);
  take_sample(map, &source->sample);
  if (converted && fb_depth_undo_import(map, &source->sample))
    take_sample(map, &source->sample);
  if (fb_depth_sample_has_levels(&source->sample, map->white, UINT8_MAX))
    map->step = map->white / UINT8_MAX;
  source->ruined = converted && fb_depth_is_ruined(source);
  return g_steal_pointer(&source);
}

static void picture_unref(void *picture) {
  fb_picture_unref(picture);
}

FbPicture *fb_depth_picture(const FbJob *job, GError **error) {
  const char *path = job->settings->depth.file;
  if (!path)
    return fb_picture_ref(job->inputs->depth.picture);
  g_autofree char *stamp = fb_depth_file_stamp(path, error);
  if (!stamp)
    return NULL;
  FbPicture *picture = fb_memo_find(job->memo, "depth-file", stamp);
  if (picture)
    return picture;
  picture = fb_depth_file_read(path, error);
  if (picture)
    fb_memo_keep(job->memo, "depth-file", stamp, picture, picture_unref);
  return picture;
}

FbDepthSource *fb_depth_source_get(const FbJob *job, GError **error) {
  g_autoptr(FbPicture) picture = fb_depth_picture(job, error);
  if (!picture)
    return NULL;
  const bool imported = !job->settings->depth.file && job->inputs->depth.same_image;
  const bool converted = imported && !job->inputs->depth.coverage;
  g_autofree char *key = g_strdup_printf("%u %d", picture->serial, converted);
  FbDepthSource *source = fb_memo_find(job->memo, "depth-source", key);
  if (source)
    return source;
  source = source_new(picture, converted, error);
  if (source)
    fb_memo_keep(job->memo, "depth-source", key, source, fb_depth_source_unref);
  return source;
}
