// SPDX-License-Identifier: GPL-3.0-or-later
// Frames that are smaller than their layer, by adaptive supersampling.
//
// Without a matte, a scaled view takes one depth for each of its pixels, so the color would end in
// stairs along an outline. A frame is then rendered larger, and averaged down. That is only worth
// its time where the front has passed since the last frame, which a small render, the probe, tells.
// Every other block keeps its very bits.
#include "core/movie/private.h"

#include "core/matte/matte.h"

enum {
  SUPERSAMPLING = 3,           // at most, along each side
  MOST_PROBE_PIXELS = 1 << 20, // on a 1080p frame, samples are then under 1.5 pixels apart
  BLOCK = 16,                  // pixels of the frame
  BLOCKS_IN_TILE = 16,         // side by side; neighbors are rendered as one run
};

struct FbFrames {
  FbSettings settings;
  FbJob fine, probe;
  FbPicture *picture;
  FbPicture *probes[2]; // of even and of odd frames
  bool *changed;        // for each block; NULL if probing would not pay
  int columns;
  FbStage *graph; // of the present frame
};

static int64_t pixels_in(FbSize size) {
  return (int64_t)size.width * size.height;
}

// Does the frame need more than one sample a pixel? Not on outlines that have a matte, which gives
// each pixel its share of both surfaces at any scale, nor where there are no outlines at all,
// unless the color's own edge is a hard line. This also does what `aim` asks, which is the same for
// every frame.
static bool choose_sampling(FbFrames *self, int *samples, GError **error) {
  FbSettings *settings = &self->settings;
  const FbSpreadSettings *spread = fb_spread(settings);
  const bool banded = spread->boundary_opacity > 0 && spread->boundary_style == FB_BOUNDARY_BAND;
  *samples = SUPERSAMPLING;
  if (!fb_has_depth(settings, self->fine.inputs->depth.picture)) {
    // Noise makes the edge several times as steep in places.
    const double soft = 16; // pixels of the frame
    const FbView view = {self->fine.view.layer, self->picture->size};
    if (spread->path == FB_PATH_STRAIGHT && !banded &&
        fb_layer_pixels(spread->fade, view) >= soft * fb_view_step(view))
      *samples = 1;
    return true;
  }
  g_autoptr(FbDepth) depth = fb_depth_prepare(&self->fine, error);
  g_auto(FbSheets) sheets = {0};
  if (!depth ||
      (settings->depth.aim == FB_AIM_SUBJECT &&
       !fb_settings_aim(settings, depth, NULL, false, error)) ||
      !fb_sheets_init(&sheets, &self->fine, depth, error))
    return false;
  if (sheets.shares && spread->fade.value > 0 && !banded)
    *samples = 1;
  return true;
}

FbFrames *fb_frames_new(const FbJob *job, const FbFormat *format, GError **error) {
  const FbSize layer = job->view.layer, size = fb_movie_size(job->settings, layer);
  g_autoptr(FbFrames) self = g_new0(FbFrames, 1);
  self->settings = *job->settings;
  self->settings.frame = -1;
  self->fine = *job;
  self->fine.settings = &self->settings;
  self->picture = fb_picture_new(format, size, fb_rect_of_size(size), error);
  int samples = 1;
  if (!self->picture || !choose_sampling(self, &samples, error))
    return NULL;
  self->fine.view.size =
      (FbSize){MIN(samples * size.width, layer.width), MIN(samples * size.height, layer.height)};

  const double shrink = fmin(sqrt(MOST_PROBE_PIXELS / (double)pixels_in(size)), 1);
  const FbSize probe = {(int)ceil(size.width * shrink), (int)ceil(size.height * shrink)};
  if (pixels_in(self->fine.view.size) <= 2 * pixels_in(probe))
    return g_steal_pointer(&self);
  // The two views share the depth, but must not push each other's pieces out of the memo.
  self->probe = self->fine;
  self->probe.view.size = probe;
  self->probe.memo = fb_memo_new_over(job->memo);
  self->columns = (size.width - 1) / BLOCK + 1;
  self->changed = g_new(bool, (size_t)self->columns *(size_t)((size.height - 1) / BLOCK + 1));
  for (int i = 0; i < 2; i++)
    if (!(self->probes[i] = fb_picture_new(format, probe, fb_rect_of_size(probe), error)))
      return NULL;
  return g_steal_pointer(&self);
}

void fb_frames_free(FbFrames *frames) {
  fb_stage_unref(frames->graph);
  g_clear_pointer(&frames->picture, fb_picture_unref);
  for (int i = 0; i < 2; i++)
    g_clear_pointer(&frames->probes[i], fb_picture_unref);
  fb_memo_free(frames->probe.memo);
  g_free(frames->changed);
  g_free(frames);
}

// ---- From the filter's graph to the frame's size and colors

static void clip_to_white(const void *params, FbRect row, float *rgba) {
  for (int i = 0; i < 4 * row.width; i++)
    rgba[i] = rgba[i] < 1 ? rgba[i] : 1;
}

static void change_primaries(const void *params, FbRect row, float *rgba) {
  const float(*primaries)[4] = (const float(*)[4])params;
  for (float *pixel = rgba; pixel < rgba + 4 * row.width; pixel += 4) {
    const float red = pixel[0], green = pixel[1], blue = pixel[2];
    for (int c = 0; c < 3; c++)
      pixel[c] = red * primaries[0][c] + green * primaries[1][c] + blue * primaries[2][c];
  }
}

