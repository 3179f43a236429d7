// SPDX-License-Identifier: GPL-3.0-or-later
// Animated GIF. libimagequant chooses one palette for all frames, and giflib writes the file.
//
// Error diffusion would crawl, since one changed pixel stirs all that follow it. This uses Knoll's
// pattern dithering, an ordered dither for any palette: a pixel's index depends on its own color
// and place alone, so what stands still in the picture stands still in the file.
#include "core/movie/private.h"

#include <gif_lib.h>
#include <libimagequant.h>
#include <stdatomic.h>

enum {
  CLEAR = 255,               // the transparent index, which follows the colors
  PALETTE_SAMPLES = 1 << 19, // pixels, from all frames together
  CANDIDATES = 8,            // colors that are mixed to make one
  CELL_BITS = 7,             // for each channel, in the table of nearest colors
  MIXTURE_BITS = 12,         // in the hash of a color whose mixture a tile remembers
  BAND = 16,                 // rows that are dithered as one tile
};

typedef struct {
  uint8_t *indices; // CLEAR lets the last frame show through
  int ticks;        // 0 before the first frame
  bool overlay;     // with transparency of its own, a frame cannot be, and is stored whole
} GifFrame;

typedef struct {
  const FbExport *export;
  GifColorType colors[CLEAR + 1]; // from dark to light
  int color_count;
  _Atomic(uint8_t) *nearest; // for each cell, its color's index + 1; 0 until it is first needed
  const FbPicture *picture;  // that is being shown
  FbPicture *last;           // that was shown before
  GifFrame frame, waiting;   // of those two. The latter has yet to be written
  uint8_t *shown;            // what their indices add up to
  GifFileType *file;
  bool failed; // in writing
} GifEncoder;

static bool gif_failed(const char *reason, GError **error) {
  return fb_fail(error, FB_ERROR_MEMORY, _("The encoder failed: %s"), reason);
}

// ---- The palette

// A frame gives samples in proportion to its time. They lie on the R2 low-discrepancy sequence.
static bool sample_frames(const FbExport *export, GArray *samples, GError **error) {
  const FbSettings *settings = export->settings;
  const FbShot last = fb_movie_shot(settings, (int)settings->frames - 1);
  const double per_millisecond = (double)PALETTE_SAMPLES / (last.start + last.duration);
  for (int i = 0, n = 0; i <= last.frame; i++) {
    const FbShot shot = fb_movie_shot(settings, i);
    const FbPicture *picture = fb_reel_wind(export->reel, i, error);
    if (!picture || g_cancellable_set_error_if_cancelled(export->cancellable, error))
      return false;
    for (; n < (shot.start + shot.duration) * per_millisecond; n++) {
      const double u = n * 0.7548776662466927, v = n * 0.5698402909980532;
      const uint8_t *rgba = fb_picture_at(picture, (int)((u - floor(u)) * picture->size.width),
                                          (int)((v - floor(v)) * picture->size.height));
      const liq_color color = {rgba[0], rgba[1], rgba[2], UINT8_MAX};
      if (rgba[3] >= 128 || n == 0)
        g_array_append_val(samples, color);
    }
  }
  return true;
}

static int compare_luma(const void *a, const void *b) {
  const GifColorType *p = a, *q = b;
  return 299 * (p->Red - q->Red) + 587 * (p->Green - q->Green) + 114 * (p->Blue - q->Blue);
}

static bool choose_palette(GifEncoder *self, GError **error) {
  g_autoptr(GArray) samples = g_array_sized_new(FALSE, FALSE, sizeof(liq_color), PALETTE_SAMPLES);
  if (!sample_frames(self->export, samples, error))
    return false;
  liq_attr *options = liq_attr_create();
  if (!options)
    return gif_failed(GifErrorString(E_GIF_ERR_NOT_ENOUGH_MEM), error);
  liq_set_max_colors(options, CLEAR);
  liq_image *image = liq_image_create_rgba(options, samples->data, (int)samples->len, 1, 0);
  liq_result *result = NULL;
  if (image && liq_image_quantize(image, options, &result) == LIQ_OK) {
    const liq_palette *palette = liq_get_palette(result);
    self->color_count = (int)palette->count;
    for (int i = 0; i < self->color_count; i++)
      self->colors[i] =
          (GifColorType){palette->entries[i].r, palette->entries[i].g, palette->entries[i].b};
    qsort(self->colors, palette->count, sizeof *self->colors, compare_luma);
  }
  g_clear_pointer(&result, liq_result_destroy);
  g_clear_pointer(&image, liq_image_destroy);
  liq_attr_destroy(options);
  return self->color_count > 0 || gif_failed(GifErrorString(E_GIF_ERR_NO_COLOR_MAP), error);
}

