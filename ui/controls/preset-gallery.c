// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/controls/preset-gallery.h"

#include "ui/looks.h"

enum { BUBBLE_FRAME = 28, TILE_FRAME = 10 }; // pixels across; see ui/style.c

typedef struct {
  const FbPreset *preset;
  GtkWidget *button, *picture;
  cairo_surface_t *surface; // NULL until it has been drawn
  bool flat;                // it needs depth that the picture does not have yet
  bool drawn;               // as it is to stay
} Tile;

typedef struct {
  FbGallery gallery;
  GtkWidget *popover;
  int columns;
  FbSize tile_size; // of a tile's picture
  Tile *tiles;
  int count;
  Tile **asked; // by the index of their requests
  int asked_count;
  bool had_depth; // when they were asked for
} Bubble;

// ---- The pictures

// A card with a little around it. Otherwise it is what the preview shows, but no more than the
// middle for a blur: in a whole photo of this size, one blur looks like another.
static FbRect subject_of(const FbModel *model, const FbOrder *order) {
  const FbRect whole = fb_rect_of_size(fb_order_size(model->document, order));
  const FbRect card = fb_rect_intersect(fb_model_target(model)->bounds, whole);
  if (fb_frosts_below(&order->settings) && !fb_rect_is_empty(card)) {
    const int margin = MAX(card.width, card.height) / 8;
    return fb_rect_intersect((FbRect){card.x - margin, card.y - margin, card.width + 2 * margin,
                                      card.height + 2 * margin},
                             whole);
  }
  const FbRect seen = model->view_area;
  if (fb_rect_is_empty(seen))
    return whole;
  const double step = (double)whole.width / model->view_size.width;
  const double most = order->settings.filter->has_sphere ? 1
                      : fb_order_has_distances(order)    ? 0.75
                                                         : 0.5;
  const double width = fmin(seen.width * step, most * whole.width);
  const double height = fmin(seen.height * step, most * whole.height);
  return (FbRect){(int)((seen.x + seen.width / 2.0) * step - width / 2),
                  (int)((seen.y + seen.height / 2.0) * step - height / 2), (int)ceil(width),
                  (int)ceil(height)};
}

// Fills the tile, and shows as much of the subject as the picture's shape allows.
static void frame_request(FbRequest *request, const FbModel *model, FbSize tile) {
  const FbSize whole = fb_order_size(model->document, &request->order);
  const FbRect subject = subject_of(model, &request->order);
  const double fitting =
      fmin((double)tile.width / subject.width, (double)tile.height / subject.height);
  const double filling = fmax((double)tile.width / whole.width, (double)tile.height / whole.height);
  // Nothing is rendered larger than it is. The tile enlarges that instead.
  const double zoom = fmax(fitting, filling), scale = fmin(zoom, 1);
  const FbSize size = {MAX((int)lround(whole.width * scale), 1),
                       MAX((int)lround(whole.height * scale), 1)};
  const int width = CLAMP((int)lround(tile.width * scale / zoom), 1, size.width);
  const int height = CLAMP((int)lround(tile.height * scale / zoom), 1, size.height);
  const int x = (int)((subject.x + subject.width / 2.0) * scale) - width / 2;
  const int y = (int)((subject.y + subject.height / 2.0) * scale) - height / 2;
  request->size = size;
  request->area =
      (FbRect){CLAMP(x, 0, size.width - width), CLAMP(y, 0, size.height - height), width, height};
}

