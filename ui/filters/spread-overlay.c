// SPDX-License-Identifier: GPL-3.0-or-later
// Color Spread's spheres on the picture: the main one, then those of `also`, then those of
// `except`.
#include "ui/aiming.h"
#include "ui/filters/spread.h"

// Each sphere has a handle for each of these. The last is the main one's fade, and deletes another.
enum { CENTER, RADIUS, EXTRA, PARTS };
// A sphere's slot does not depend on how long the list before its own is.
enum { MAIN, FIRST_ALSO, FIRST_EXCEPT = FIRST_ALSO + FB_MAX_CIRCLES };
enum { SLOTS = FIRST_EXCEPT + FB_MAX_CIRCLES };

static const FbCircles *list_of(const FbSettings *settings, int slot) {
  return slot < FIRST_EXCEPT ? &fb_spread(settings)->also : &fb_spread(settings)->except;
}

static int place_in_list(int slot) {
  return (slot - FIRST_ALSO) % FB_MAX_CIRCLES;
}

static bool is_in_use(const FbModel *model, int slot) {
  return slot == MAIN || place_in_list(slot) < list_of(&model->order.settings, slot)->count;
}

static FbLength radius_of(const FbSettings *settings, int slot) {
  return slot == MAIN ? fb_spread(settings)->radius
                      : list_of(settings, slot)->items[place_in_list(slot)].radius;
}

// The sphere's number in the frame, or -1 if that was made for other lists.
static int number_in_frame(const FbModel *model, int slot) {
  const FbFrame *frame = model->frame;
  const FbSpreadSettings *spread = fb_spread(&model->order.settings);
  if (!frame || !frame->has_sphere || frame->request.order.target != model->order.target)
    return -1;
  if (slot == MAIN)
    return 0;
  if (frame->sphere.n_also != spread->also.count || frame->sphere.n_except != spread->except.count)
    return -1;
  return slot < FIRST_EXCEPT ? slot : slot - FB_MAX_CIRCLES + spread->also.count;
}

static const FbSphereOutline *outline_of(const FbModel *model, int slot) {
  const int number = number_in_frame(model, slot);
  return number >= 0 && model->frame->outlines
             ? &g_array_index(model->frame->outlines, FbSphereOutline, number)
             : NULL;
}

static FbRuler ruler_of(const FbModel *model, int slot) {
  const int number = number_in_frame(model, slot);
  return number < 0 ? model->ruler : fb_sphere_nth(&model->frame->sphere, number)->ruler;
}

// A center that the user set follows the hand at once. The default one may have left the sky, and
// a fitted one is marked on its object.
static FbSpot center_of(const FbModel *model, int slot) {
  const FbSettings *settings = &model->order.settings;
  const FbSize size = fb_model_size(model);
  const FbSphereOutline *outline = outline_of(model, slot);
  FbCircle circle = {fb_spread(settings)->center_x, fb_spread(settings)->center_y};
  if (slot != MAIN)
    circle = list_of(settings, slot)->items[place_in_list(slot)];
  else if (outline &&
           (fb_aiming_is_off_surface(&model->order) ||
            !(fb_settings_given(settings, "center-x") || fb_settings_given(settings, "center-y"))))
    return outline->marker;
  return (FbSpot){circle.x * size.width / 100, circle.y * size.height / 100};
}

static bool place(const FbModel *model, int handle, FbHandle *placed) {
  const int slot = handle / PARTS, part = handle % PARTS;
  if (!is_in_use(model, slot))
    return false;
  const FbSpot center = center_of(model, slot);
  const FbSphereOutline *outline = outline_of(model, slot);
  if (part == CENTER && slot == MAIN)
    *placed = (FbHandle){center, FB_MARK_CENTER, _("Drag to move the center.")};
  else if (part == CENTER && slot < FIRST_EXCEPT)
    *placed =
        (FbHandle){center, FB_MARK_PLUS,
                   _("This sphere adds color. Drag to move it, or click it and press Delete.")};
  else if (part == CENTER)
    *placed = (FbHandle){
        center, FB_MARK_MINUS,
        _("This sphere takes color away. Drag to move it, or click it and press Delete.")};
  else if (part == EXTRA && slot != MAIN)
    *placed = (FbHandle){center,
                         FB_MARK_DELETE,
                         _("Click to delete this sphere."),
                         handle - EXTRA,
                         {0, center.y > fb_model_size(model).height / 10.0 ? -1 : 1}};
  else if (!outline)
    return false;
  else if (part == RADIUS)
    *placed = (FbHandle){outline->edge.handle,
                         FB_MARK_RADIUS,
                         _("Drag to set the radius."),
                         handle - 1,
                         {outline->side, 0}};
  else
    *placed = (FbHandle){outline->fade.handle,
                         FB_MARK_FADE,
                         _("Drag to set the soft edge."),
                         handle - 1,
                         {outline->side, 0}};
  return true;
}

