// SPDX-License-Identifier: GPL-3.0-or-later
// Takes a map through the whole pipeline, and says what it found.
#include "core/depth/private.h"

// ---- Looking over all of the layer's depth, at a small size

enum { COARSEST = 128, FINEST = 2048, SIDE_FOR_EXTREMES = 512 };

typedef struct {
  const FbDepth *depth;
  FbView view;
  int x, y;
  bool found;
} SurfaceSearch;

// Rows of z without gaps between them.
static float *read_view(const FbDepth *depth, FbScratch *scratch, FbView view) {
  const FbSize size = view.size;
  const ptrdiff_t stride = size.width + FB_ROW_SLACK;
  float *z = fb_scratch_new(scratch, float, stride *size.height);
  fb_depth_read(depth, scratch, view, fb_rect_of_size(size), z, stride);
  for (ptrdiff_t y = 1; y < size.height; y++)
    memmove(z + y * size.width, z + y * stride, (size_t)size.width * sizeof *z);
  return z;
}

// How far each pixel of the view is from the sky.
static float *measure_room(const SurfaceSearch *search, FbScratch *scratch) {
  const FbSize size = search->view.size;
  float *room = read_view(search->depth, scratch, search->view);
  for (int i = 0; i < size.width * size.height; i++)
    room[i] = isinf(room[i]) ? 0 : INFINITY;
  fb_chamfer_flood(size, room, NULL, NULL);
  return room;
}

static void search_view(FbScratch *scratch, void *data) {
  SurfaceSearch *search = data;
  const FbSize size = search->view.size, layer = search->view.layer;
  const float *room = measure_room(search, scratch);
  float widest = 0;
  for (int i = 0; i < size.width * size.height; i++)
    widest = MAX(widest, room[i]);
  const float enough = MIN(0.75F * widest, 0.04F * (float)MAX(size.width, size.height));
  const int from_x = search->x, from_y = search->y;
  double closest = INFINITY;
  for (int i = 0; i < size.width * size.height; i++) {
    if (room[i] == 0 || room[i] < enough)
      continue;
    const int x = fb_nearest_sample(i % size.width, size.width, layer.width);
    const int y = fb_nearest_sample(i / size.width, size.height, layer.height);
    const double distance = pow(x - from_x, 2) + pow(y - from_y, 2);
    // A small view can miss where an upsampled map puts its edges.
    if (distance < closest && (room[i] > 2 || !isinf(fb_depth_at(search->depth, x, y)))) {
      closest = distance;
      *search = (SurfaceSearch){search->depth, search->view, x, y, true};
    }
  }
}

// Moves (x, y), which is on sky, well into the closest large surface of the layer.
static bool find_surface(const FbDepth *depth, FbSize layer, int *x, int *y, GError **error) {
  SurfaceSearch search = {depth, .x = *x, .y = *y};
  for (int side = COARSEST; side <= FINEST && !search.found; side *= 4) {
    search.view = (FbView){layer, fb_size_within(layer, side)};
    if (!fb_with_scratch(search_view, &search, error))
      return false;
  }
  *x = search.x;
  *y = search.y;
  return true;
}

typedef struct {
  const FbDepth *depth;
  FbView view;
  float nearest, farthest;
} Extremes;

static void measure_extremes(FbScratch *scratch, void *data) {
  Extremes *found = data;
  const float *z = read_view(found->depth, scratch, found->view);
  for (int i = 0; i < found->view.size.width * found->view.size.height; i++) {
    found->nearest = MIN(found->nearest, z[i]);
    found->farthest = MAX(found->farthest, isinf(z[i]) ? 0 : z[i]);
  }
}

// Leaves both as they are if it sees only sky.
static bool find_extremes(const FbDepth *depth, FbSize layer, float *nearest, float *farthest,
                          GError **error) {
  Extremes found = {depth, {layer, fb_size_within(layer, SIDE_FOR_EXTREMES)}, INFINITY, 0};
  if (!fb_with_scratch(measure_extremes, &found, error))
    return false;
  if (found.farthest > 0) {
    *nearest = found.nearest;
    *farthest = found.farthest;
  }
  return true;
}

// ---- The summary

