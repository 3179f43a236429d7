// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/filters/frost.h"
#include "ui/render/focus.h"

enum { START, END, FOCUS, HANDLES };

static const char *const keys[HANDLES][2] = {
    {"start-x", "start-y"}, {"end-x", "end-y"}, {"focus-x", "focus-y"}};

static FbVaryMode mode_of(const FbModel *model) {
  return fb_frost(&model->order.settings)->vary.mode;
}

static FbSpot spot_of(const FbModel *model, int handle) {
  const FbSettings *settings = &model->order.settings;
  const FbSize size = fb_model_size(model);
  const FbDepthInfo *depth = fb_model_depth_info(model);
  // The default focus may have left the sky.
  if (handle == FOCUS && depth && !fb_settings_given(settings, keys[FOCUS][0]) &&
      !fb_settings_given(settings, keys[FOCUS][1]))
    return (FbSpot){depth->default_x + 0.5, depth->default_y + 0.5};
  return (FbSpot){fb_model_number(model, fb_model_key(model, keys[handle][0])) * size.width / 100,
                  fb_model_number(model, fb_model_key(model, keys[handle][1])) * size.height / 100};
}

static bool place(const FbModel *model, int handle, FbHandle *placed) {
  static const char *const help[HANDLES] = {N_("Drag to where the picture is still sharp."),
                                            N_("Drag to where the frost is full."),
                                            N_("Drag to focus on one spot.")};
  *placed = (FbHandle){spot_of(model, handle), handle == FOCUS ? FB_MARK_FOCUS : FB_MARK_DOT,
                       _(help[handle])};
  return mode_of(model) == (handle == FOCUS ? FB_VARY_DEPTH : FB_VARY_GRADIENT);
}

// A gradient that is nearly level or upright is meant to be exactly so.
static void straighten(const FbModel *model, int handle, FbSpot spot, FbSettings *settings) {
  const int other = handle == START ? END : START;
  const FbSpot anchor = spot_of(model, other);
  const double offsets[] = {fabs(spot.x - anchor.x), fabs(spot.y - anchor.y)};
  for (int axis = 0; axis < 2; axis++)
    if (offsets[axis] < offsets[!axis] / 30) {
      g_autofree char *text = fb_key_format(fb_model_key(model, keys[other][axis]), settings);
      fb_settings_set(settings, keys[handle][axis], text, NULL);
    }
}

static void move(FbModel *model, const FbDrag *drag) {
  const FbSize size = fb_model_size(model);
  const char *const *own = keys[drag->handle];
  FbSettings settings = model->order.settings;
  fb_settings_set_number(&settings, own[0], fb_overlay_percent(drag->to.x, size.width), FB_PERCENT);
  fb_settings_set_number(&settings, own[1], fb_overlay_percent(drag->to.y, size.height),
                         FB_PERCENT);
  if (drag->handle == FOCUS)
    fb_settings_reset(&settings, fb_model_key(model, "focus-z"));
  else
    straighten(model, drag->handle, drag->to, &settings);
  fb_model_set_settings(model, &settings);
}

static int follows_clicks(const FbModel *model) {
  return mode_of(model) == FB_VARY_DEPTH ? FOCUS : FB_NO_HANDLE;
}

// The line between the ends, and at each end the line on which the radius is the same.
static void trace(const FbModel *model, FbGuide style, cairo_t *cr) {
  const FbSpot ends[] = {spot_of(model, START), spot_of(model, END)};
  const double length = hypot(ends[1].x - ends[0].x, ends[1].y - ends[0].y);
  if (mode_of(model) != FB_VARY_GRADIENT || style != FB_GUIDE_SOLID || length == 0)
    return;
  cairo_move_to(cr, ends[0].x, ends[0].y);
  cairo_line_to(cr, ends[1].x, ends[1].y);
  for (int i = START; i <= END; i++) {
    const double reach = model->ruler.longer_side * (i == START ? 0.04 : 0.25) / length;
    const FbSpot across = {(ends[0].y - ends[1].y) * reach, (ends[1].x - ends[0].x) * reach};
    cairo_move_to(cr, ends[i].x - across.x, ends[i].y - across.y);
    cairo_line_to(cr, ends[i].x + across.x, ends[i].y + across.y);
  }
}

static const char *hint(const FbModel *model) {
  if (mode_of(model) == FB_VARY_GRADIENT)
    return _("Drag the two dots: the picture is sharp at the short bar, and fully frosted at the "
             "long one.");
  return mode_of(model) == FB_VARY_DEPTH ? _("Click what should be sharp, or drag to focus on one "
                                             "spot. Hold B to see the original.")
                                         : NULL;
}

static char *readout(const FbModel *model, int x, int y) {
  const FbFrame *frame = model->frame;
  if (!fb_model_depth_info(model) || !fb_settings_have_focus(&frame->request.order.settings))
    return NULL;
  const FbSharpness sharpness =
      fb_sharpness_of(&frame->request.order.settings, frame->depth,
                      fb_order_size(model->document, &frame->request.order));
  const float z = fb_depth_at(frame->depth, x, y);
  const FbLength radius = {fb_sharpness_radius_at(&sharpness, z), FB_PIXELS};
  if (radius.value <= sharpness.limit)
    return g_strdup(_("In focus"));
  g_autofree char *text = fb_overlay_format_length(model, radius, model->ruler);
  return g_strdup_printf(1 / z > sharpness.lens.focus ? _("In front of the focus, blurred by %s")
                                                      : _("Behind the focus, blurred by %s"),
                         text);
}

const FbOverlay fb_frost_overlay = {HANDLES, place, move, follows_clicks, trace, hint, readout};
