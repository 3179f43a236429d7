// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/base/memory.h"
#include "core/depth/files/readers.h"

#include <openexr.h>

typedef struct {
  FbDepthFile *file;
  exr_context_t context;
  int part;
  const char *channels[3]; // one, or red, green and blue
  exr_attr_box2i_t data, display;
  exr_decode_pipeline_t decoder;
  float *chunk;
} Reader;

// Patterns for channels' names in lower case, the best first. Normals and positions have a Z too.
static const char *const depth_names[] = {
    "z",         "*.depth.z", "depth.z",  "*depth", "*depth*.z", "*depth*.v", "*depth*.y",
    "*depth*.r", "*mist.z",   "*dispar*", "y",      "v",         "r",         "*.v",
};

static size_t rank_of(const char *channel, bool alone) {
  g_autofree char *name = g_ascii_strdown(channel, -1);
  for (size_t rank = 0; rank < G_N_ELEMENTS(depth_names); rank++)
    if (g_pattern_match_simple(depth_names[rank], name))
      return rank;
  return alone ? G_N_ELEMENTS(depth_names) : SIZE_MAX;
}

static void on_error(exr_const_context_t context, exr_result_t code, const char *message) {
}

static bool check(Reader *reader, exr_result_t result) {
  if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED && !reader->file->error)
    return fb_fail(&reader->file->error, FB_ERROR_INPUT,
                   _("Its compression is not supported. Save it with ZIP or PIZ, which also keep "
                     "depth exact."));
  return result == EXR_ERR_SUCCESS ||
         fb_depth_file_damaged(reader->file, exr_get_default_error_message(result));
}

static bool has_channel(const exr_attr_chlist_t *list, const char *name) {
  for (int i = 0; i < list->num_channels; i++)
    if (g_str_equal(list->entries[i].name.str, name))
      return true;
  return false;
}

static bool choose_channels(Reader *reader) {
  int parts = 0;
  size_t best = SIZE_MAX;
  exr_get_count(reader->context, &parts);
  for (int part = 0; part < parts; part++) {
    const exr_attr_chlist_t *list = NULL;
    if (!check(reader, exr_get_channels(reader->context, part, &list)))
      return false;
    for (int i = 0; i < list->num_channels; i++) {
      const exr_attr_chlist_entry_t *channel = &list->entries[i];
      const size_t rank = rank_of(channel->name.str, list->num_channels == 1);
      if (rank >= best || channel->x_sampling != 1 || channel->y_sampling != 1)
        continue;
      // With its green and blue, a color picture can be told from a depth map.
      const bool rgb =
          g_str_equal(channel->name.str, "R") && has_channel(list, "G") && has_channel(list, "B");
      best = rank;
      reader->part = part;
      reader->channels[0] = channel->name.str;
      reader->channels[1] = rgb ? "G" : NULL;
      reader->channels[2] = rgb ? "B" : NULL;
    }
  }
  return reader->channels[0] ||
         fb_fail(&reader->file->error, FB_ERROR_INPUT,
                 _("It has no depth channel. In Blender, turn on the Z pass."));
}

static int count_channels(const Reader *reader) {
  return reader->channels[1] ? 3 : 1;
}

static void aim_channels(Reader *reader, int width) {
  const int count = count_channels(reader);
  for (int i = 0; i < reader->decoder.channel_count; i++) {
    exr_coding_channel_info_t *channel = &reader->decoder.channels[i];
    channel->decode_to_ptr = NULL;
    channel->user_data_type = EXR_PIXEL_FLOAT;
    channel->user_bytes_per_element = sizeof(float);
    channel->user_pixel_stride = count * (int)sizeof(float);
    channel->user_line_stride = width * channel->user_pixel_stride;
    for (int c = 0; c < count; c++)
      if (g_str_equal(channel->channel_name, reader->channels[c]))
        channel->decode_to_ptr = (uint8_t *)(reader->chunk + c);
  }
}