// ---- Dithering

static int nearest_color(const GifEncoder *self, const int rgb[3]) {
  enum { DROPPED = 8 - CELL_BITS };
  const int red = rgb[0] >> DROPPED, green = rgb[1] >> DROPPED, blue = rgb[2] >> DROPPED;
  _Atomic(uint8_t) *cell = self->nearest + ((red << CELL_BITS | green) << CELL_BITS | blue);
  int index = atomic_load_explicit(cell, memory_order_relaxed) - 1;
  if (index >= 0)
    return index;
  for (int i = 0, least = INT_MAX; i < self->color_count; i++) {
    const int r = (red << DROPPED) - self->colors[i].Red;
    const int g = (green << DROPPED) - self->colors[i].Green;
    const int b = (blue << DROPPED) - self->colors[i].Blue;
    const int distance = 2 * r * r + 4 * g * g + b * b; // about as libimagequant weighs them
    if (distance < least) {
      least = distance;
      index = i;
    }
  }
  atomic_store_explicit(cell, (uint8_t)(index + 1), memory_order_relaxed);
  return index;
}

typedef struct {
  uint32_t rgb;
  uint8_t candidates[CANDIDATES]; // from dark to light
} Mixture;

// Each candidate makes up for the error of those before it, so that their mean is the color.
static void mix_color(const GifEncoder *self, const uint8_t rgb[3],
                      uint8_t candidates[CANDIDATES]) {
  int error[3] = {0};
  for (int i = 0; i < CANDIDATES; i++) {
    int goal[3];
    for (int c = 0; c < 3; c++)
      goal[c] = CLAMP(rgb[c] + error[c] / 2, 0, UINT8_MAX);
    const int index = nearest_color(self, goal);
    error[0] += rgb[0] - self->colors[index].Red;
    error[1] += rgb[1] - self->colors[index].Green;
    error[2] += rgb[2] - self->colors[index].Blue;
    int place = i;
    for (; place > 0 && candidates[place - 1] > index; place--)
      candidates[place] = candidates[place - 1];
    candidates[place] = (uint8_t)index;
  }
}