// A thumbnail is a still in color, whatever the output is.
static bool make_request(const Bubble *self, const Tile *tile, FbRequest *request) {
  const FbModel *model = self->gallery.model;
  FbSettings *settings = &request->order.settings;
  if (!fb_looks_try(model, tile->preset, self->gallery.kept, &request->order, NULL))
    return false;
  settings->output = FB_OUTPUT_REPLACE;
  settings->frames = MIN(settings->frames, 1);
  // A card that is not frosted yet is opaque, and would hide every look alike.
  if (fb_frosts_below(settings) && !fb_frosts_below(&model->order.settings))
    settings->card_opacity = 0;
  // In most photos the ground is near at the bottom and far at the top.
  if (tile->flat)
    fb_settings_parse(settings, "vary=gradient start-x=50 start-y=60 end-x=50 end-y=25", NULL);
  const int scale = gtk_widget_get_scale_factor(self->popover);
  frame_request(request, model,
                (FbSize){self->tile_size.width * scale, self->tile_size.height * scale});
  return true;
}

static void receive(int index, cairo_surface_t *surface, void *data);

static void ask_for_pictures(Bubble *self) {
  g_autofree FbRequest *requests = g_new0(FbRequest, self->count);
  self->asked_count = 0;
  for (Tile *tile = self->tiles; tile < self->tiles + self->count; tile++)
    if (!tile->drawn && make_request(self, tile, &requests[self->asked_count]))
      self->asked[self->asked_count++] = tile;
  fb_renderer_request_thumbnails(self->gallery.model->renderer, requests, self->asked_count,
                                 receive, self);
}

// What cannot be drawn gets one more try, without depth.
static void receive(int index, cairo_surface_t *surface, void *data) {
  Bubble *self = data;
  Tile *tile = self->asked[index];
  g_clear_pointer(&tile->surface, cairo_surface_destroy);
  tile->surface = cairo_surface_reference(surface);
  tile->drawn = surface || tile->flat;
  tile->flat |= !surface;
  gtk_widget_set_tooltip_text(
      tile->button,
      surface && tile->flat ? _("Only a hint: choose it to see it with the photo's depth.") : NULL);
  fb_widget_set_class(tile->picture, "drawn", tile->drawn);
  gtk_widget_queue_draw(tile->picture);
  if (index == self->asked_count - 1)
    ask_for_pictures(self);
}

static void follow_depth(GtkWidget *popover) {
  Bubble *self = fb_widget_state(popover);
  const bool has_depth = fb_model_depth_info(self->gallery.model) != NULL;
  if (has_depth == self->had_depth || !gtk_widget_get_visible(popover))
    return;
  self->had_depth = has_depth;
  for (int i = 0; i < self->count; i++)
    self->tiles[i].drawn = self->tiles[i].flat = false;
  ask_for_pictures(self);
}

static gboolean draw_tile(const Tile *tile, cairo_t *cr) {
  const double width = gtk_widget_get_allocated_width(tile->picture), corner = 4;
  const double height = gtk_widget_get_allocated_height(tile->picture);
  for (int i = 0; i < 4; i++)
    cairo_arc(cr, i % 3 ? corner : width - corner, i < 2 ? height - corner : corner, corner,
              i * G_PI_2, (i + 1) * G_PI_2);
  cairo_clip(cr);
  gtk_render_background(gtk_widget_get_style_context(tile->picture), cr, 0, 0, width, height);
  if (!tile->surface)
    return GDK_EVENT_STOP;
  cairo_scale(cr, width / cairo_image_surface_get_width(tile->surface),
              height / cairo_image_surface_get_height(tile->surface));
  cairo_set_source_surface(cr, tile->surface, 0, 0);
  cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_PAD);
  cairo_paint(cr);
  return GDK_EVENT_STOP;
}

// ---- The widgets

static void choose(Bubble *self, GtkWidget *button) {
  const FbPreset *preset = NULL;
  for (int i = 0; i < self->count; i++)
    if (self->tiles[i].button == button)
      preset = self->tiles[i].preset;
  gtk_widget_hide(self->popover);
  self->gallery.choose(self->gallery.data, preset);
}

