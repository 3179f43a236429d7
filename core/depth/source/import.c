// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/source/import.h"

#include "core/pixels/codec.h"

static int count_of(const FbDepthSample *sample) {
  return sample->size.width * sample->size.height;
}

bool fb_depth_sample_has_levels(const FbDepthSample *sample, float white, int levels) {
  if (white == (float)levels)
    return true;
  bool seen[UINT8_MAX + 1] = {false};
  int distinct = 0;
  for (int i = 0; i < count_of(sample); i++) {
    const float level = sample->values[i] / white * (float)levels;
    if (isnan(level))
      continue;
    if (level < 0 || level > (float)levels + 1 || fabsf(level - rintf(level)) > 0.2F)
      return false;
    const int slot = (int)(level + 0.5F) & UINT8_MAX;
    distinct += !seen[slot];
    seen[slot] = true;
  }
  return distinct >= 12;
}

static bool has_srgb_curve(const FbFormat *format) {
  const float *ours = format->curves->byte_to_linear[0];
  const float *srgb = fb_curves_of_space(babl_space("sRGB"))->byte_to_linear[0];
  for (int i = 0; i <= UINT8_MAX; i++)
    if (fabsf(ours[i] - srgb[i]) > 0.005F * srgb[i] + 3e-5F)
      return false;
  return true;
}

// Linear light holds an EXR as it was, but a PNG or JPEG with its curve taken off. Only the latter
// falls on whole levels once the curve is back.
static bool was_linearized(const FbDepthMap *map, const FbDepthSample *sample) {
  g_autofree float *values = g_memdup2(sample->values, (size_t)count_of(sample) * sizeof(float));
  for (int i = 0; i < count_of(sample); i++)
    values[i] = fb_srgb_of_linear(values[i] / map->white);
  const FbDepthSample curved = {sample->size, values};
  return map->white != UINT8_MAX && (fb_depth_sample_has_levels(&curved, 1, UINT8_MAX) ||
                                     fb_depth_sample_has_levels(&curved, 1, UINT16_MAX));
}

bool fb_depth_undo_import(FbDepthMap *map, const FbDepthSample *sample) {
  const FbFormat *format = map->picture->format;
  if (map->colors || (format->curved ? has_srgb_curve(format) : !was_linearized(map, sample)))
    return false;
  map->to_srgb = true;
  if (format->type == FB_U8) {
    map->byte_values = g_new(float, UINT8_MAX + 1);
    for (int i = 0; i <= UINT8_MAX; i++)
      map->byte_values[i] = fb_srgb_of_linear(format->curves->byte_to_linear[0][i]);
  }
  return true;
}

bool fb_depth_is_ruined(const FbDepthSource *source) {
  const FbDepthMap *map = &source->map;
  if (map->colors || map->picture->format->type != FB_U8)
    return false;
  int counts[UINT8_MAX + 1] = {0}, total = 0, dark = 0;
  for (int i = 0; i < count_of(&source->sample); i++) {
    const float value = source->sample.values[i];
    if (!isnan(value)) {
      counts[(int)CLAMP(value, 0, UINT8_MAX)]++;
      total++;
      dark += value < 80;
    }
  }
  // A map made for 8 bits fills them. Millimeters end up in the darkest few, and meters are
  // clipped.
  int white_neighbors = 0;
  for (int level = 232; level < UINT8_MAX; level++)
    white_neighbors += counts[level];
  return (dark > 0.93 * total && white_neighbors == 0 && counts[UINT8_MAX] == 0) ||
         counts[UINT8_MAX] > 0.8 * total;
}