static FbStage *frame_graph(const FbFrames *self, GError **error) {
  const FbFormat *from = self->fine.inputs->picture->format, *to = self->picture->format;
  const FbView scale = {self->fine.view.size, self->picture->size};
  FbStage *graph = fb_render_graph(&self->fine, error);
  if (!graph)
    return NULL;
  // Blocks and downsampling read a few rows at a time, and a blur would redo its margins for each.
  if ((self->changed || fb_view_is_scaled(scale)) && fb_stage_fit_budget(graph, scale.layer) > 0)
    graph = fb_cache_stage(graph);
  if (fb_view_is_scaled(scale)) {
    // Light that the frame cannot hold would saturate a pixel that it only grazes.
    if (to->type < FB_HALF)
      graph = fb_point_stage(graph, clip_to_white, NULL, 0);
    graph = from->alpha ? fb_premultiply_stage(graph) : graph;
    graph = fb_downsample_stage(graph, (FbFactor){fb_view_step_x(scale), fb_view_step_y(scale)},
                                FB_BOX_FILTER);
    graph = from->alpha ? fb_unpremultiply_stage(graph) : graph;
  }
  if (from->space != to->space) {
    float primaries[3][4];
    fb_primaries_in_srgb(from, primaries);
    graph = fb_point_stage(graph, change_primaries, primaries, sizeof primaries);
  }
  fb_stage_fit_budget(graph, scale.size);
  return graph;
}

// ---- Finding the blocks that change

// Within `block`, or a pixel of the probe beyond it.
static bool probes_differ(const FbFrames *self, FbRect block) {
  const FbPicture *even = self->probes[0], *odd = self->probes[1];
  const FbView scale = {self->picture->size, even->size};
  const double across = fb_view_step_x(scale), down = fb_view_step_y(scale);
  const FbRect seen = {(int)(block.x / across), (int)(block.y / down),
                       (int)ceil(block.width / across), (int)ceil(block.height / down)};
  const FbRect rect = fb_rect_intersect(fb_rect_grow(seen, 1, 1), even->area);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    if (memcmp(fb_picture_at(even, rect.x, y), fb_picture_at(odd, rect.x, y),
               (size_t)rect.width * (size_t)even->format->bytes_per_pixel) != 0)
      return true;
  return false;
}

static bool *block_at(const FbFrames *self, int x, int y) {
  return self->changed + (ptrdiff_t)(y / BLOCK) * self->columns + x / BLOCK;
}

// The last frame is held, and so is rendered whole, with any speck that the probe has missed.
static bool find_changes(FbFrames *self, GError **error) {
  const int frame = self->settings.frame;
  const bool probed = frame < self->settings.frames - 1;
  if (probed) {
    g_autoptr(FbStage) graph = fb_render_graph(&self->probe, error);
    if (!graph || !fb_encode(graph, self->probes[frame % 2], self->probe.cancellable, error))
      return false;
  }
  for (int y = 0; y < self->picture->size.height; y += BLOCK)
    for (int x = 0; x < self->picture->size.width; x += BLOCK)
      *block_at(self, x, y) =
          !probed || frame == 0 || probes_differ(self, (FbRect){x, y, BLOCK, BLOCK});
  return true;
}

// ---- Rendering them

// `tile` is one block tall.
static void render_runs(FbRect tile, FbScratch *scratch, void *data) {
  const FbFrames *self = data;
  const FbPicture *picture = self->picture;
  for (int x = tile.x; x < fb_rect_right(tile); x += BLOCK) {
    const int start = x;
    while (x < fb_rect_right(tile) && *block_at(self, x, tile.y))
      x += BLOCK;
    if (x == start)
      continue;
    const FbRect run = fb_rect_intersect((FbRect){start, tile.y, x - start, BLOCK}, tile);
    const FbTile pixels = fb_stage_read(self->graph, scratch, run);
    fb_encode_rows(picture->format, &(FbRows){fb_picture_at(picture, run.x, run.y),
                                              (ptrdiff_t)picture->stride,
                                              pixels.pixels,
                                              pixels.stride,
                                              {run.width, run.height}});
  }
}

static FbRect changed_part(const FbFrames *self, FbRect piece) {
  FbRect bounds = {0};
  for (int y = piece.y; y < fb_rect_bottom(piece); y += BLOCK)
    for (int x = piece.x; x < fb_rect_right(piece); x += BLOCK)
      if (*block_at(self, x, y))
        bounds = fb_rect_union(bounds, (FbRect){x, y, BLOCK, BLOCK});
  return fb_rect_intersect(bounds, piece);
}

const FbPicture *fb_frames_next(FbFrames *frames, GError **error) {
  GCancellable *cancellable = frames->fine.cancellable;
  frames->settings.frame++;
  g_clear_pointer(&frames->graph, fb_stage_unref);
  frames->graph = frame_graph(frames, error);
  if (!frames->graph)
    return NULL;
  if (!frames->changed)
    return fb_encode(frames->graph, frames->picture, cancellable, error) ? frames->picture : NULL;
  if (!find_changes(frames, error))
    return NULL;
  const FbRect area = frames->picture->area;
  const FbSize step = fb_encode_piece_size(frames->graph);
  for (int x = 0; x < area.width; x += step.width)
    for (int y = 0; y < area.height; y += step.height) {
      const FbRect part =
          changed_part(frames, fb_rect_intersect((FbRect){x, y, step.width, step.height}, area));
      if (!fb_rect_is_empty(part) &&
          (!fb_stage_prepare(frames->graph, part, cancellable, error) ||
           !fb_parallel_tiles(part, (FbSize){BLOCKS_IN_TILE * BLOCK, BLOCK}, render_runs, frames,
                              cancellable, error)))
        return NULL;
    }
  return frames->picture;
}
