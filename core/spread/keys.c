// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/spread/private.h"

static bool with_color(const FbSettings *settings, bool has_depth) {
  return settings->output < FB_OUTPUT_MASK;
}

static bool with_free_center(const FbSettings *settings, bool has_depth) {
  return has_depth && fb_spread(settings)->path == FB_PATH_STRAIGHT;
}

static bool with_noise(const FbSettings *settings, bool has_depth) {
  return fb_spread(settings)->noise.value > 0;
}

static bool with_own_noise(const FbSettings *settings, bool has_depth) {
  return with_noise(settings, has_depth) && !fb_spread(settings)->noise_layer;
}

static bool with_ground(const FbSettings *settings, bool has_depth) {
  return has_depth && with_noise(settings, has_depth) &&
         (fb_spread(settings)->noise_space == FB_NOISE_GROUND || fb_spread(settings)->noise_layer);
}

static bool with_fade(const FbSettings *settings, bool has_depth) {
  return with_color(settings, has_depth) && fb_spread(settings)->fade.value > 0;
}

static bool with_boundary(const FbSettings *settings, bool has_depth) {
  return with_fade(settings, has_depth) && fb_spread(settings)->boundary_opacity > 0;
}

static bool with_frames(const FbSettings *settings, bool has_depth) {
  return with_color(settings, has_depth) && settings->frames > 1;
}

static const FbChoice spread_units[] = {
    {"pixels", N_("Pixels")}, {"percent", N_("Percent")}, {"scene", N_("Scene units")}, {0}};

static const FbChoice paths[] = {
    {"straight", N_("Straight")}, {"surface", N_("Along surfaces")}, {0}};

static const FbChoice spaces[] = {{"volume", N_("Volume")}, {"ground", N_("Ground")}, {0}};

static const FbChoice styles[] = {{"band", N_("Flat band")}, {"glow", N_("Glow")}, {0}};

static const FbChoice spread_outputs[] = {
    {"replace", N_("This layer")},  {"layer", N_("New layer")},   {"mask", N_("New channel")},
    {"selection", N_("Selection")}, {"depth", N_("Depth layer")}, {0},
};

static const FbChoice easings[] = {
    {"smooth", N_("Gentle at both ends")},
    {"linear", N_("Steady")},
    {"in", N_("Gentle start")},
    {"out", N_("Gentle finish")},
    {0},
};