// A letter moves the focus to the next preset that starts with it.
static gboolean seek_letter(Bubble *self, const GdkEventKey *event) {
  const gunichar letter = g_unichar_tolower(gdk_keyval_to_unicode(event->keyval));
  if (!g_unichar_isalnum(letter) || event->state & (GDK_CONTROL_MASK | GDK_MOD1_MASK))
    return GDK_EVENT_PROPAGATE;
  int from = self->count - 1;
  while (from >= 0 && !gtk_widget_is_focus(self->tiles[from].button))
    from--;
  for (int i = 1; i <= self->count; i++) {
    const Tile *tile = &self->tiles[(from + i) % self->count];
    if (g_unichar_tolower(g_utf8_get_char(tile->preset->label)) == letter) {
      gtk_widget_grab_focus(tile->button);
      break;
    }
  }
  return GDK_EVENT_STOP;
}

static void tile_init(Bubble *self, Tile *tile, const FbPreset *preset) {
  g_autofree char *name = g_strconcat("preset-", preset->name, NULL);
  *tile =
      (Tile){preset, g_object_new(GTK_TYPE_BUTTON, "name", name, "relief", GTK_RELIEF_NONE, NULL),
             g_object_new(GTK_TYPE_DRAWING_AREA, "name", "thumbnail", "width-request",
                          self->tile_size.width, "height-request", self->tile_size.height, "halign",
                          GTK_ALIGN_CENTER, NULL)};
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", preset->label, "wrap", TRUE, "wrap-mode",
                                  PANGO_WRAP_WORD_CHAR, "ellipsize", PANGO_ELLIPSIZE_END, "lines",
                                  2, "max-width-chars", 1, "justify", GTK_JUSTIFY_CENTER, NULL);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 3);
  gtk_container_add(GTK_CONTAINER(box), tile->picture);
  gtk_container_add(GTK_CONTAINER(box), label);
  gtk_container_add(GTK_CONTAINER(tile->button), box);
  atk_object_set_name(gtk_widget_get_accessible(tile->button), preset->label);
  fb_widget_add_class(label, "note");
  fb_widget_add_class(tile->button, "tile");
  fb_widget_set_class(tile->button, "chosen", preset == self->gallery.chosen);
  fb_on(tile->picture, "draw", draw_tile, tile);
  fb_on(tile->button, "clicked", choose, self);
}

static const char *heading_of(const FbPreset *preset) {
  return !preset->built_in ? _("Your presets") : preset->group ? preset->group : _("Built in");
}

static GtkWidget *grid_new(Bubble *self) {
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-homogeneous", TRUE, NULL);
  const int columns = self->columns;
  const char *heading = NULL;
  int cell = 0;
  for (int i = 0; i < self->count; i++, cell++) {
    const FbPreset *preset = self->gallery.presets->pdata[i];
    if (g_strcmp0(heading_of(preset), heading) != 0) {
      heading = heading_of(preset);
      GtkWidget *title = g_object_new(GTK_TYPE_LABEL, "label", heading, "xalign", 0.0, "margin", 5,
                                      "margin-top", i > 0 ? 10 : 2, "margin-bottom", 1, NULL);
      const int row = (cell + columns - 1) / columns;
      fb_widget_add_class(title, "group-title");
      gtk_grid_attach(grid, title, 0, row, columns, 1);
      cell = (row + 1) * columns;
    }
    tile_init(self, &self->tiles[i], preset);
    gtk_grid_attach(grid, self->tiles[i].button, cell % columns, cell / columns, 1, 1);
  }
  return GTK_WIDGET(grid);
}

// It is as tall as its tiles, or as the room that the window has under the anchor.
static GtkWidget *scroller_new(Bubble *self, GtkWidget *anchor) {
  enum { BELOW_TILES = 142 }; // the anchor, the bubble's frame and its button
  GtkWidget *grid = grid_new(self);
  const int room = gtk_widget_get_allocated_height(gtk_widget_get_toplevel(anchor)) - BELOW_TILES;
  GtkWidget *scroller = g_object_new(
      GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "overlay-scrolling", FALSE,
      "propagate-natural-height", TRUE, "max-content-height", MAX(room, 100), NULL);
  gtk_container_add(GTK_CONTAINER(scroller), grid);
  gtk_container_set_focus_vadjustment(
      GTK_CONTAINER(grid), gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller)));
  return scroller;
}

