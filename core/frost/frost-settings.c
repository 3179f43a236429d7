// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/frost-settings.h"

#include "core/filter.h"

enum { MAX_SHIFT = 1000 }; // pixels; a tile is worked out with this much around it

bool fb_frosts_below(const FbSettings *settings) {
  return settings->filter == &fb_frosted_glass && settings->frost.source == FB_SOURCE_BELOW;
}

bool fb_frost_reads_selection(const FbSettings *settings) {
  const FbFrostSettings *frost = &settings->frost;
  if (settings->filter != &fb_frosted_glass)
    return false;
  return frost->sample == FB_SAMPLE_SELECTION ||
         (frost->source == FB_SOURCE_LAYER && (frost->rim > 0 || frost->refraction.value > 0));
}

static bool with_one_radius(const FbSettings *settings, bool has_depth) {
  return settings->frost.vary.mode == FB_VARY_NONE;
}

static bool with_card(const FbSettings *settings, bool has_depth) {
  return fb_frosts_below(settings);
}

static bool without_card(const FbSettings *settings, bool has_depth) {
  return !fb_frosts_below(settings);
}

static bool with_tint(const FbSettings *settings, bool has_depth) {
  return settings->frost.tint_opacity > 0;
}

static bool with_scatter(const FbSettings *settings, bool has_depth) {
  return settings->frost.scatter.value > 0;
}

static bool with_chance(const FbSettings *settings, bool has_depth) {
  return with_scatter(settings, has_depth) || settings->frost.grain > 0 || settings->frost.dither;
}

static bool with_rim(const FbSettings *settings, bool has_depth) {
  return settings->frost.rim > 0;
}

static bool with_refraction(const FbSettings *settings, bool has_depth) {
  return settings->frost.refraction.value > 0;
}

static const FbChoice units[] = {{"pixels", N_("Pixels")}, {"percent", N_("Percent")}, {0}};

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

static const FbChoice outputs[] = {{"replace", N_("This layer")}, {"layer", N_("New layer")}, {0}};