// clang-format off
const FbKey fb_spread_keys[] = {
  {"center-x", N_("Center X"), N_("The center of the sphere, in percent of the width."),
   FB_KEY_NUMBER, SPREAD_FIELD(center_x), "50", {-500, 600}, {0, 100}, "%",
   .scope = FB_SCOPE_PICTURE},
  {"center-y", N_("Center Y"), N_("The center of the sphere, in percent of the height."),
   FB_KEY_NUMBER, SPREAD_FIELD(center_y), "50", {-500, 600}, {0, 100}, "%",
   .scope = FB_SCOPE_PICTURE},
  {"center-z", N_("Center distance"),
   N_("The distance of the center, in scene units. 0 puts it on the surface."),
   FB_KEY_NUMBER, SPREAD_FIELD(center_z), "0", {0, INFINITY}, {0, 100},
   .active = with_free_center, .scope = FB_SCOPE_PICTURE},
  {"units", N_("Units"),
   N_("What lengths are measured in: pixels or percent of the longer side, as seen at the "
      "center's distance, or the units of the depth map."),
   FB_KEY_CHOICE, FB_FIELD(units), "percent", .choices = spread_units},
  {"radius", N_("Radius"),
   N_("The size of the sphere around the subject, inside which the picture keeps its color."),
   FB_KEY_LENGTH, SPREAD_FIELD(radius), "25", {0, INFINITY}, {0, 300}},
  {"fade", N_("Soft edge"),
   N_("How far beyond the radius the color takes to fade to gray."),
   FB_KEY_LENGTH, SPREAD_FIELD(fade), "5", {0, INFINITY}, {0, 100}},
  {"intensity", N_("Effect opacity"), N_("How much of the effect shows, over the original."),
   FB_KEY_NUMBER, SPREAD_FIELD(intensity), "100", {0, 100}, .unit = "%", .active = with_color},
  {"invert", N_("Gray inside"), N_("Drains the color inside the sphere, and keeps it outside."),
   FB_KEY_BOOLEAN, SPREAD_FIELD(invert), "false"},
  {"outside-blur", N_("Blur the gray"),
   N_("Blurs all that has turned gray. This is the radius of that blur."),
   FB_KEY_LENGTH, SPREAD_FIELD(outside_blur), "0", {0, FB_MAX_BLUR_RADIUS}, {0, 5},
   .active = with_color},

  {"noise", N_("Ragged edge"),
   N_("How deeply blotches bite into the edge of the color."),
   FB_KEY_LENGTH, SPREAD_FIELD(noise), "4", {0, INFINITY}, {0, 100}},
  {"noise-size", N_("Blotch size"),
   N_("The size of a blotch, or of one tile of the layer that the blotches come from."),
   FB_KEY_LENGTH, SPREAD_FIELD(noise_size), "5", {0, INFINITY, true}, {0.1, 100},
   .active = with_noise},
  {"noise-space", N_("Blotches lie in"),
   N_("Blotches fill the whole scene, or lie on the ground and also cover what stands on them."),
   FB_KEY_CHOICE, SPREAD_FIELD(noise_space), "volume", .choices = spaces,
   .active = with_own_noise},
  {"noise-layer", N_("Blotches from"),
   N_("A layer whose red values are tiled over the ground, in place of the built-in blotches."),
   FB_KEY_LAYER, SPREAD_FIELD(noise_layer), "", .active = with_noise, .scope = FB_SCOPE_HOST},
  {"pitch", N_("Camera pitch"),
   N_("How far the camera looks down, so that blotches on the ground lie level."),
   FB_KEY_NUMBER, SPREAD_FIELD(pitch), "0", {-90, 90}, .unit = "°",
   .active = with_ground, .scope = FB_SCOPE_PICTURE},
  {"seed", N_("Variation"), N_("Each number gives other blotches."),
   FB_KEY_WHOLE, SPREAD_FIELD(seed), "0", {0, UINT32_MAX}, {0, 100}, .active = with_own_noise},

  {"boundary-opacity", N_("Edge opacity"), N_("How strongly the soft edge is colored."),
   FB_KEY_NUMBER, SPREAD_FIELD(boundary_opacity), "0", {0, 100}, .unit = "%",
   .active = with_fade},
  {"boundary-color", N_("Edge color"), N_("The color of the soft edge."),
   FB_KEY_COLOR, SPREAD_FIELD(boundary_color), "#33ccff", .active = with_boundary},
  {"boundary-brightness", N_("Edge brightness"), N_("How much the soft edge lights up."),
   FB_KEY_NUMBER, SPREAD_FIELD(boundary_brightness), "0", {0, 10}, .active = with_boundary},
  {"boundary-style", N_("Edge style"),
   N_("Draws the edge as a flat, tinted band, or as a glowing line. Both are as wide as the "
      "soft edge."),
   FB_KEY_CHOICE, SPREAD_FIELD(boundary_style), "band", .choices = styles,
   .active = with_boundary},

  {"output", N_("Put result in"),
   N_("Where the result goes. A channel or a selection covers what would keep its color. A "
      "depth layer shows the depth, with white for near."),
   FB_KEY_CHOICE, FB_FIELD(output), "replace", .choices = spread_outputs, .scope = FB_SCOPE_HOST},
  {"frames", N_("Frames"),
   N_("More than 1 makes an animation in which the spheres grow: to the "
      "radius if one is set, else until all is in color."),
   FB_KEY_WHOLE, FB_FIELD(frames), "1", {1, 1000}, {1, 120},
   .active = with_color, .scope = FB_SCOPE_HOST},
  {"frame-time", N_("Frame time"), N_("How long each frame shows, in milliseconds."),
   FB_KEY_WHOLE, FB_FIELD(frame_time), "40", {10, 60000}, {10, 500}, "ms",
   .active = with_frames, .scope = FB_SCOPE_HOST},
  {"easing", N_("Pace"),
   N_("Whether the color starts and ends slowly, or spreads at a steady pace."),
   FB_KEY_CHOICE, SPREAD_FIELD(easing), "smooth", .choices = easings,
   .active = with_frames, .scope = FB_SCOPE_HOST},
  {"reverse", N_("Reverse"), N_("Plays the animation backwards, so that the sphere shrinks."),
   FB_KEY_BOOLEAN, SPREAD_FIELD(reverse), "false",
   .active = with_frames, .scope = FB_SCOPE_HOST},

  {"path", N_("Color travels"),
   N_("Color goes straight through space, or flows along surfaces and does not jump a gap."),
   FB_KEY_CHOICE, SPREAD_FIELD(path), "straight", .choices = paths},
  {"also", N_("Also in color"), N_("Further spheres that keep their color, each on the surface at its place."),
   FB_KEY_CIRCLES, SPREAD_FIELD(also), "", .scope = FB_SCOPE_PICTURE},
  {"except", N_("Kept gray"),
   N_("Spheres that stay gray, even inside the others."),
   FB_KEY_CIRCLES, SPREAD_FIELD(except), "", .scope = FB_SCOPE_PICTURE},
  {0},
};

// Lengths are in percent, so that a preset looks the same on a picture of any size. None gives a
// radius, which would stop an animation short of full color.
const FbBuiltInPreset fb_spread_presets[] = {
  {"color-splash", N_("Color splash"), "fade=2 noise=0", N_("Keep a subject")},
  {"cut-out", N_("Connected parts"), "path=surface fade=1.5 noise=0", N_("Keep a subject")},
  {"soft-spotlight", N_("Soft spotlight"), "fade=30 noise=0", N_("Keep a subject")},

  {"flowing-ink", N_("Flowing ink"), "path=surface fade=2.5 noise=8 noise-size=3", N_("Ink")},
  {"ink-bloom", N_("Ink bloom"), "fade=1.5 noise=14 noise-size=5", N_("Ink")},
  {"blight", N_("Blight"), "fade=6 noise=10 invert=true", N_("Ink")},

  {"scanner-ring", N_("Scanner ring"),
   "fade=4 noise=0 boundary-style=glow boundary-color=#20b4ff boundary-opacity=100 "
   "boundary-brightness=1", N_("Light")},
  {"burning-edge", N_("Burning edge"),
   "fade=3.5 noise=9 noise-size=5 boundary-style=glow boundary-color=#ff5a08 "
   "boundary-opacity=100 boundary-brightness=1", N_("Light")},
  {"golden-thread", N_("Golden thread"),
   "path=surface fade=2 noise=3 noise-size=8 boundary-style=glow boundary-color=#ffb020 "
   "boundary-opacity=100 boundary-brightness=0.6", N_("Light")},
  {0},
};
// clang-format on
