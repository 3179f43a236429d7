// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/private.h"

enum { MAX_SHIFT = 1000 }; // pixels; a tile is worked out with this much around it

static bool with_one_radius(const FbSettings *settings, bool has_depth) {
  return fb_frost(settings)->vary.mode == FB_VARY_NONE;
}

static bool with_card(const FbSettings *settings, bool has_depth) {
  return fb_frosts_below(settings);
}

static bool without_card(const FbSettings *settings, bool has_depth) {
  return !fb_frosts_below(settings);
}

static bool with_tint(const FbSettings *settings, bool has_depth) {
  return fb_frost(settings)->tint_opacity > 0;
}

static bool with_scatter(const FbSettings *settings, bool has_depth) {
  return fb_frost(settings)->scatter.value > 0;
}

static bool with_chance(const FbSettings *settings, bool has_depth) {
  return with_scatter(settings, has_depth) || fb_frost(settings)->grain > 0 ||
         fb_frost(settings)->dither;
}

static bool with_rim(const FbSettings *settings, bool has_depth) {
  return fb_frost(settings)->rim > 0;
}

static bool with_refraction(const FbSettings *settings, bool has_depth) {
  return fb_frost(settings)->refraction.value > 0;
}

static bool with_gradient(const FbSettings *settings, bool has_depth) {
  return fb_frost(settings)->vary.mode == FB_VARY_GRADIENT;
}

static bool with_focus(const FbSettings *settings, bool has_depth) {
  return fb_frost(settings)->vary.mode == FB_VARY_DEPTH;
}

static const FbChoice vary_modes[] = {
    {"none", N_("Same everywhere")},
    {"gradient", N_("Along a gradient")},
    {"map", N_("By a map")},
    {"depth", N_("By depth")},
    {0},
};

static const FbChoice frost_units[] = {{"pixels", N_("Pixels")}, {"percent", N_("Percent")}, {0}};

static const FbChoice edges[] = {
    {"mirror", N_("Mirror")},
    {"extend", N_("Extend")},
    {"wrap", N_("Wrap")},
    {"transparent", N_("Transparent")},
    {0},
};

static const FbChoice lights[] = {{"linear", N_("Linear")}, {"perceptual", N_("Perceptual")}, {0}};

static const FbChoice sources[] = {
    {"layer", N_("This layer")}, {"below", N_("What is below this layer")}, {0}};

static const FbChoice samples[] = {
    {"all", N_("All pixels")}, {"selection", N_("Selected pixels only")}, {0}};

static const FbChoice frost_outputs[] = {
    {"replace", N_("This layer")}, {"layer", N_("New layer")}, {0}};