static const char *describe_type(const FbDepthReading *reading) {
  switch (fb_depth_reading_type(reading)) {
  case FB_DEPTH_DISTANCE: return _("Distance");
  case FB_DEPTH_RECIPROCAL: return _("1 / distance");
  case FB_DEPTH_LINEAR: return _("Linear");
  default: return _("Inverse");
  }
}

static const char *describe_ends(const FbDepthReading *reading, const FbDepthMap *map) {
  const bool high_is_near = (reading->type == FB_DEPTH_RECIPROCAL ||
                             reading->type == FB_DEPTH_INVERSE) != reading->invert;
  if (map->colors)
    return high_is_near ? _("warm is near") : _("warm is far");
  return high_is_near ? _("white is near") : _("white is far");
}

// What the map was taken for, in the user's language.
static char *summarize(const FbDepthSurface *surface, const FbDepthReading *reading) {
  const FbDepthMap *map = &surface->field.map;
  const FbDepthSource *source = surface->source;
  if (source->origin == FB_DEPTH_ESTIMATE)
    return g_strdup(surface->shown.sky ? _("Estimated from the photo, with sky")
                                       : _("Estimated from the photo"));
  if (source->is_reciprocal)
    return g_strdup(_("The phone's own depth map"));
  g_autofree char *colors =
      map->colors ? g_strdup_printf(_("%s colors"), fb_color_map_name(map->colors)) : NULL;
  const char *const facts[] = {
      describe_ends(reading, map),
      colors,
      surface->source->cut_out ? _("cut out") : NULL,
      surface->shown.holes && !map->colors ? _("holes filled") : NULL,
      surface->shown.sky ? _("with sky") : NULL,
  };
  GString *text = g_string_new(describe_type(reading));
  for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
    if (facts[i])
      // Translators: adds a fact to a list, as in "Inverse, white is near, with sky".
      g_string_append_printf(text, _(", %s"), facts[i]);
  return g_string_free(text, FALSE);
}

// ---- Preparing

// With this much more than `near`, 1 − v of a Z buffer is as good as proportional to 1/z.
#define Z_BUFFER_FAR 100000

static void depth_clear(void *data) {
  FbDepth *depth = data;
  g_clear_pointer(&depth->surface, fb_depth_surface_unref);
  g_clear_pointer(&depth->corrections, g_atomic_rc_box_release);
  g_free((char *)depth->info.summary);
  g_free((char *)depth->info.advice);
}

void fb_depth_unref(const FbDepth *depth) {
  g_atomic_rc_box_release_full((FbDepth *)depth, depth_clear);
}

const FbDepthInfo *fb_depth_info(const FbDepth *depth) {
  return &depth->info;
}

static bool recall_or_choose(const FbJob *job, const FbDepthSource *source, FbDepthReading *reading,
                             GError **error) {
  g_autofree char *key = g_strdup_printf("%u", source->serial);
  FbDepthReading *kept = fb_memo_find(job->memo, "depth-auto", key);
  if (!kept) {
    if (!fb_depth_choose_reading(source, 0, reading, error))
      return false;
    // A rank correlation this strong is beyond chance, and outweighs what left the map in question.
    const float agreement = reading->guessed ? fb_depth_agreement(job, source) : 0;
    if (fabsf(agreement) > 0.3F &&
        !fb_depth_choose_reading(source, copysignf(1, agreement), reading, error))
      return false;
    if (g_cancellable_set_error_if_cancelled(job->cancellable, error))
      return false;
    kept = g_atomic_rc_box_dup(sizeof *reading, reading);
    fb_memo_keep(job->memo, "depth-auto", key, kept, g_atomic_rc_box_release);
  }
  *reading = *kept;
  g_atomic_rc_box_release(kept);
  return true;
}