// clang-format off
const FbKey fb_frost_keys[] = {
  {"radius", N_("Radius"), N_("Each pixel becomes the mean of a disc this large."),
   FB_KEY_LENGTH, FB_FIELD(frost.radius), "30", {0, FB_MAX_BLUR_RADIUS}, {0, 500}},
  {"units", N_("Units"),
   N_("What lengths are measured in: pixels, or percent of the layer's longer side."),
   FB_KEY_CHOICE, FB_FIELD(units), "pixels", .choices = units},
  {"aspect", N_("Aspect"), N_("The vertical radius is the radius times this."),
   FB_KEY_NUMBER, FB_FIELD(frost.aspect), "1", {0.01, 100}, {0.1, 10}},
  {"smoothness", N_("Smoothness"),
   N_("100 is a true disc. Less samples a grid, and gives the ghost copies of patterned glass."),
   FB_KEY_WHOLE, FB_FIELD(frost.smoothness), "100", {2, 100}, .active = with_one_radius},
  {"mix", N_("Mix"), N_("How much of the blur shows, over the sharp picture."),
   FB_KEY_NUMBER, FB_FIELD(frost.mix), "100", {0, 100}, .unit = "%"},
  {"edge", N_("Edge"), N_("What lies past the border of the layer."),
   FB_KEY_CHOICE, FB_FIELD(frost.edge), "mirror", .choices = edges},
  {"light", N_("Light"),
   N_("Linear light mixes as real light does, and keeps highlights bright. Perceptual mixes as "
      "browsers and design tools do."),
   FB_KEY_CHOICE, FB_FIELD(frost.light), "linear", .choices = lights},

  {"source", N_("Source"),
   N_("Frosts this layer, or takes it as a card or text, and frosts what is visible below it into "
      "a new layer of the same shape."),
   FB_KEY_CHOICE, FB_FIELD(frost.source), "layer", .choices = sources, .scope = FB_SCOPE_HOST},
  {"card-opacity", N_("Card opacity"),
   N_("Lowers the opacity of the card to this, so that the frost shows through it."),
   FB_KEY_NUMBER, FB_FIELD(frost.card_opacity), "100", {0, 100}, .unit = "%",
   .active = with_card, .scope = FB_SCOPE_HOST},
  {"sample", N_("Sample"),
   N_("With selected pixels only, blurring a background does not pull in the subject."),
   FB_KEY_CHOICE, FB_FIELD(frost.sample), "all", .choices = samples},
  {"output", N_("Output"), N_("Where the result goes."),
   FB_KEY_CHOICE, FB_FIELD(output), "replace", .choices = outputs,
   .active = without_card, .scope = FB_SCOPE_HOST},

  {"tint-opacity", N_("Tint opacity"), N_("How strongly the glass is colored."),
   FB_KEY_NUMBER, FB_FIELD(frost.tint_opacity), "0", {0, 100}, .unit = "%"},
  {"tint", N_("Tint"), N_("The color of the glass."),
   FB_KEY_COLOR, FB_FIELD(frost.tint), "#ffffff", .active = with_tint},
  {"saturation", N_("Saturation"), N_("Below 100 drains the colors, and above makes them richer."),
   FB_KEY_NUMBER, FB_FIELD(frost.saturation), "100", {0, 1000}, {0, 200}, "%"},
  {"brightness", N_("Brightness"), N_("Below 100 darkens what is behind the glass."),
   FB_KEY_NUMBER, FB_FIELD(frost.brightness), "100", {0, 1000}, {0, 200}, "%"},

  {"grain", N_("Grain"), N_("Fine, colorless noise on the surface."),
   FB_KEY_NUMBER, FB_FIELD(frost.grain), "0", {0, 100}, .unit = "%"},
  {"scatter", N_("Scatter"), N_("How far a rough surface throws each ray aside."),
   FB_KEY_LENGTH, FB_FIELD(frost.scatter), "0", {0, MAX_SHIFT}, {0, 100}},
  {"scatter-size", N_("Scatter size"),
   N_("The size of a bump in the surface: 1 pixel is sandblasted, and more is rippled."),
   FB_KEY_LENGTH, FB_FIELD(frost.scatter_size), "1", {0, FB_MAX_BLUR_RADIUS, true}, {1, 100},
   .active = with_scatter},
  {"dither", N_("Dither"), N_("Keeps smooth shades from breaking into bands in an 8-bit image."),
   FB_KEY_BOOLEAN, FB_FIELD(frost.dither), "false"},
  {"seed", N_("Seed"), N_("Each seed gives another pattern of grain, scatter and dither."),
   FB_KEY_WHOLE, FB_FIELD(frost.seed), "0", {0, UINT32_MAX}, {0, 100}, .active = with_chance},

  {"rim", N_("Rim light"), N_("How brightly the edge of the pane catches the light."),
   FB_KEY_NUMBER, FB_FIELD(frost.rim), "0", {0, 100}, .unit = "%"},
  {"rim-width", N_("Rim width"), N_("How far the light reaches in from the edge."),
   FB_KEY_LENGTH, FB_FIELD(frost.rim_width), "3", {0, FB_MAX_BLUR_RADIUS, true}, {1, 50},
   .active = with_rim},
  {"light-angle", N_("Light angle"),
   N_("Where the light comes from: 0 is the right, and 90 the top."),
   FB_KEY_NUMBER, FB_FIELD(frost.light_angle), "120", {-360, 360}, {0, 360}, "°",
   .active = with_rim},
  {"refraction", N_("Refraction"), N_("How far the picture is bent at the edge of the pane."),
   FB_KEY_LENGTH, FB_FIELD(frost.refraction), "0", {0, MAX_SHIFT}, {0, 200}},
  {"bevel", N_("Bevel"), N_("The width of the curved border that bends the picture."),
   FB_KEY_LENGTH, FB_FIELD(frost.bevel), "30", {0, FB_MAX_BLUR_RADIUS, true}, {1, 200},
   .active = with_refraction},
  {"dispersion", N_("Dispersion"), N_("Bends blue more than red, as a prism does."),
   FB_KEY_NUMBER, FB_FIELD(frost.dispersion), "0", {0, 100}, .unit = "%",
   .active = with_refraction},
  {0},
};
// clang-format on