// clang-format off
const FbKey fb_frost_keys[] = {
  {"radius", N_("Radius"), N_("Each pixel becomes the mean of a disc this large."),
   FB_KEY_LENGTH, FROST_FIELD(radius), "30", {0, FB_MAX_BLUR_RADIUS}, {0, 500}},
  {"units", N_("Units"),
   N_("What lengths are measured in: pixels, or percent of the layer's longer side."),
   FB_KEY_CHOICE, FB_FIELD(units), "pixels", .choices = frost_units},
  {"aspect", N_("Aspect"), N_("The vertical radius is the radius times this."),
   FB_KEY_NUMBER, FROST_FIELD(aspect), "1", {0.01, 100}, {0.1, 10}},
  {"smoothness", N_("Smoothness"),
   N_("100 is a true disc. Less samples a grid, and gives the ghost copies of patterned glass."),
   FB_KEY_WHOLE, FROST_FIELD(smoothness), "100", {2, 100}, .active = with_one_radius},
  {"mix", N_("Mix"), N_("How much of the blur shows, over the sharp picture."),
   FB_KEY_NUMBER, FROST_FIELD(mix), "100", {0, 100}, .unit = "%"},
  {"edge", N_("Edge"), N_("What lies past the border of the layer."),
   FB_KEY_CHOICE, FROST_FIELD(edge), "mirror", .choices = edges},
  {"light", N_("Light"),
   N_("Linear light mixes as real light does, and keeps highlights bright. Perceptual mixes as "
      "browsers and design tools do."),
   FB_KEY_CHOICE, FROST_FIELD(light), "linear", .choices = lights},

  {"source", N_("Source"),
   N_("Frosts this layer, or takes it as a card or text, and frosts what is visible below it into "
      "a new layer of the same shape."),
   FB_KEY_CHOICE, FB_FIELD(source), "layer", .choices = sources, .scope = FB_SCOPE_HOST},
  {"card-opacity", N_("Card opacity"),
   N_("Lowers the opacity of the card to this, so that the frost shows through it."),
   FB_KEY_NUMBER, FB_FIELD(card_opacity), "100", {0, 100}, .unit = "%",
   .active = with_card, .scope = FB_SCOPE_HOST},
  {"sample", N_("Sample"),
   N_("With selected pixels only, blurring a background does not pull in the subject."),
   FB_KEY_CHOICE, FROST_FIELD(sample), "all", .choices = samples},
  {"output", N_("Output"), N_("Where the result goes."),
   FB_KEY_CHOICE, FB_FIELD(output), "replace", .choices = frost_outputs,
   .active = without_card, .scope = FB_SCOPE_HOST},

  {"tint-opacity", N_("Tint opacity"), N_("How strongly the glass is colored."),
   FB_KEY_NUMBER, FROST_FIELD(tint_opacity), "0", {0, 100}, .unit = "%"},
  {"tint", N_("Tint"), N_("The color of the glass."),
   FB_KEY_COLOR, FROST_FIELD(tint), "#ffffff", .active = with_tint},
  {"saturation", N_("Saturation"), N_("Below 100 drains the colors, and above makes them richer."),
   FB_KEY_NUMBER, FROST_FIELD(saturation), "100", {0, 1000}, {0, 200}, "%"},
  {"brightness", N_("Brightness"), N_("Below 100 darkens what is behind the glass."),
   FB_KEY_NUMBER, FROST_FIELD(brightness), "100", {0, 1000}, {0, 200}, "%"},

  {"grain", N_("Grain"), N_("Fine, colorless noise on the surface."),
   FB_KEY_NUMBER, FROST_FIELD(grain), "0", {0, 100}, .unit = "%"},
  {"scatter", N_("Scatter"), N_("How far a rough surface throws each ray aside."),
   FB_KEY_LENGTH, FROST_FIELD(scatter), "0", {0, MAX_SHIFT}, {0, 100}},
  {"scatter-size", N_("Scatter size"),
   N_("The size of a bump in the surface: 1 pixel is sandblasted, and more is rippled."),
   FB_KEY_LENGTH, FROST_FIELD(scatter_size), "1", {0, FB_MAX_BLUR_RADIUS, true}, {1, 100},
   .active = with_scatter},
  {"dither", N_("Dither"), N_("Keeps smooth shades from breaking into bands in an 8-bit image."),
   FB_KEY_BOOLEAN, FROST_FIELD(dither), "false"},
  {"seed", N_("Seed"), N_("Each seed gives another pattern of grain, scatter and dither."),
   FB_KEY_WHOLE, FROST_FIELD(seed), "0", {0, UINT32_MAX}, {0, 100}, .active = with_chance},

  {"rim", N_("Rim light"), N_("How brightly the edge of the pane catches the light."),
   FB_KEY_NUMBER, FROST_FIELD(rim), "0", {0, 100}, .unit = "%"},
  {"rim-width", N_("Rim width"), N_("How far the light reaches in from the edge."),
   FB_KEY_LENGTH, FROST_FIELD(rim_width), "3", {0, FB_MAX_BLUR_RADIUS, true}, {1, 50},
   .active = with_rim},
  {"light-angle", N_("Light angle"),
   N_("Where the light comes from: 0 is the right, and 90 the top."),
   FB_KEY_NUMBER, FROST_FIELD(light_angle), "120", {-360, 360}, {0, 360}, "°",
   .active = with_rim},
  {"refraction", N_("Refraction"), N_("How far the picture is bent at the edge of the pane."),
   FB_KEY_LENGTH, FROST_FIELD(refraction), "0", {0, MAX_SHIFT}, {0, 200}},
  {"bevel", N_("Bevel"), N_("The width of the curved border that bends the picture."),
   FB_KEY_LENGTH, FROST_FIELD(bevel), "30", {0, FB_MAX_BLUR_RADIUS, true}, {1, 200},
   .active = with_refraction},
  {"dispersion", N_("Dispersion"), N_("Bends blue more than red, as a prism does."),
   FB_KEY_NUMBER, FROST_FIELD(dispersion), "0", {0, 100}, .unit = "%",
   .active = with_refraction},
  {"vary", N_("Vary"),
   N_("Gives each pixel a radius of its own: along a gradient, from a map in which white is the "
      "full radius, or by depth, as a lens does."),
   FB_KEY_CHOICE, FROST_FIELD(vary.mode), "none", .choices = vary_modes},
  {"start-x", N_("Start X"), N_("Where the gradient is still sharp, in percent of the width."),
   FB_KEY_NUMBER, FROST_FIELD(vary.start_x), "50", {-500, 600}, {0, 100}, "%",
   .active = with_gradient, .scope = FB_SCOPE_PICTURE},
  {"start-y", N_("Start Y"), N_("Where the gradient is still sharp, in percent of the height."),
   FB_KEY_NUMBER, FROST_FIELD(vary.start_y), "50", {-500, 600}, {0, 100}, "%",
   .active = with_gradient, .scope = FB_SCOPE_PICTURE},
  {"end-x", N_("End X"), N_("Where the gradient reaches the full radius, in percent of the width."),
   FB_KEY_NUMBER, FROST_FIELD(vary.end_x), "50", {-500, 600}, {0, 100}, "%",
   .active = with_gradient, .scope = FB_SCOPE_PICTURE},
  {"end-y", N_("End Y"),
   N_("Where the gradient reaches the full radius, in percent of the height."),
   FB_KEY_NUMBER, FROST_FIELD(vary.end_y), "100", {-500, 600}, {0, 100}, "%",
   .active = with_gradient, .scope = FB_SCOPE_PICTURE},
  {"focus-x", N_("Focus X"), N_("The point to focus on, in percent of the width."),
   FB_KEY_NUMBER, FROST_FIELD(vary.focus_x), "50", {0, 100}, .unit = "%",
   .active = with_focus, .scope = FB_SCOPE_PICTURE},
  {"focus-y", N_("Focus Y"), N_("The point to focus on, in percent of the height."),
   FB_KEY_NUMBER, FROST_FIELD(vary.focus_y), "50", {0, 100}, .unit = "%",
   .active = with_focus, .scope = FB_SCOPE_PICTURE},
  {"focus-range", N_("Sharp range"),
   N_("How much stays sharp before and behind the focus, in percent of the way to the depth that "
      "is furthest out of focus."),
   FB_KEY_NUMBER, FROST_FIELD(vary.focus_range), "10", {0, 99}, .unit = "%",
   .active = with_focus},
  {0},
};