// The pixel's place picks one of the candidates. Colors recur, and the grays above all.
static uint8_t dither_pixel(const GifEncoder *self, Mixture *known, const uint8_t rgb[3], int x,
                            int y) {
  const uint32_t color = (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
  Mixture *mixture = known + (color * 0x9e3779b9U >> (32 - MIXTURE_BITS));
  if (mixture->rgb != color)
    mix_color(self, rgb, mixture->candidates);
  mixture->rgb = color;
  // The R2 sequence again, in 32-bit fractions: it is nearly blue noise, and shows no grid.
  const uint32_t threshold = (uint32_t)x * 3242174889U + (uint32_t)y * 2447445414U;
  return mixture->candidates[threshold / (UINT32_MAX / CANDIDATES + 1)];
}

static void dither_tile(const GifEncoder *self, FbRect tile, FbScratch *scratch) {
  Mixture *known = fb_scratch_new(scratch, Mixture, 1 << MIXTURE_BITS);
  memset(known, UINT8_MAX, sizeof *known << MIXTURE_BITS);
  const bool overlay = self->frame.overlay, started = self->waiting.ticks > 0;
  for (int y = tile.y; y < fb_rect_bottom(tile); y++)
    for (int x = tile.x; x < fb_rect_right(tile); x++) {
      const size_t i = (size_t)y * (size_t)self->export->size.width + (size_t)x;
      const uint8_t *rgba = self->picture->pixels + 4 * i;
      const uint8_t before = overlay ? self->shown[i] : CLEAR;
      if (!started || memcmp(rgba, self->last->pixels + 4 * i, 4) != 0)
        self->shown[i] = rgba[3] < 128 ? CLEAR : dither_pixel(self, known, rgba, x, y);
      self->frame.indices[i] = self->shown[i] == before ? CLEAR : self->shown[i];
    }
  fb_picture_copy(self->last, self->picture, tile);
}

// ---- The file

// Of all that is not CLEAR. A frame must have at least one pixel.
static FbRect painted_bounds(const GifEncoder *self) {
  const FbSize size = self->export->size;
  FbRect bounds = {0};
  for (int y = 0; y < size.height; y++) {
    const uint8_t *row = self->waiting.indices + (ptrdiff_t)y * size.width;
    int left = 0, right = size.width;
    while (left < right && row[left] == CLEAR)
      left++;
    while (left < right && row[right - 1] == CLEAR)
      right--;
    bounds = fb_rect_union(bounds, (FbRect){left, y, right - left, 1});
  }
  return fb_rect_is_empty(bounds) ? (FbRect){0, 0, 1, 1} : bounds;
}

static bool write_waiting_frame(const GifEncoder *self) {
  const FbExport *export = self->export;
  const GifFrame frame = self->waiting;
  const FbRect rect = frame.overlay ? painted_bounds(self) : fb_rect_of_size(export->size);
  const GraphicsControlBlock control = {
      export->translucent ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT, false, frame.ticks,
      frame.overlay || export->translucent ? CLEAR : NO_TRANSPARENT_COLOR};
  GifByteType extension[4];
  const int length = (int)EGifGCBToExtension(&control, extension);
  bool written = EGifPutExtension(self->file, GRAPHICS_EXT_FUNC_CODE, length, extension) &&
                 EGifPutImageDesc(self->file, rect.x, rect.y, rect.width, rect.height, false, NULL);
  for (int y = rect.y; written && y < fb_rect_bottom(rect); y++)
    written = EGifPutLine(self->file, frame.indices + (ptrdiff_t)y * export->size.width + rect.x,
                          rect.width);
  return written;
}

// Only one thread can compress, so it does that to the last frame while the others dither this one.
// Its task is a band above the picture.
static void write_or_dither(FbRect band, FbScratch *scratch, void *data) {
  GifEncoder *self = data;
  if (band.y >= 0)
    dither_tile(self, band, scratch);
  else if (self->waiting.ticks > 0)
    self->failed = !write_waiting_frame(self);
}

static bool show_in_gif(void *encoder, const FbPicture *picture, int ticks, GError **error) {
  GifEncoder *self = encoder;
  const FbSize size = picture->size;
  self->picture = picture;
  self->frame.ticks = ticks;
  self->frame.overlay = self->waiting.ticks > 0 && !self->export->translucent;
  if (!fb_parallel_tiles((FbRect){0, -BAND, size.width, BAND + size.height},
                         (FbSize){size.width, BAND}, write_or_dither, self,
                         self->export->cancellable, error))
    return false;
  const GifFrame written = self->waiting;
  self->waiting = self->frame;
  self->frame = written;
  return !self->failed || gif_failed(GifErrorString(self->file->Error), error);
}

static int append_gif_bytes(GifFileType *file, const GifByteType *bytes, int count) {
  return g_output_stream_write_all(file->UserData, bytes, (size_t)count, NULL, NULL, NULL) ? count
                                                                                           : 0;
}

static bool start_gif(GifEncoder *self, GOutputStream *stream, GError **error) {
  static const GifByteType loop_for_ever[] = {1, 0, 0};
  const FbSize size = self->export->size;
  const ColorMapObject map = {CLEAR + 1, 8, false, self->colors};
  int code = 0;
  GifFileType *file = self->file = EGifOpen(stream, append_gif_bytes, &code);
  if (!file)
    return gif_failed(GifErrorString(code), error);
  EGifSetGifVersion(file, true);
  return (EGifPutScreenDesc(file, size.width, size.height, 8, CLEAR, &map) &&
          EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
          EGifPutExtensionBlock(file, 11, "NETSCAPE2.0") &&
          EGifPutExtensionBlock(file, sizeof loop_for_ever, loop_for_ever) &&
          EGifPutExtensionTrailer(file)) ||
         gif_failed(GifErrorString(file->Error), error);
}

GBytes *fb_gif_encode(const FbExport *export, GError **error) {
  const FbMovieClock clock = {10, 2}; // browsers show a frame of one tick for ten
  const FbSize size = export->size;
  const size_t pixels = (size_t)size.width * (size_t)size.height;
  g_autoptr(FbPicture) last = fb_picture_new(fb_reel_format(), size, fb_rect_of_size(size), error);
  uint8_t *indices = last ? fb_alloc(3 * pixels, error) : NULL;
  if (!indices)
    return NULL;
  g_autofree void *nearest = g_malloc0(1 << 3 * CELL_BITS);
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  GifEncoder self = {export,    .nearest = nearest, .last = last,
                     {indices}, {indices + pixels}, indices + 2 * pixels};
  const bool encoded =
      choose_palette(&self, error) && start_gif(&self, stream, error) &&
      fb_export_play(export, clock, show_in_gif, &self, error) &&
      (write_waiting_frame(&self) || gif_failed(GifErrorString(self.file->Error), error));
  if (self.file)
    EGifCloseFile(self.file, NULL);
  fb_free(indices);
  return encoded && g_output_stream_close(stream, NULL, error)
             ? g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(stream))
             : NULL;
}