static bool find_reading(const FbJob *job, const FbDepthSource *source, FbDepthReading *reading,
                         GError **error) {
  const FbDepthSettings *settings = &job->settings->depth;
  *reading = (FbDepthReading){settings->type};
  // The keys for reading a given map may be left over from one, and say nothing of the photo's own.
  if (source->origin != FB_DEPTH_GIVEN ||
      (source->is_reciprocal && settings->type == FB_DEPTH_AUTO))
    *reading = (FbDepthReading){FB_DEPTH_RECIPROCAL};
  else if (settings->type == FB_DEPTH_AUTO && !recall_or_choose(job, source, reading, error))
    return false;
  // What auto took for sky was at the far end, so a swap takes that back too.
  if (settings->invert)
    *reading =
        (FbDepthReading){reading->type, !reading->invert, reading->guessed, reading->zero_is_hole};
  if (settings->zero != FB_ZERO_AUTO) {
    reading->zero_is_hole = settings->zero == FB_ZERO_HOLE;
    reading->zero_is_sky = settings->zero == FB_ZERO_SKY;
  }
  if (!isnan(settings->sky))
    reading->background = (float)MIN(settings->sky, FB_DEPTH_BACKGROUND);
  return true;
}

static bool find_formula(FbDepth *depth, const FbDepthReading *reading, FbDepthSettings settings,
                         GError **error) {
  const bool ends_untouched = settings.near == 1 && settings.far == 5;
  if (reading->z_buffer && ends_untouched && isnan(settings.min) && isnan(settings.max))
    settings.far = Z_BUFFER_FAR;
  depth->far = settings.far;
  const FbDepthField *field = &depth->surface->field;
  return fb_depth_reading_formula(reading, &settings, &field->map, field->range, &depth->formula,
                                  error);
}

static bool measure_depth(FbDepth *depth, GError **error) {
  FbDepthInfo *info = &depth->info;
  const FbDepthBounds range = fb_depth_bounds_of_values(depth, depth->surface->shown);
  info->nearest = range.nearest;
  info->farthest = range.farthest;
  info->has_sky = range.sky;
  if (depth->focal_length > 0 &&
      !find_extremes(depth, depth->layer, &info->nearest, &info->farthest, error))
    return false;
  info->default_x = depth->layer.width / 2;
  info->default_y = depth->layer.height / 2;
  return !range.sky || !isinf(fb_depth_at(depth, info->default_x, info->default_y)) ||
         find_surface(depth, depth->layer, &info->default_x, &info->default_y, error);
}

static const char *name_loss(const FbJob *job, FbDepthLoss loss) {
  const FbDepthSettings *settings = &job->settings->depth;
  const bool imported = !settings->file && job->inputs->depth.same_image;
  // Whoever names the type of a dark map has looked at it. Only GIMP's import goes on behind their
  // back.
  if (loss == FB_LOSS_NONE ||
      (loss == FB_LOSS_TERRACED && settings->type != FB_DEPTH_AUTO &&
       !(imported && !job->inputs->depth.coverage && fb_depth_type_is_absolute(settings->type))))
    return NULL;
  if (imported)
    return _("This map lost most of its depth when it was opened as a layer, which has the "
             "precision of its image. Choose its file as the “depth-file” instead.");
  return loss == FB_LOSS_CLIPPED ? _("This map has lost most of its depth: all beyond the nearest "
                                     "things is white. Save "
                                     "it again as OpenEXR, or normalize it first.")
                                 : _("This map has lost most of its depth: it has only a few dark "
                                     "levels. Save it again "
                                     "with 16 bits or, to use it as it is, set “depth-type”.");
}

static const char *name_misalignment(FbAlignment alignment) {
  switch (alignment) {
  case FB_ALIGNMENT_MIRRORED: return _("it is mirrored");
  case FB_ALIGNMENT_UPSIDE_DOWN: return _("it is upside down");
  case FB_ALIGNMENT_TURNED: return _("it lies on its side");
  case FB_ALIGNMENT_SHIFTED: return _("it is shifted");
  case FB_ALIGNMENT_SCALED: return _("one of the two has been cropped");
  case FB_ALIGNMENT_UNRELATED: return _("its outlines are not those of this picture");
  default: return NULL;
  }
}

