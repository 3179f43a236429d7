// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/base/memory.h"
#include "core/depth/files/readers.h"

#include <tiffio.h>

enum { LARGEST_BUFFER = INT32_MAX };

typedef struct {
  uint32_t width, height;
  uint16_t bits, samples, kind, planes, photometric;
} Layout;

G_GNUC_PRINTF(4, 0)
static int on_error(TIFF *tiff, void *file, const char *module, const char *format, va_list args) {
  g_autofree char *message = g_strdup_vprintf(format, args);
  fb_depth_file_damaged(file, message);
  return 1;
}

static int on_warning(TIFF *tiff, void *file, const char *module, const char *format,
                      va_list args) {
  return 1;
}

static Layout layout_of(TIFF *tiff) {
  Layout layout = {.photometric = PHOTOMETRIC_MINISBLACK};
  TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &layout.width);
  TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &layout.height);
  TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &layout.photometric);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &layout.bits);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &layout.samples);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &layout.kind);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &layout.planes);
  return layout;
}

static bool read_rows(TIFF *tiff, const FbPicture *picture) {
  bool good = TIFFScanlineSize64(tiff) == picture->stride;
  for (int y = 0; good && y < picture->size.height; y++)
    good = TIFFReadScanline(tiff, fb_picture_at(picture, 0, y), (uint32_t)y, 0) > 0;
  return good;
}

static bool read_tiles(FbDepthFile *file, TIFF *tiff) {
  const FbPicture *picture = file->picture;
  const size_t pixel = (size_t)picture->format->bytes_per_pixel;
  uint32_t width = 0, height = 0;
  TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &width);
  TIFFGetField(tiff, TIFFTAG_TILELENGTH, &height);
  const uint64_t bytes = TIFFTileSize64(tiff);
  if (bytes == 0 || bytes > LARGEST_BUFFER / 2 || bytes != pixel * width * height)
    return false;
  uint8_t *tile = fb_alloc(bytes, &file->error);
  bool good = tile != NULL;
  for (int y = 0; good && y < picture->size.height; y += (int)height)
    for (int x = 0; good && x < picture->size.width; x += (int)width) {
      const FbRect part = fb_rect_intersect((FbRect){x, y, (int)width, (int)height}, picture->area);
      good = TIFFReadTile(tiff, tile, (uint32_t)x, (uint32_t)y, 0, 0) > 0;
      for (int row = 0; good && row < part.height; row++)
        memcpy(fb_picture_at(picture, x, y + row), tile + (size_t)row * width * pixel,
               (size_t)part.width * pixel);
    }
  fb_free(tile);
  return good;
}

// Palettes, YCbCr and the like, which only come in 8 bits or fewer.
static bool read_as_rgba(FbDepthFile *file, TIFF *tiff, Layout layout) {
  if (!fb_depth_file_allocate(file, layout.width, layout.height, 4, FB_U8))
    return false;
  uint32_t *pixels = (uint32_t *)file->picture->pixels;
  // Asking for the file's own orientation gives the rows as they are stored.
  if (!TIFFReadRGBAImageOriented(tiff, layout.width, layout.height, pixels, file->orientation, 1))
    return false;
  if (G_BYTE_ORDER == G_BIG_ENDIAN)
    TIFFSwabArrayOfLong(pixels, (tmsize_t)layout.width * layout.height);
  return true;
}

// In signed samples a negative value means "no data", which becomes 0.
static void drop_negatives(const FbPicture *picture) {
  const size_t bytes = picture->format->type == FB_U16 ? 2 : 4;
  const size_t sign = G_BYTE_ORDER == G_LITTLE_ENDIAN ? bytes - 1 : 0;
  for (size_t i = 0; i < picture->stride * (size_t)picture->size.height; i += bytes)
    if (picture->pixels[i + sign] > INT8_MAX)
      memset(picture->pixels + i, 0, bytes);
}

static bool read_pixels(FbDepthFile *file, TIFF *tiff) {
  const Layout layout = layout_of(tiff);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_ORIENTATION, &file->orientation);
  const bool separate = layout.planes == PLANARCONFIG_SEPARATE;
  const bool plain = layout.photometric == PHOTOMETRIC_MINISBLACK ||
                     (layout.photometric == PHOTOMETRIC_RGB && !separate);
  if (layout.bits < 8 || (layout.bits == 8 && !plain))
    return read_as_rgba(file, tiff, layout);
  const int channels = separate ? 1 : layout.samples;
  const bool real = layout.kind == SAMPLEFORMAT_IEEEFP;
  const int type = real ? FB_HALF + layout.bits / 32 : FB_U8 + layout.bits / 16;
  if (layout.bits != (real ? 16 << (layout.bits / 32 % 3) : 8 << (layout.bits / 16 % 3)) ||
      channels < 1 || channels > 4)
    return fb_fail(&file->error, FB_ERROR_INPUT,
                   _("A TIFF with %d channels of %d bits is not supported."), layout.samples,
                   layout.bits);
  if (!fb_depth_file_allocate(file, layout.width, layout.height, channels, (FbSampleType)type) ||
      !(TIFFIsTiled(tiff) ? read_tiles(file, tiff) : read_rows(tiff, file->picture)))
    return false;
  if (layout.kind == SAMPLEFORMAT_INT && layout.bits > 8)
    drop_negatives(file->picture);
  return true;
}

void fb_depth_read_tiff(FbDepthFile *file) {
  // libtiff also reports errors that it gets past, such as a bad tag.
  FbDepthFile complaints = {0};
  TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, &complaints);
  TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, NULL);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options, LARGEST_BUFFER);
  TIFF *tiff = TIFFOpenExt(file->path, "rm", options);
  TIFFOpenOptionsFree(options);
  const bool good = tiff && read_pixels(file, tiff);
  g_clear_pointer(&tiff, TIFFClose);
  if (!good && !file->error) {
    file->error = g_steal_pointer(&complaints.error);
    fb_depth_file_damaged(file, _("unexpected layout"));
  }
  g_clear_error(&complaints.error);
}
