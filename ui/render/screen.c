// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/render/screen.h"

#include "core/render.h"

#include <lcms2.h>

struct FbScreen {
  const FbMonitor *monitor;
  const Babl *space;       // what `transform` was made for
  cmsHTRANSFORM transform; // NULL if there is nothing to change
};

FbScreen *fb_screen_new(const FbMonitor *monitor) {
  return g_memdup2(&(FbScreen){monitor}, sizeof(FbScreen));
}

void fb_screen_free(FbScreen *screen) {
  g_clear_pointer(&screen->transform, cmsDeleteTransform);
  g_free(screen);
}

// The space's primaries under sRGB's curve, which suits 8 bits whatever the space's own curve is.
static cmsHPROFILE perceptual_profile(const Babl *space) {
  static const cmsTagSignature primaries[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                              cmsSigBlueColorantTag};
  int size = 0;
  const char *icc = babl_space_get_icc(space, &size);
  cmsHPROFILE own = cmsOpenProfileFromMem(icc, (cmsUInt32Number)size);
  cmsHPROFILE profile = cmsCreate_sRGBProfile();
  for (size_t i = 0; own && i < G_N_ELEMENTS(primaries); i++)
    if (cmsIsTag(own, primaries[i]))
      cmsWriteTag(profile, primaries[i], cmsReadTag(own, primaries[i]));
  g_clear_pointer(&own, cmsCloseProfile);
  return profile;
}

static cmsHPROFILE monitor_profile(const FbMonitor *monitor) {
  size_t size = 0;
  const void *icc = monitor->profile ? g_bytes_get_data(monitor->profile, &size) : NULL;
  cmsHPROFILE profile = icc ? cmsOpenProfileFromMem(icc, (cmsUInt32Number)size) : NULL;
  return profile ? profile : cmsCreate_sRGBProfile();
}

static cmsHTRANSFORM transform_from(FbScreen *screen, const Babl *space) {
  const FbMonitor *monitor = screen->monitor;
  if (!monitor->profile && space == babl_space("sRGB"))
    return NULL;
  if (space == screen->space)
    return screen->transform;
  cmsHPROFILE from = perceptual_profile(space), to = monitor_profile(monitor);
  const cmsUInt32Number flags =
      cmsFLAGS_NOCACHE | (monitor->black_point_compensation ? cmsFLAGS_BLACKPOINTCOMPENSATION : 0);
  g_clear_pointer(&screen->transform, cmsDeleteTransform);
  screen->transform = cmsCreateTransform(from, TYPE_RGBA_8, to, TYPE_RGBA_8,
                                         (cmsUInt32Number)monitor->intent, flags);
  screen->space = space;
  cmsCloseProfile(from);
  cmsCloseProfile(to);
  return screen->transform;
}

typedef struct {
  const FbPicture *picture;
  cmsHTRANSFORM transform;
  uint8_t *pixels; // cairo's, with the picture's stride
} Packing;

static uint32_t scaled(uint32_t value, uint32_t alpha) {
  const uint32_t product = value * alpha + 128;
  return (product + (product >> 8)) >> 8;
}

static void pack_row(const uint8_t *restrict rgba, uint32_t *restrict argb, int count) {
  for (int x = 0; x < count; x++, rgba += 4) {
    const uint32_t alpha = rgba[3];
    argb[x] = alpha << 24 | scaled(rgba[0], alpha) << 16 | scaled(rgba[1], alpha) << 8 |
              scaled(rgba[2], alpha);
  }
}

static void pack_tile(FbRect tile, FbScratch *scratch, void *data) {
  const Packing *packing = data;
  for (int y = tile.y; y < fb_rect_bottom(tile); y++) {
    uint8_t *row = fb_picture_at(packing->picture, tile.x, y);
    if (packing->transform)
      cmsDoTransform(packing->transform, row, row, (cmsUInt32Number)tile.width);
    pack_row(row, (uint32_t *)(packing->pixels + (row - packing->picture->pixels)), tile.width);
  }
}

static cairo_surface_t *pack(const FbPicture *picture, cmsHTRANSFORM transform, bool opaque,
                             GError **error) {
  const FbRect area = picture->area;
  cairo_surface_t *surface = cairo_image_surface_create(
      opaque ? CAIRO_FORMAT_RGB24 : CAIRO_FORMAT_ARGB32, area.width, area.height);
  Packing packing = {picture, transform, cairo_image_surface_get_data(surface)};
  const bool packed =
      packing.pixels
          ? fb_parallel_tiles(area, (FbSize){area.width, 32}, pack_tile, &packing, NULL, error)
          : fb_fail(error, FB_ERROR_MEMORY, _("There is not enough memory for the preview."));
  cairo_surface_mark_dirty(surface);
  if (!packed)
    g_clear_pointer(&surface, cairo_surface_destroy);
  return surface;
}

cairo_surface_t *fb_screen_render(FbScreen *screen, const FbJob *job, FbStage *graph, FbRect area,
                                  bool as_stored, GError **error) {
  const FbFormat *own = job->inputs->picture->format;
  const Babl *space = own->colors == 3 ? own->space : babl_space("sRGB");
  const bool managed = screen->monitor->managed && !as_stored;
  const char *encoding = as_stored ? "RGBA u8" : managed ? "R~G~B~A u8" : "R'G'B'A u8";
  g_autoptr(FbPicture) picture =
      fb_picture_new(fb_format_named(encoding, space), job->view.size, area, error);
  if (!picture || !fb_encode(graph, picture, job->cancellable, error))
    return NULL;
  return pack(picture, managed ? transform_from(screen, space) : NULL, !own->alpha, error);
}
