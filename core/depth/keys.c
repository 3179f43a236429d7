// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/private.h"

bool fb_with_depth(const FbSettings *settings, bool has_depth) {
  return has_depth;
}

static bool with_distances(const FbSettings *settings, bool has_depth) {
  return has_depth && fb_depth_use(settings) != FB_USES_MAP;
}

static bool with_camera(const FbSettings *settings, bool has_depth) {
  return with_distances(settings, has_depth) &&
         (fb_depth_use(settings) == FB_USES_SCENE || settings->depth.radial);
}

static bool wants_depth(const FbSettings *settings, bool has_depth) {
  return fb_depth_use(settings) != FB_USES_NO_DEPTH;
}

static bool wants_distances(const FbSettings *settings, bool has_depth) {
  return fb_depth_use(settings) >= FB_USES_DISTANCES;
}

static bool with_model(const FbSettings *settings, bool has_depth) {
  return wants_distances(settings, has_depth) && settings->depth.origin >= FB_DEPTH_ESTIMATE;
}

static bool with_absolute_depth(const FbSettings *settings, bool has_depth) {
  return with_distances(settings, has_depth) && settings->depth.type <= FB_DEPTH_RECIPROCAL;
}

static bool with_relative_depth(const FbSettings *settings, bool has_depth) {
  const FbDepthType type = settings->depth.type;
  return with_distances(settings, has_depth) && type != FB_DEPTH_DISTANCE &&
         type != FB_DEPTH_RECIPROCAL;
}

static bool with_range(const FbSettings *settings, bool has_depth) {
  return has_depth &&
         (fb_depth_use(settings) == FB_USES_MAP || with_relative_depth(settings, has_depth));
}

static const FbChoice types[] = {
    {"auto", N_("Automatic")},
    {"distance", N_("Distance")},
    {"reciprocal", N_("1 / distance")},
    {"linear", N_("Linear, white is far")},
    {"inverse", N_("Inverse, white is near")},
    {0},
};

static const FbChoice fits[] = {
    {"auto", N_("Automatic")}, {"position", N_("By position")}, {"stretch", N_("Stretch")}, {0}};

static const FbChoice zeros[] = {
    {"auto", N_("Automatic")}, {"hole", N_("A hole")}, {"sky", N_("Sky")}, {0}};

static const FbChoice curves[] = {{"none", N_("None")}, {"srgb", N_("sRGB")}, {0}};

static const FbChoice origins[] = {
    {"given", N_("Only a given map")},
    {"embedded", N_("The phone's own map")},
    {"estimate", N_("An estimate")},
    {"photo", N_("From the photo")},
    {0},
};
static const FbChoice edges[] = {
    {"auto", N_("Automatic")}, {"matte", N_("Follow hair and fur")}, {"hard", N_("Hard")}, {0}};

static const FbChoice aims[] = {
    {"point", N_("At a point")}, {"subject", N_("At the subject")}, {0}};

