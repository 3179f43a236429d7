// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/field/field.h"

#include "core/base/memory.h"
#include "core/depth/field/holes.h"
#include "core/depth/field/value-kernels.h"

bool fb_depth_field_measure(const FbDepthField *field, FbRect area, FbDepthRange *range,
                            GCancellable *cancellable, GError **error) {
  g_auto(FbDepthChart) chart = {0};
  if (!fb_depth_chart_init(&chart, &field->map, &field->rule, area, cancellable, error))
    return false;
  *range = fb_depth_chart_range(&chart, (FbRect){0, 0, area.width, area.height});
  return true;
}

bool fb_depth_field_init(FbDepthField *field, const FbDepthMap *map, const FbDepthReading *reading,
                         GCancellable *cancellable, GError **error) {
  *field = (FbDepthField){*map, fb_depth_reading_rule(reading, map)};
  const FbRect whole = fb_rect_of_size(fb_depth_map_size(map));
  if (!fb_depth_chart_init(&field->chart, map, &field->rule, whole, cancellable, error))
    return false;
  field->range = fb_depth_chart_range(&field->chart, whole);
  if (field->range.low > field->range.high)
    return fb_fail(error, FB_ERROR_INPUT,
                   field->range.sky
                       ? _("The depth map holds no depth: it has no surface, only sky.")
                       : _("The depth map holds no depth: all of it is holes."));
  return !field->range.holes ||
         fb_depth_patch_holes(field, fb_depth_reading_type(reading), cancellable, error);
}

void fb_depth_field_clear(FbDepthField *field) {
  g_clear_pointer(&field->patches, fb_free);
  fb_depth_chart_clear(&field->chart);
}

// The values are from `columns` or, without any, from `x` onwards.
static void mend(const FbDepthField *field, int x, const int *columns, int y, int count,
                 float *values) {
  if (!field->range.holes && !field->range.sky)
    return;
  if (!fb_depth_value_kernels()->sort(&field->rule, values, count))
    return;
  const int shift = field->patch_shift;
  const float *patches = field->patches + (ptrdiff_t)(y >> shift) * field->patch_count.width;
  for (int i = 0; i < count; i++)
    if (isnan(values[i]))
      values[i] = patches[(columns ? columns[i] : x + i) >> shift];
}

void fb_depth_field_row(const FbDepthField *field, int x, int y, int count, float *values) {
  const FbSize size = fb_depth_map_size(&field->map);
  const int first = CLAMP(x, 0, size.width - 1);
  const int inside = CLAMP(x + count - 1, 0, size.width - 1) - first + 1;
  const int before = CLAMP(first - x, 0, count - inside);
  y = CLAMP(y, 0, size.height - 1);
  fb_depth_map_row(&field->map, first, y, inside, values + before);
  mend(field, first, NULL, y, inside, values + before);
  for (int i = 0; i < before; i++)
    values[i] = values[before];
  for (int i = before + inside; i < count; i++)
    values[i] = values[i - 1];
}

void fb_depth_field_pick(const FbDepthField *field, const int *columns, int y, int count,
                         float *values) {
  fb_depth_map_pick(&field->map, columns, y, count, values);
  mend(field, 0, columns, y, count, values);
}