// (x, y) is the chunk's corner in the data window.
static bool decode_chunk(Reader *reader, const exr_chunk_info_t *chunk, int x, int y) {
  exr_decode_pipeline_t *decoder = &reader->decoder;
  if (!check(reader, decoder->channels
                         ? exr_decoding_update(reader->context, reader->part, chunk, decoder)
                         : exr_decoding_initialize(reader->context, reader->part, chunk, decoder)))
    return false;
  aim_channels(reader, chunk->width);
  if (!check(reader,
             exr_decoding_choose_default_routines(reader->context, reader->part, decoder)) ||
      !check(reader, exr_decoding_run(reader->context, reader->part, decoder)))
    return false;
  const FbPicture *picture = reader->file->picture;
  const FbRect whole = {x + reader->data.min.x - reader->display.min.x,
                        y + reader->data.min.y - reader->display.min.y, chunk->width,
                        chunk->height};
  const FbRect shown = fb_rect_intersect(whole, picture->area);
  const ptrdiff_t count = count_channels(reader);
  for (int row = shown.y; shown.width > 0 && row < fb_rect_bottom(shown); row++)
    memcpy(fb_picture_at(picture, shown.x, row),
           reader->chunk + ((ptrdiff_t)(row - whole.y) * whole.width + shown.x - whole.x) * count,
           (size_t)(shown.width * count) * sizeof(float));
  return true;
}

static FbSize size_of(exr_attr_box2i_t box) {
  return (FbSize){box.max.x - box.min.x + 1, box.max.y - box.min.y + 1};
}

static bool read_chunks(Reader *reader, bool tiled) {
  const FbSize size = size_of(reader->data);
  FbSize step = size;
  if (!check(
          reader,
          tiled ? exr_get_tile_sizes(reader->context, reader->part, 0, 0, &step.width, &step.height)
                : exr_get_scanlines_per_chunk(reader->context, reader->part, &step.height)))
    return false;
  reader->chunk =
      fb_alloc((size_t)step.width * (size_t)step.height * 3 * sizeof(float), &reader->file->error);
  bool good = reader->chunk != NULL;
  for (int y = 0; good && y < size.height; y += step.height)
    for (int x = 0; good && x < size.width; x += step.width) {
      exr_chunk_info_t chunk;
      good = check(reader,
                   tiled ? exr_read_tile_chunk_info(reader->context, reader->part, x / step.width,
                                                    y / step.height, 0, 0, &chunk)
                         : exr_read_scanline_chunk_info(reader->context, reader->part,
                                                        reader->data.min.y + y, &chunk)) &&
             decode_chunk(reader, &chunk, x, y);
    }
  return good;
}

static bool is_sane(exr_attr_box2i_t box) {
  const int limit = 1 << 24;
  return MIN(box.min.x, box.min.y) > -limit && MAX(box.max.x, box.max.y) < limit &&
         box.min.x <= box.max.x && box.min.y <= box.max.y;
}

// OpenEXR 3.1 mixes up the channels of floats in B44, and reports nothing.
static exr_result_t vet_compression(const Reader *reader) {
  exr_compression_t compression = EXR_COMPRESSION_NONE;
  const exr_result_t result = exr_get_compression(reader->context, reader->part, &compression);
  const bool b44 = compression == EXR_COMPRESSION_B44 || compression == EXR_COMPRESSION_B44A;
  return b44 ? EXR_ERR_FEATURE_NOT_IMPLEMENTED : result;
}

static bool read_part(Reader *reader) {
  exr_storage_t storage = EXR_STORAGE_SCANLINE;
  if (!check(reader, vet_compression(reader)) ||
      !check(reader, exr_get_storage(reader->context, reader->part, &storage)) ||
      !check(reader, exr_get_data_window(reader->context, reader->part, &reader->data)) ||
      !check(reader, exr_get_display_window(reader->context, reader->part, &reader->display)))
    return false;
  if (storage > EXR_STORAGE_TILED || !is_sane(reader->data) || !is_sane(reader->display))
    return fb_depth_file_damaged(reader->file, _("unexpected layout"));
  const FbSize size = size_of(reader->display);
  if (!fb_depth_file_allocate(reader->file, size.width, size.height, count_channels(reader),
                              FB_FLOAT))
    return false;
  // Whatever the data window leaves out is NaN, a hole.
  const FbPicture *picture = reader->file->picture;
  if (memcmp(&reader->data, &reader->display, sizeof reader->data) != 0)
    memset(picture->pixels, 0xff, picture->stride * (size_t)size.height);
  return read_chunks(reader, storage == EXR_STORAGE_TILED);
}

void fb_depth_read_exr(FbDepthFile *file) {
  exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
  options.error_handler_fn = on_error;
  Reader reader = {file};
  if (!check(&reader, exr_start_read(&reader.context, file->path, &options)))
    return;
  if (choose_channels(&reader))
    read_part(&reader);
  exr_decoding_destroy(reader.context, &reader.decoder);
  exr_finish(&reader.context);
  fb_free(reader.chunk);
}