// Why the map cannot be trusted where `depth-fit=auto` has put it, or NULL.
static char *describe_misfit(const FbDepthSurface *surface) {
  const FbSize map = fb_depth_map_size(&surface->field.map);
  const FbSize place = {surface->place.width, surface->place.height};
  // Models squeeze a picture into a square, or into multiples of 14 or 32 pixels.
  const double stretch = (double)place.width * map.height / ((double)place.height * map.width);
  const bool squeezed = map.width == map.height || fabs(log(stretch)) < 0.06;
  const char *cause = name_misalignment(surface->alignment);
  g_autofree char *shapes = g_strdup_printf(_("it has another shape, %d × %d against %d × %d"),
                                            map.width, map.height, place.width, place.height);
  if (!squeezed && (cause || surface->alignment == FB_ALIGNMENT_WEAK))
    cause = shapes;
  return cause ? g_strdup_printf(_("The depth map does not line up with the picture: %s. Use one "
                                   "that does or, to use it as it is, set “depth-fit”."),
                                 cause)
               : NULL;
}

// Someone who sees a preview gets advice. For anyone else, a doubtful map is an error.
static bool describe_depth(FbDepth *depth, const FbJob *job, const FbDepthReading *reading,
                           GError **error) {
  FbDepthInfo *info = &depth->info;
  const char *loss = name_loss(job, depth->surface->source->loss);
  info->type = reading->type;
  info->invert = reading->invert;
  info->guessed = reading->guessed;
  info->summary = summarize(depth->surface, reading);
  if (loss)
    info->advice = g_strdup(loss);
  else if (job->settings->depth.fit == FB_FIT_AUTO)
    info->advice = describe_misfit(depth->surface);
  info->unfit = info->advice != NULL;
  if (info->unfit)
    return !job->unattended || fb_fail(error, FB_ERROR_INPUT, "%s", info->advice);
  if (!info->guessed)
    return true;
  info->advice = g_strdup(
      _("Which end is near is a guess. If the result looks inside out, swap near and far."));
  return !job->unattended ||
         fb_fail(error, FB_ERROR_SETTING,
                 _("The depth map does not show which end is near. Set “depth-type” to inverse if "
                   "white is near, or to linear if white is far."));
}

FbDepth *fb_depth_prepare(const FbJob *job, GError **error) {
  const FbDepthSettings *settings = &job->settings->depth;
  g_autoptr(FbDepthSource) source = fb_depth_source_get(job, error);
  FbDepthReading reading;
  if (!source || !find_reading(job, source, &reading, error))
    return NULL;
  g_autoptr(FbDepth) depth = g_atomic_rc_box_new0(FbDepth);
  depth->layer = job->view.layer;
  depth->info.origin = source->origin;
  depth->info.fov =
      source->fov > 0 && !fb_settings_given(job->settings, "fov") ? source->fov : settings->fov;
  depth->focal_length = settings->radial ? fb_focal_length(depth->layer, depth->info.fov) : 0;
  depth->surface = fb_depth_surface_get(job, source, &reading, error);
  if (!depth->surface || !find_formula(depth, &reading, *settings, error) ||
      !measure_depth(depth, error))
    return NULL;
  depth->reading = reading;
  if (settings->strokes) {
    depth->corrections = fb_corrections_get(job, depth, error);
    if (!depth->corrections)
      return NULL;
  }
  return describe_depth(depth, job, &reading, error) ? g_steal_pointer(&depth) : NULL;
}

void fb_depth_name_reading(const FbDepth *depth, FbSettings *settings) {
  const FbDepthReading *reading = &depth->reading;
  if (depth->surface->alignment >= FB_ALIGNMENT_WEAK && depth->info.unfit)
    fb_settings_set(settings, "depth-fit",
                    fb_rect_equal(depth->surface->place, fb_rect_of_size(depth->layer))
                        ? "stretch"
                        : "position",
                    NULL);
  if (settings->depth.type != FB_DEPTH_AUTO || depth->surface->source->is_reciprocal)
    return;
  const FbKey *type = fb_filter_find_key(settings->filter, "depth-type");
  fb_settings_set(settings, type->name, type->choices[reading->type].name, NULL);
  fb_settings_set(settings, "depth-invert", reading->invert ? "true" : "false", NULL);
  if (reading->zero_is_hole || reading->zero_is_sky)
    fb_settings_set(settings, "depth-zero", reading->zero_is_sky ? "sky" : "hole", NULL);
  if (reading->background > 0)
    fb_settings_set_number(settings, "depth-sky", reading->background, FB_PIXELS);
  if (depth->far != settings->depth.far)
    fb_settings_set_number(settings, "far", depth->far, FB_PIXELS);
}
