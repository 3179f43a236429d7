// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/depth.h"

#include "core/depth/center.h"
#include "core/depth/field.h"
#include "core/depth/fit.h"
#include "core/depth/value-kernels.h"
#include "core/pixels/codec.h"

struct FbDepth {
  FbDepthInfo info;
  FbDepthField field;
  FbSize layer;
  FbRect place;
  FbDepthFormula formula;
  double focal_length; // 0 unless the map is radial
};

FbDepth *fb_depth_ref(const FbDepth *depth) {
  return g_atomic_rc_box_acquire((FbDepth *)depth);
}

static void depth_clear(void *data) {
  FbDepth *depth = data;
  fb_picture_unref(depth->field.map.picture);
  fb_depth_field_clear(&depth->field);
}

void fb_depth_unref(const FbDepth *depth) {
  g_atomic_rc_box_release_full((FbDepth *)depth, depth_clear);
}

const FbDepthInfo *fb_depth_info(const FbDepth *depth) {
  return &depth->info;
}

FbDepth *fb_depth_prepare(const FbJob *job, GError **error) {
  const FbDepthSettings *settings = &job->settings->depth;
  if (settings->file || settings->type == FB_DEPTH_AUTO) {
    fb_fail(error, FB_ERROR_SETTING, _("Set “depth-type”, and give depth as a layer."));
    return NULL;
  }
  const FbDepthMap map = fb_depth_map_of_picture(fb_picture_ref(job->inputs->depth.picture));
  const FbDepthReading reading = {settings->type, settings->invert};
  g_autoptr(FbDepth) depth = g_atomic_rc_box_new0(FbDepth);
  const FbSize layer = depth->layer = job->view.layer;
  if (!fb_depth_field_init(&depth->field, &map, &reading, job->cancellable, error) ||
      !fb_depth_fit(settings->fit, &job->inputs->depth, fb_depth_map_size(&map), layer,
                    &depth->place, error) ||
      !fb_depth_reading_formula(&reading, settings, &map, depth->field.range, &depth->formula,
                                error))
    return NULL;
  depth->focal_length = settings->radial ? fb_focal_length(layer, settings->fov) : 0;
  float z[2 + FB_ROW_SLACK] = {depth->field.range.low, depth->field.range.high};
  fb_depth_value_kernels()->to_z(&depth->formula, z, 2);
  FbDepthInfo *info = &depth->info;
  *info = (FbDepthInfo){reading.type,           reading.invert,   false,
                        depth->field.range.sky, MIN(z[0], z[1]),  MAX(z[0], z[1]),
                        layer.width / 2,        layer.height / 2, ""};
  if (isinf(fb_depth_at(depth, info->default_x, info->default_y)) &&
      !fb_depth_find_surface(depth, layer, &info->default_x, &info->default_y, error))
    return NULL;
  return g_steal_pointer(&depth);
}

void fb_depth_read(const FbDepth *depth, FbScratch *scratch, FbView view, FbRect rect, float *z,
                   ptrdiff_t stride) {
  const unsigned mark = fb_scratch_mark(scratch);
  const FbSize map = fb_depth_map_size(&depth->field.map);
  const FbRect place = depth->place;
  int *columns = fb_scratch_new(scratch, int, rect.width);
  float *across = fb_scratch_new(scratch, float, rect.width);
  for (int i = 0; i < rect.width; i++) {
    const int x = fb_cell_at_middle(rect.x + i, view.size.width, view.layer.width);
    columns[i] = fb_cell_at_middle(CLAMP(x - place.x, 0, place.width - 1), place.width, map.width);
    across[i] = (float)((x + 0.5 - view.layer.width / 2.0) / depth->focal_length);
  }
  for (int j = 0; j < rect.height; j++, z += stride) {
    const int y = fb_cell_at_middle(rect.y + j, view.size.height, view.layer.height);
    const int row =
        fb_cell_at_middle(CLAMP(y - place.y, 0, place.height - 1), place.height, map.height);
    fb_depth_field_pick(&depth->field, columns, row, rect.width, z);
    fb_depth_value_kernels()->to_z(&depth->formula, z, rect.width);
    if (depth->focal_length > 0)
      fb_depth_value_kernels()->to_planar(
          z, across, (float)((y + 0.5 - view.layer.height / 2.0) / depth->focal_length),
          rect.width);
  }
  fb_scratch_release(scratch, mark);
}

typedef struct {
  const FbDepth *depth;
  FbRect pixel;
  float z[1 + FB_ROW_SLACK];
} Probe;

static void read_probe(FbScratch *scratch, void *data) {
  Probe *probe = data;
  const FbView view = {probe->depth->layer, probe->depth->layer};
  fb_depth_read(probe->depth, scratch, view, probe->pixel, probe->z, 0);
}

float fb_depth_at(const FbDepth *depth, int x, int y) {
  const FbSize layer = depth->layer;
  Probe probe = {depth, {CLAMP(x, 0, layer.width - 1), CLAMP(y, 0, layer.height - 1), 1, 1}};
  return fb_with_scratch(read_probe, &probe, NULL) ? probe.z[0] : depth->info.nearest;
}
