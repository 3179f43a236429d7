// SPDX-License-Identifier: GPL-3.0-or-later
// The keys that size, time and export an animation.
#include "core/spread/private.h"

static bool when_animated(const FbSettings *settings, bool has_depth) {
  return fb_settings_animate(settings);
}

static bool without_frame_width(const FbSettings *settings, bool has_depth) {
  return fb_settings_animate(settings) && settings->movie.width == 0;
}

static const FbChoice frame_sizes[] = {
    {"auto", N_("Automatic")},
    {"full", N_("As the layer")},
    {"2160p", N_("4K (2160p)"), "4k"},
    {"1080p", N_("Full HD (1080p)")},
    {"720p", N_("HD (720p)")},
    {"480p", N_("Small (480p)")},
    {0},
};

// clang-format off
const FbKey fb_animation_keys[] = {
  {"frame-size", N_("Size"),
   N_("The screen that the frames must fit, upright for an upright layer. They are never cropped "
      "or enlarged. Automatic is 1080p for an export, and the layer's size for a new image."),
   FB_KEY_CHOICE, FB_FIELD(movie.size), "auto", .choices = frame_sizes,
   .active = without_frame_width, .scope = FB_SCOPE_HOST},
  {"frame-width", N_("Exact width"),
   N_("The width of the frames in pixels, up to the layer's own. 0 leaves it to the size."),
   FB_KEY_WHOLE, FB_FIELD(movie.width), "0", {0, 524288}, {0, 2000}, "px",
   .active = when_animated, .scope = FB_SCOPE_HOST},
  {"hold-start", N_("Hold at start"), N_("How much longer the first frame shows, in milliseconds."),
   FB_KEY_WHOLE, FB_FIELD(movie.hold_start), "400", {0, 60000}, {0, 3000}, "ms",
   .active = when_animated, .scope = FB_SCOPE_HOST},
  {"hold-end", N_("Hold at end"), N_("How much longer the last frame shows, in milliseconds."),
   FB_KEY_WHOLE, FB_FIELD(movie.hold_end), "1200", {0, 60000}, {0, 3000}, "ms",
   .active = when_animated, .scope = FB_SCOPE_HOST},
  {"there-and-back", N_("There and back"),
   N_("After the last frame, plays the frames backwards, so that the loop has no jump."),
   FB_KEY_BOOLEAN, FB_FIELD(movie.there_and_back), "false",
   .active = when_animated, .scope = FB_SCOPE_HOST},
  {"export", N_("Export to"),
   N_("A .mp4, .webp or .gif file to write the animation to, in place of a new image."),
   FB_KEY_FILE, FB_FIELD(movie.file), "", .active = when_animated, .scope = FB_SCOPE_HOST},
  {"export-quality", N_("Export quality"),
   N_("For MP4 and WebP: lower makes a smaller file. WebP is lossless at 100."),
   FB_KEY_WHOLE, FB_FIELD(movie.quality), "90", {1, 100},
   .active = when_animated, .scope = FB_SCOPE_HOST},
  {0},
};
// clang-format on
