// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/frost-settings.h"

#include "core/settings/settings.h"

static const FbChoice units[] = {{"pixels", N_("Pixels")}, {"percent", N_("Percent")}, {0}};

static const FbChoice edges[] = {
    {"mirror", N_("Mirror")},
    {"extend", N_("Extend")},
    {"wrap", N_("Wrap")},
    {"transparent", N_("Transparent")},
    {0},
};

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
   FB_KEY_WHOLE, FB_FIELD(frost.smoothness), "100", {2, 100}},
  {"mix", N_("Mix"), N_("How much of the blur shows, over the sharp picture."),
   FB_KEY_NUMBER, FB_FIELD(frost.mix), "100", {0, 100}, .unit = "%"},
  {"edge", N_("Edge"), N_("What lies past the border of the layer."),
   FB_KEY_CHOICE, FB_FIELD(frost.edge), "mirror", .choices = edges},
  {"output", N_("Output"), N_("Where the result goes."),
   FB_KEY_CHOICE, FB_FIELD(output), "replace", .choices = outputs, .scope = FB_SCOPE_HOST},
  {0},
};
// clang-format on
