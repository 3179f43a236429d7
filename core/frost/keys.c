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
  const FbFrostSettings *frost = fb_frost(settings);
  return with_scatter(settings, has_depth) || frost->grain > 0 || frost->dither ||
         frost->pattern.kind == FB_PATTERN_HAMMERED || frost->pattern.kind == FB_PATTERN_RIPPLED;
}

static bool with_pattern(const FbSettings *settings, bool has_depth) {
  return fb_frost(settings)->pattern.kind != FB_PATTERN_NONE;
}

static bool with_height_map(const FbSettings *settings, bool has_depth) {
  return fb_frost(settings)->pattern.kind == FB_PATTERN_LAYER;
}

static bool with_own_pattern(const FbSettings *settings, bool has_depth) {
  return with_pattern(settings, has_depth) && !with_height_map(settings, has_depth);
}

static bool with_shadow(const FbSettings *settings, bool has_depth) {
  return fb_frosts_below(settings) && fb_frost(settings)->shadow.opacity > 0;
}

static bool with_rim(const FbSettings *settings, bool has_depth) {
  return fb_frost(settings)->rim > 0 || fb_frost(settings)->edge_shade > 0;
}

static bool with_light(const FbSettings *settings, bool has_depth) {
  return with_rim(settings, has_depth) || with_shadow(settings, has_depth) ||
         (with_pattern(settings, has_depth) && fb_frost(settings)->pattern.gloss > 0);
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

static const FbChoice lights[] = {
    {"linear", N_("As light does")}, {"perceptual", N_("As browsers do")}, {0}};

static const FbChoice sources[] = {
    {"layer", N_("This layer")}, {"below", N_("What is below this layer")}, {0}};

static const FbChoice samples[] = {
    {"all", N_("All pixels")}, {"selection", N_("Selected pixels only")}, {0}};

static const FbChoice frost_outputs[] = {
    {"replace", N_("This layer")}, {"layer", N_("New layer")}, {0}};

static const FbChoice patterns[] = {
    {"none", N_("None")},       {"reeded", N_("Reeded"), "fluted"}, {"hammered", N_("Hammered")},
    {"rippled", N_("Rippled")}, {"layer", N_("From a layer")},      {0},
};

// clang-format off
const FbKey fb_frost_keys[] = {
  {"radius", N_("Blur radius"),
   N_("How strong the blur is: each point spreads into a disc of this radius."),
   FB_KEY_LENGTH, FROST_FIELD(radius), "30", {0, FB_MAX_BLUR_RADIUS}, {0, 500}},
  {"units", N_("Units"),
   N_("What lengths are measured in: pixels, or percent of the layer's longer side."),
   FB_KEY_CHOICE, FB_FIELD(units), "pixels", .choices = frost_units},
  {"aspect", N_("Vertical stretch"),
   N_("Above 1 makes the blur taller than it is wide, and below 1 makes it flatter."),
   FB_KEY_NUMBER, FROST_FIELD(aspect), "1", {0.01, 100}, {0.1, 10}},
  {"smoothness", N_("Copies across"),
   N_("How many copies of the picture lie across the blur. A few show as ghosts, and 100 is a "
      "smooth blur."),
   FB_KEY_WHOLE, FROST_FIELD(smoothness), "100", {2, 100}, .active = with_one_radius},
  {"mix", N_("Blur opacity"), N_("How much of the blur shows, over the sharp picture."),
   FB_KEY_NUMBER, FROST_FIELD(mix), "100", {0, 100}, .unit = "%"},
  {"edge", N_("Past the border"), N_("What lies past the border of the layer."),
   FB_KEY_CHOICE, FROST_FIELD(edge), "mirror", .choices = edges},
  {"light", N_("Color mixing"),
   N_("Real light mixes linearly, which keeps highlights bright. Browsers and design tools mix "
      "perceptual values."),
   FB_KEY_CHOICE, FROST_FIELD(light), "linear", .choices = lights},

  {"source", N_("What to frost"),
   N_("Frosts this layer, or turns its shape or text into glass by frosting what is below it "
      "into a new layer."),
   FB_KEY_CHOICE, FB_FIELD(source), "layer", .choices = sources, .scope = FB_SCOPE_HOST},
  {"card-opacity", N_("Card opacity"),
   N_("Lowers the opacity of the card to this, so that the frost shows through it."),
   FB_KEY_NUMBER, FB_FIELD(card_opacity), "100", {0, 100}, .unit = "%",
   .active = with_card, .scope = FB_SCOPE_HOST},
  {"sample", N_("Take colors from"),
   N_("With selected pixels only, blurring a background does not pull in the subject."),
   FB_KEY_CHOICE, FROST_FIELD(sample), "all", .choices = samples},
  {"output", N_("Put result in"), N_("Where the result goes."),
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
  {"scatter", N_("Roughness"),
   N_("Shifts each pixel at random by up to this distance, like sandblasted glass."),
   FB_KEY_LENGTH, FROST_FIELD(scatter), "0", {0, MAX_SHIFT}, {0, 100}},
  {"scatter-size", N_("Bump size"),
   N_("The size of a bump in the surface: 1 pixel is sandblasted, and more is rippled."),
   FB_KEY_LENGTH, FROST_FIELD(scatter_size), "1", {0, FB_MAX_BLUR_RADIUS, true}, {1, 100},
   .active = with_scatter},
  {"dither", N_("Prevent banding"), N_("Keeps smooth shades from breaking into bands in an 8-bit image."),
   FB_KEY_BOOLEAN, FROST_FIELD(dither), "false"},
  {"seed", N_("Variation"), N_("Each number gives other grain, bumps, dents and ripples."),
   FB_KEY_WHOLE, FROST_FIELD(seed), "0", {0, UINT32_MAX}, {0, 100}, .active = with_chance},

  {"rim", N_("Edge light"), N_("How brightly the edge of the pane catches the light."),
   FB_KEY_NUMBER, FROST_FIELD(rim), "0", {0, 100}, .unit = "%"},
  {"rim-width", N_("Edge width"), N_("How far light and shade reach in from the edge."),
   FB_KEY_LENGTH, FROST_FIELD(rim_width), "3", {0, FB_MAX_BLUR_RADIUS, true}, {1, 50},
   .active = with_rim},
  {"light-angle", N_("Light direction"),
   N_("Where the light comes from: 0 is the right, and 90 the top."),
   FB_KEY_NUMBER, FROST_FIELD(light_angle), "120", {-360, 360}, {0, 360}, "°",
   .active = with_light},
  {"refraction", N_("Edge bending"), N_("How far the picture is bent at the edge of the pane."),
   FB_KEY_LENGTH, FROST_FIELD(refraction), "0", {0, MAX_SHIFT}, {0, 200}},
  {"bevel", N_("Bevel width"),
   N_("The width of the curved border that bends the picture. It narrows to fit thin strokes."),
   FB_KEY_LENGTH, FROST_FIELD(bevel), "30", {0, FB_MAX_BLUR_RADIUS, true}, {1, 200},
   .active = with_refraction},
  {"dispersion", N_("Color fringes"), N_("Bends blue more than red, as a prism does."),
   FB_KEY_NUMBER, FROST_FIELD(dispersion), "0", {0, 100}, .unit = "%",
   .active = with_refraction},
  {"vary", N_("Vary the blur"),
   N_("Blurs some parts more than others: along a gradient, by a map in which white is the full "
      "blur, or by depth, as a lens does."),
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
   N_("How much stays sharp in front of the focus and behind it. 50 reaches halfway to whatever "
      "is furthest out of focus."),
   FB_KEY_NUMBER, FROST_FIELD(vary.focus_range), "10", {0, 99}, .unit = "%",
   .active = with_focus},
  {0},
};

const FbKey fb_surface_keys[] = {
  {"pattern", N_("Pattern"),
   N_("Ribs, dents or waves in the glass, which bend the picture behind it."),
   FB_KEY_CHOICE, FROST_FIELD(pattern.kind), "none", .choices = patterns},
  {"pattern-layer", N_("Height map"),
   N_("The layer that holds your own pattern. White is where the glass is high."),
   FB_KEY_LAYER, FROST_FIELD(pattern.layer), "", .active = with_height_map,
   .scope = FB_SCOPE_HOST},
  {"pattern-size", N_("Pattern size"),
   N_("The width of one rib, dent or ripple."),
   FB_KEY_LENGTH, FROST_FIELD(pattern.size), "40", {0, FB_MAX_BLUR_RADIUS, true}, {2, 400},
   .active = with_own_pattern},
  {"pattern-angle", N_("Pattern angle"), N_("Turns the pattern. At 0, ribs are upright."),
   FB_KEY_NUMBER, FROST_FIELD(pattern.angle), "0", {-360, 360}, {-90, 90}, "°",
   .active = with_pattern},
  {"pattern-depth", N_("Distortion"), N_("How far the pattern bends the picture."),
   FB_KEY_NUMBER, FROST_FIELD(pattern.depth), "50", {0, 400}, {0, 200}, "%",
   .active = with_pattern},
  {"pattern-gloss", N_("Gloss"),
   N_("How strongly the pattern shows glints and shade."),
   FB_KEY_NUMBER, FROST_FIELD(pattern.gloss), "40", {0, 100}, .unit = "%",
   .active = with_pattern},

  {"edge-shade", N_("Edge shade"),
   N_("Darkens the edge of the pane, so that it shows on a light picture."),
   FB_KEY_NUMBER, FROST_FIELD(edge_shade), "0", {0, 100}, .unit = "%"},
  {"shadow", N_("Shadow"), N_("How dark a shadow a card or text casts around itself."),
   FB_KEY_NUMBER, FROST_FIELD(shadow.opacity), "0", {0, 100}, .unit = "%", .active = with_card},
  {"shadow-size", N_("Shadow softness"), N_("How far the shadow fades out."),
   FB_KEY_LENGTH, FROST_FIELD(shadow.size), "30", {0, MAX_SHIFT}, {0, 200}, .active = with_shadow},
  {"shadow-offset", N_("Shadow distance"), N_("How far the shadow falls, away from the light."),
   FB_KEY_LENGTH, FROST_FIELD(shadow.offset), "10", {0, MAX_SHIFT}, {0, 100},
   .active = with_shadow},
  {0},
};

#define PANES N_("Cards and text")
#define PATTERNS N_("Patterned glass")
#define LENSES N_("Depth of field")
#define BLURS N_("Blurs")

// Lengths are in percent, so that a preset looks the same on a picture of any size.
const FbBuiltInPreset fb_frost_presets[] = {
  {"frosted-card", N_("Frosted card"),
   "units=percent radius=3 light=perceptual saturation=150 tint-opacity=22 grain=6 dither=true "
   "rim=55 rim-width=0.2 edge-shade=18 shadow=24 shadow-size=1.8 shadow-offset=0.6",
   PANES, .pane = true},
  {"acrylic", N_("Acrylic"),
   "units=percent radius=4.5 light=perceptual saturation=160 tint=#1c1e2a tint-opacity=52 grain=12 "
   "dither=true rim=22 rim-width=0.12 edge-shade=15 shadow=35 shadow-size=2 shadow-offset=0.7",
   PANES, .pane = true},
  {"liquid-glass", N_("Liquid glass"),
   "units=percent radius=0.2 light=perceptual saturation=120 brightness=103 tint-opacity=7 "
   "dither=true rim=85 rim-width=0.25 refraction=3.2 bevel=3 dispersion=25 edge-shade=32 shadow=20 "
   "shadow-size=1.6 shadow-offset=0.6", PANES, .pane = true},
  {"glass-text", N_("Glass text"),
   "units=percent radius=1.1 light=perceptual saturation=140 brightness=105 tint-opacity=30 "
   "dither=true rim=95 rim-width=0.2 refraction=1.8 bevel=2 dispersion=10 edge-shade=40 shadow=45 "
   "shadow-size=0.7 shadow-offset=0.25", PANES, .pane = true},

  {"reeded", N_("Reeded glass"),
   "units=percent radius=0.55 pattern=reeded pattern-size=2.2 pattern-depth=75 pattern-gloss=40 "
   "dither=true", PATTERNS},
  {"hammered", N_("Hammered glass"),
   "units=percent radius=0.9 pattern=hammered pattern-size=2.4 pattern-depth=70 pattern-gloss=26 "
   "dither=true", PATTERNS},
  {"rippled", N_("Rippled glass"),
   "units=percent radius=0.45 pattern=rippled pattern-size=4 pattern-depth=40 pattern-gloss=18 "
   "dither=true", PATTERNS},
  {"bathroom-window", N_("Bathroom window"),
   "units=percent radius=1.5 pattern=hammered pattern-size=0.8 pattern-depth=230 pattern-gloss=25 "
   "dither=true", PATTERNS},
  {"patterned-glass", N_("Rain glass"),
   "units=percent radius=1.1 pattern=rippled pattern-size=1.3 pattern-depth=170 pattern-gloss=22 "
   "dither=true", PATTERNS},
  {"shower-door", N_("Shower door"),
   "units=percent radius=2.6 vary=depth focus-range=0 near-blur=0 pattern=hammered "
   "pattern-size=0.7 pattern-depth=180 pattern-gloss=26 tint=#e6f2f4 tint-opacity=1 dither=true", PATTERNS},

  {"portrait", N_("Portrait"),
   "units=percent radius=1.2 vary=depth focus-range=20 highlights=40 photo-grain=100 dither=true",
   LENSES},
  {"night-lights", N_("Night lights"),
   "units=percent radius=2 vary=depth focus-range=20 highlights=70 blades=6 photo-grain=100 "
   "dither=true", LENSES},

  {"light-frost", N_("Light frost"), "units=percent radius=0.6", BLURS},
  {"heavy-frost", N_("Heavy frost"), "units=percent radius=6", BLURS},
  {"progressive-blur", N_("Progressive blur"),
   "units=percent radius=3 vary=gradient dither=true", BLURS},
  {"soft-focus", N_("Soft focus"), "units=percent radius=1.5 mix=45", BLURS},
  {"anamorphic", N_("Anamorphic"), "units=percent radius=0.8 aspect=2", BLURS},
  {"shader", N_("Unity shader"), "units=percent radius=20 smoothness=50 edge=wrap", BLURS},
  {0},
};
// clang-format on