static bool is_sky(const FbModel *model, FbSpot spot) {
  const FbClick pixel = fb_overlay_pixel(model, spot);
  return fb_model_depth_info(model) && isinf(fb_depth_at(model->frame->depth, pixel.x, pixel.y));
}

static void store_list(FbSettings *settings, int slot, const FbCircles *list) {
  const FbKey *key = fb_filter_find_key(settings->filter, slot < FIRST_EXCEPT ? "also" : "except");
  fb_settings_reset(settings, key);
  *(FbCircles *)fb_key_field(key, settings) = *list;
  settings->given.has[fb_filter_key_index(settings->filter, key)] = list->count > 0;
}

static FbLength in_present_units(const FbModel *model, double pixels, FbRuler ruler) {
  const FbUnits units = model->order.settings.units;
  return (FbLength){fb_round_digits(fb_length_in((FbLength){pixels, FB_PIXELS}, units, ruler), 3),
                    units};
}

// Back on the surface, a fitted sphere is as large as what it held.
static void move_main_center(const FbModel *model, FbSpot spot, FbSettings *settings) {
  const FbSize size = fb_model_size(model);
  const FbSphereOutline *outline = outline_of(model, MAIN);
  fb_settings_set_number(settings, "center-x", fb_overlay_percent(spot.x, size.width), FB_PERCENT);
  fb_settings_set_number(settings, "center-y", fb_overlay_percent(spot.y, size.height), FB_PERCENT);
  fb_settings_reset(settings, fb_model_key(model, "center-z"));
  if (outline && outline->extent > 0 && fb_aiming_is_off_surface(&model->order) &&
      fb_settings_given(settings, "radius"))
    fb_settings_set_number(settings, "radius",
                           in_present_units(model, outline->extent, model->ruler).value,
                           settings->units);
}

// A handle moves a length pixel for pixel, which keeps it on the outline of a surface that faces
// the camera. One that stands for a radius larger than it looks is geared up in proportion.
static FbLength dragged_length(const FbModel *model, const FbDrag *drag) {
  const int slot = drag->handle / PARTS;
  const FbRuler ruler = ruler_of(model, slot);
  const FbSpot center = center_of(model, slot);
  const FbSphereOutline *outline = outline_of(model, slot);
  const double before = fb_spots_apart(center, drag->from), now = fb_spots_apart(center, drag->to);
  const double radius = fb_length_in(radius_of(&drag->gripped, slot), FB_PIXELS, ruler);
  const double length = drag->handle % PARTS == RADIUS
                            ? radius
                            : fb_length_in(fb_spread(&drag->gripped)->fade, FB_PIXELS, ruler);
  const double looks = fmax(before, outline ? outline->extent : 0);
  const double gear = drag->handle % PARTS == RADIUS && looks > 0 ? fmax(1, radius / looks) : 1;
  return in_present_units(model, fmax(length + gear * (now - before), 0), ruler);
}

static void move(FbModel *model, const FbDrag *drag) {
  const int slot = drag->handle / PARTS, part = drag->handle % PARTS;
  FbOrder order = model->order;
  FbSettings *settings = &order.settings;
  if (slot == MAIN && part == CENTER) {
    move_main_center(model, drag->to, settings);
  } else if (slot == MAIN) {
    fb_settings_set_number(settings, part == RADIUS ? "radius" : "fade",
                           dragged_length(model, drag).value, settings->units);
  } else {
    FbCircles list = *list_of(&model->order.settings, slot);
    FbCircle *circle = &list.items[place_in_list(slot)];
    const FbSize size = fb_model_size(model);
    if (place_in_list(slot) >= list_of(&drag->gripped, slot)->count) {
      // This drag added it, and draws it from the press, wherever a fit has put it meanwhile.
      *circle = (FbCircle){
          fb_overlay_percent(drag->from.x, size.width),
          fb_overlay_percent(drag->from.y, size.height),
          in_present_units(model, fb_spots_apart(drag->from, drag->to), ruler_of(model, slot))};
    } else if (part == RADIUS) {
      circle->radius = dragged_length(model, drag);
    } else if (!is_sky(model, drag->to)) {
      circle->x = fb_overlay_percent(drag->to.x, size.width);
      circle->y = fb_overlay_percent(drag->to.y, size.height);
    }
    store_list(settings, slot, &list);
    if (part == RADIUS)
      fb_aiming_keep_circles(&order);
  }
  fb_model_set_order(model, &order);
}