// The focus was given before there was a place to scroll to.
static void reveal_focus(GtkWidget *scroller) {
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(gtk_widget_get_toplevel(scroller)));
  GtkAdjustment *position = gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller));
  GtkAllocation place;
  g_signal_handlers_disconnect_by_func(scroller, reveal_focus, NULL);
  if (!focus || !gtk_widget_is_ancestor(focus, scroller))
    return;
  gtk_widget_get_allocation(focus, &place);
  gtk_adjustment_clamp_page(position, place.y, place.y + place.height);
}

// Tiles have the picture's shape, within reason.
static FbSize tile_size_for(const FbModel *model, GtkWidget *anchor, int columns) {
  const FbSize picture = fb_model_size(model);
  const int width = (gtk_widget_get_allocated_width(anchor) - BUBBLE_FRAME) / columns - TILE_FRAME;
  const double shape = CLAMP((double)picture.height / picture.width, 0.6, 1);
  return (FbSize){width, (int)lround(width * shape)};
}

static void stop_asking(Bubble *self) {
  if (self->gallery.model->renderer)
    fb_renderer_request_thumbnails(self->gallery.model->renderer, NULL, 0, NULL, NULL);
}

static void clear(Bubble *self) {
  if (!self->tiles)
    return;
  stop_asking(self);
  for (int i = 0; i < self->count; i++)
    cairo_surface_destroy(self->tiles[i].surface);
  g_clear_pointer(&self->tiles, g_free);
  g_free(self->asked);
  g_ptr_array_unref(self->gallery.presets);
}

GtkWidget *fb_preset_gallery_open(GtkWidget *anchor, const FbGallery *gallery) {
  GtkWidget *popover = g_object_new(GTK_TYPE_POPOVER, "name", "gallery", "relative-to", anchor,
                                    "position", GTK_POS_BOTTOM, NULL);
  Bubble *self = fb_widget_attach(popover, sizeof *self);
  const int count = (int)g_ptr_array_ref(gallery->presets)->len;
  const int columns = count > 8 ? 3 : 2;
  *self = (Bubble){*gallery,
                   popover,
                   columns,
                   tile_size_for(gallery->model, anchor, columns),
                   g_new(Tile, count),
                   count,
                   g_new(Tile *, count),
                   .had_depth = fb_model_depth_info(gallery->model) != NULL};
  GtkWidget *scroller = scroller_new(self, anchor);
  GtkWidget *defaults = g_object_new(GTK_TYPE_BUTTON, "name", "default-look", "label",
                                     _("Back to the defaults"), "halign", GTK_ALIGN_END, NULL);
  GtkContainer *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                   6, "margin", 6, NULL);
  gtk_box_pack_start(GTK_BOX(box), scroller, TRUE, TRUE, 0);
  gtk_container_add(box, defaults);
  gtk_container_add(GTK_CONTAINER(popover), GTK_WIDGET(box));
  fb_on(defaults, "clicked", choose, self);
  fb_on(popover, "key-press-event", seek_letter, self);
  fb_on(popover, "destroy", clear, self);
  fb_on(popover, "closed", stop_asking, self);
  g_signal_connect_after(scroller, "size-allocate", G_CALLBACK(reveal_focus), NULL);
  gtk_widget_show_all(popover);

  unsigned focused = 0;
  g_ptr_array_find(gallery->presets, gallery->chosen, &focused);
  gtk_widget_grab_focus(self->tiles[focused].button);
  ask_for_pictures(self);
  fb_model_watch(gallery->model, follow_depth, popover);
  return popover;
}