// clang-format off
const FbKey fb_depth_keys[] = {
  {"depth-file", N_("Depth file"),
   N_("A file to read depth from, at its own precision, in place of the depth layer."),
   FB_KEY_FILE, FB_FIELD(depth.file), "", .active = wants_depth, .scope = FB_SCOPE_PICTURE},
  {"depth-type", N_("Depth type"), N_("What the numbers in the depth map mean."),
   FB_KEY_CHOICE, FB_FIELD(depth.type), "auto", .choices = types,
   .active = with_distances, .scope = FB_SCOPE_PICTURE},
  {"depth-invert", N_("Swap near and far"), N_("Reads the depth map the other way round."),
   FB_KEY_BOOLEAN, FB_FIELD(depth.invert), "false",
   .active = fb_with_depth, .scope = FB_SCOPE_PICTURE},
  {"depth-scale", N_("Depth scale"),
   N_("Turns stored distances into scene units: 0.001 makes meters of millimeters."),
   FB_KEY_NUMBER, FB_FIELD(depth.scale), "1", {0, INFINITY, true}, {0.0001, 100},
   .active = with_absolute_depth, .scope = FB_SCOPE_PICTURE},
  {"near", N_("Near end"), N_("The distance of the near end of a linear or inverse map."),
   FB_KEY_NUMBER, FB_FIELD(depth.near), "1", {0, INFINITY, true}, {0.01, 100},
   .active = with_relative_depth, .scope = FB_SCOPE_PICTURE},
  {"far", N_("Far end"), N_("The distance of the far end of a linear or inverse map."),
   FB_KEY_NUMBER, FB_FIELD(depth.far), "5", {0, INFINITY, true}, {0.1, 1000},
   .active = with_relative_depth, .scope = FB_SCOPE_PICTURE},
  {"depth-min", N_("Lowest value"),
   N_("The stored value at the black end of the map. Fix it to keep a sequence steady."),
   FB_KEY_NUMBER, FB_FIELD(depth.min), "auto", {-INFINITY, INFINITY}, {0, 65535},
   .active = with_range, .scope = FB_SCOPE_PICTURE},
  {"depth-max", N_("Highest value"),
   N_("The stored value at the white end of the map. Fix it to keep a sequence steady."),
   FB_KEY_NUMBER, FB_FIELD(depth.max), "auto", {-INFINITY, INFINITY}, {0, 65535},
   .active = with_range, .scope = FB_SCOPE_PICTURE},
  {"depth-zero", N_("Zero means"), N_("What a stored 0 stands for, if the type does not say."),
   FB_KEY_CHOICE, FB_FIELD(depth.zero), "auto", .choices = zeros,
   .active = with_distances, .scope = FB_SCOPE_PICTURE},
  {"depth-sky", N_("Sky from"), N_("Stored values from this one up are sky."),
   FB_KEY_NUMBER, FB_FIELD(depth.sky), "auto", {0, INFINITY, true}, {0.1, 65535},
   .active = with_distances, .scope = FB_SCOPE_PICTURE},
  {"depth-radial", N_("Along the ray"),
   N_("The map holds the straight-line distance to the camera, and not how far ahead of it each "
      "point is."),
   FB_KEY_BOOLEAN, FB_FIELD(depth.radial), "false",
   .active = with_distances, .scope = FB_SCOPE_PICTURE},
  {"depth-fit", N_("Line up the map"),
   N_("Lines the map up by its place on the canvas, or stretches it over the layer. Automatic also "
      "checks it against the picture."),
   FB_KEY_CHOICE, FB_FIELD(depth.fit), "auto", .choices = fits,
   .active = fb_with_depth, .scope = FB_SCOPE_PICTURE},
  {"fov", N_("Field of view"), N_("The camera's angle across the longer side of the picture."),
   FB_KEY_NUMBER, FB_FIELD(depth.fov), "65", {1, 170}, .unit = "°",
   .active = with_camera, .scope = FB_SCOPE_PICTURE},
  {"depth-curve", N_("Undo a curve"),
   N_("Removes the gamma curve from a map that was saved as an ordinary picture."),
   FB_KEY_CHOICE, FB_FIELD(depth.curve), "none", .choices = curves,
   .active = with_distances, .scope = FB_SCOPE_PICTURE},
  {"depth-source", N_("Depth source"),
   N_("Where depth comes from if no map is given: the map that a phone saved in the photo's file, "
      "a model's estimate, or the first of those two that suits the layer."),
   FB_KEY_CHOICE, FB_FIELD(depth.origin), "given", .choices = origins,
   .active = wants_distances, .scope = FB_SCOPE_PICTURE},
  {"depth-model", N_("Depth model"), N_("An ONNX file to estimate with, in place of the installed one."),
   FB_KEY_FILE, FB_FIELD(depth.model), "", .active = with_model, .scope = FB_SCOPE_PICTURE},
  {"aim", N_("Aim"),
   N_("Fits the filter to the main subject, or to the object at the given point. Any center, "
      "radius, soft edge, focus or sharp range that you give is kept."),
   FB_KEY_CHOICE, FB_FIELD(depth.aim), "point", .choices = aims,
   .active = with_distances, .scope = FB_SCOPE_PICTURE},
  {"depth-edges", N_("Outlines"),
   N_("Follows hair and fur by treating each pixel on an outline as part near and part far, or "
      "keeps outlines hard. Automatic follows hair unless the map is as sharp as the picture."),
   FB_KEY_CHOICE, FB_FIELD(depth.edges), "auto", .choices = edges,
   .active = with_distances, .scope = FB_SCOPE_PICTURE},
  {"depth-strokes", N_("Corrections"),
   N_("Brush strokes that say what belongs to the subject and what to the background. The radius is "
      "in percent of the longer side, and points in percent of the width and the height."),
   FB_KEY_STROKES, FB_FIELD(depth.strokes), "", .active = with_distances, .scope = FB_SCOPE_PICTURE},
  {0},
};
// clang-format on

bool fb_depth_settings_check(const FbDepthSettings *settings, GError **error) {
  if (settings->near >= settings->far)
    return fb_fail(error, FB_ERROR_SETTING, _("“near” must be less than “far”."));
  if (settings->min >= settings->max)
    return fb_fail(error, FB_ERROR_SETTING, _("“depth-min” must be less than “depth-max”."));
  return true;
}