static int add(FbModel *model, FbSpot spot, bool taking_away) {
  // Until it is fitted, or without depth, it has this share of the longer side.
  const double first_radius = 0.1;
  const int first = taking_away ? FIRST_EXCEPT : FIRST_ALSO;
  const FbSize size = fb_model_size(model);
  FbOrder order = model->order;
  FbCircles list = *list_of(&model->order.settings, first);
  fb_overlay_tell_of_sky(model, is_sky(model, spot));
  if (is_sky(model, spot))
    return FB_NO_HANDLE;
  if (list.count == FB_MAX_CIRCLES) {
    fb_model_notify(model,
                    _("There is no room for another sphere of this kind. Delete one first."));
    return FB_NO_HANDLE;
  }
  list.items[list.count++] =
      (FbCircle){fb_overlay_percent(spot.x, size.width), fb_overlay_percent(spot.y, size.height),
                 in_present_units(model, first_radius * model->ruler.longer_side, model->ruler)};
  store_list(&order.settings, first, &list);
  fb_aiming_ask_for_circle(&order, taking_away);
  fb_model_set_order(model, &order);
  return (first + list.count - 1) * PARTS + CENTER;
}

static bool remove_sphere(FbModel *model, int handle) {
  const int slot = handle / PARTS;
  if (slot == MAIN || !is_in_use(model, slot))
    return false;
  FbOrder order = model->order;
  FbCircles list = *list_of(&model->order.settings, slot);
  list.count--;
  for (int i = place_in_list(slot); i < list.count; i++)
    list.items[i] = list.items[i + 1];
  list.items[list.count] = (FbCircle){0};
  store_list(&order.settings, slot, &list);
  fb_aiming_keep_circles(&order);
  fb_model_set_order(model, &order);
  return true;
}

static int follows_clicks(const FbModel *model) {
  return CENTER;
}

static void trace(const FbModel *model, FbGuide style, cairo_t *cr) {
  for (int slot = 0; slot < SLOTS; slot++) {
    const FbSphereOutline *outline = is_in_use(model, slot) ? outline_of(model, slot) : NULL;
    const FbGuide own = slot < FIRST_EXCEPT ? FB_GUIDE_SOLID : FB_GUIDE_DASHED;
    const GPtrArray *lines = !outline                  ? NULL
                             : style == FB_GUIDE_FAINT ? outline->fade.lines
                             : style == own            ? outline->edge.lines
                                                       : NULL;
    for (unsigned i = 0; lines && i < lines->len; i++) {
      const GArray *line = lines->pdata[i];
      cairo_new_sub_path(cr);
      for (unsigned k = 0; k < line->len; k++)
        cairo_line_to(cr, g_array_index(line, FbSpot, k).x, g_array_index(line, FbSpot, k).y);
    }
  }
}

static const char *hint(const FbModel *model) {
  if (fb_order_has_distances(&model->order))
    return _(
        "Click an object to keep its color. Shift-click adds another, and Ctrl-click takes one "
        "away. Hold B to see the original.");
  return _("Click what should keep its color. Shift-click adds a circle, and Ctrl-click takes one "
           "away. Hold B to see the original.");
}

// A map's own z means nothing unless the user works in its units, so the others count from the
// center.
static char *describe_depth(const FbModel *model, const FbSphere *sphere, double z) {
  const bool in_scene = model->order.settings.units == FB_SCENE;
  const FbLength length = {in_scene ? z : fabs(z - sphere->center.z), FB_SCENE};
  g_autofree char *text = fb_overlay_format_length(model, length, sphere->ruler);
  if (in_scene)
    return g_strdup_printf(_("From the camera: %s"), text);
  return g_strdup_printf(z < sphere->center.z ? _("In front of it: %s") : _("Behind it: %s"), text);
}

static char *readout(const FbModel *model, int x, int y) {
  if (number_in_frame(model, MAIN) < 0)
    return NULL;
  const FbSphere *sphere = &model->frame->sphere;
  const double z = fb_sphere_surface(sphere, x, y).z;
  if (isinf(z))
    return g_strdup(_("Sky"));
  const FbLength length = {fb_sphere_distance_at(sphere, x, y), FB_SCENE};
  g_autofree char *number = fb_overlay_format_length(model, length, sphere->ruler);
  g_autofree char *distance = isinf(length.value)
                                  ? g_strdup(_("No surface leads here: Shift-click to add it"))
                                  : g_strdup_printf(_("From the center: %s"), number);
  g_autofree char *depth = sphere->depth ? describe_depth(model, sphere, z) : NULL;
  return g_strjoin(FB_READOUT_GAP, distance, depth, NULL);
}

const FbOverlay fb_spread_overlay = {SLOTS * PARTS, place,   move, follows_clicks, trace,
                                     hint,          readout, add,  remove_sphere};