// Lengths are in percent, so that a preset looks the same on a picture of any size.
const FbBuiltInPreset fb_frost_presets[] = {
  {"frosted-card", N_("Frosted card"),
   "units=percent radius=3 light=perceptual saturation=150 tint-opacity=22 grain=6 dither=true "
   "rim=55 rim-width=0.2"},
  {"acrylic", N_("Acrylic"),
   "units=percent radius=4.5 light=perceptual saturation=160 tint=#1c1e2a tint-opacity=52 grain=12 "
   "dither=true rim=22 rim-width=0.12"},
  {"liquid-glass", N_("Liquid glass"),
   "units=percent radius=0.2 light=perceptual saturation=120 brightness=103 tint-opacity=7 "
   "dither=true rim=85 rim-width=0.25 refraction=3.2 bevel=3 dispersion=25"},
  {"bathroom-window", N_("Bathroom window"),
   "units=percent radius=1.2 saturation=110 tint=#e6f2f4 tint-opacity=3 grain=8 scatter=2 "
   "scatter-size=0.5 dither=true"},
  {"progressive-blur", N_("Progressive blur"),
   "units=percent radius=3 vary=gradient dither=true"},
  {"portrait", N_("Portrait"),
   "units=percent radius=1.2 vary=depth focus-range=20 dither=true"},
  {"night-lights", N_("Night lights"),
   "units=percent radius=2 vary=depth focus-range=20 highlights=70 blades=7 dither=true"},
  {"light-frost", N_("Light frost"), "units=percent radius=0.6"},
  {"heavy-frost", N_("Heavy frost"), "units=percent radius=6"},
  {"soft-focus", N_("Soft focus"), "units=percent radius=1.5 mix=45"},
  {"anamorphic", N_("Anamorphic"), "units=percent radius=0.8 aspect=2"},
  {"patterned-glass", N_("Patterned glass"),
   "units=percent radius=2.5 smoothness=4"},
  {"shader", N_("Unity shader"),
   "units=percent radius=20 smoothness=50 edge=wrap"},
  {0},
};
// clang-format on
