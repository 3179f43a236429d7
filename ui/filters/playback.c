// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/movie/movie.h"
#include "ui/animation/export.h"
#include "ui/filters/spread.h"

typedef struct {
  FbModel *model;
  GtkWidget *play, *position, *counter, *everywhere;
  unsigned timer;
  int64_t origin; // when the first frame would have been shown
  int frames;
  bool was_animated, refreshing;
  FbLength still_radius; // what an animation over everything has set aside; NAN for nothing
} Playback;

static const FbSettings *settings_of(const Playback *self) {
  return &self->model->order.settings;
}

static bool is_animated(const Playback *self) {
  return fb_settings_animate(&self->model->order.settings);
}

static void show_frame(Playback *self, int frame) {
  FbSettings settings = self->model->order.settings;
  settings.frame = frame;
  if (frame != settings_of(self)->frame)
    fb_model_set_settings(self->model, &settings);
}

// Frames go by the clock, so a slow preview drops some and keeps the true pace.
static gboolean advance(void *data) {
  Playback *self = data;
  const int64_t elapsed = (self->model->clock() - self->origin) / G_TIME_SPAN_MILLISECOND;
  if (fb_model_is_answered(self->model))
    show_frame(self, fb_movie_shot_at(settings_of(self), elapsed).frame);
  return G_SOURCE_CONTINUE;
}

static void stop_timer(Playback *self) {
  g_clear_handle_id(&self->timer, g_source_remove);
}

static void stop(Playback *self) {
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->play), FALSE);
}

static void toggle_play(Playback *self) {
  const bool playing = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(self->play));
  gtk_image_set_from_icon_name(GTK_IMAGE(gtk_button_get_image(GTK_BUTTON(self->play))),
                               playing ? "media-playback-pause-symbolic"
                                       : "media-playback-start-symbolic",
                               GTK_ICON_SIZE_MENU);
  stop_timer(self);
  const FbShot shown = fb_movie_shot(settings_of(self), settings_of(self)->frame);
  self->origin = self->model->clock() - shown.start * G_TIME_SPAN_MILLISECOND;
  if (playing)
    self->timer = g_timeout_add(10, advance, self);
}

static void scrub(Playback *self) {
  if (self->refreshing)
    return;
  stop(self);
  show_frame(self, (int)lround(gtk_range_get_value(GTK_RANGE(self->position))));
}

// An animation covers everything exactly when no radius is given.
static void set_radius_aside(Playback *self) {
  if (!fb_settings_given(&self->model->order.settings, "radius"))
    return;
  self->still_radius = fb_spread(settings_of(self))->radius;
  fb_model_reset(self->model, fb_model_key(self->model, "radius"));
}

static void give_radius(Playback *self) {
  FbModel *model = self->model;
  const FbLength radius =
      isnan(self->still_radius.value) ? fb_spread(settings_of(self))->radius : self->still_radius;
  self->still_radius.value = NAN;
  const double value = fb_length_in(radius, model->order.settings.units, model->ruler);
  if (!fb_settings_given(&model->order.settings, "radius"))
    fb_model_set_number(model, "radius", fb_round_digits(value, 5));
}

static void toggle_everywhere(Playback *self) {
  if (self->refreshing)
    return;
  if (gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(self->everywhere)))
    set_radius_aside(self);
  else
    give_radius(self);
}

// A new animation ends in full color, whatever radius the still had, and is shown half way.
static void follow_frames(Playback *self) {
  const bool was_animated = self->was_animated;
  const int frames = (int)settings_of(self)->frames;
  self->was_animated = is_animated(self);
  if (self->was_animated && !was_animated)
    set_radius_aside(self);
  if (!self->was_animated && !isnan(self->still_radius.value))
    give_radius(self);
  if (!self->was_animated)
    stop(self);
  if (frames != self->frames) {
    self->frames = frames;
    show_frame(self, (frames - 1) / 2);
  }
}

static void refresh(GtkWidget *grid) {
  Playback *self = fb_widget_state(grid);
  follow_frames(self);
  const FbSettings *settings = settings_of(self);
  g_autofree char *counter = g_strdup_printf("%d / %d", settings->frame + 1, (int)settings->frames);
  self->refreshing = true;
  gtk_widget_set_sensitive(grid, is_animated(self));
  gtk_range_set_range(GTK_RANGE(self->position), 0, (double)MAX(settings->frames - 1, 1));
  gtk_range_set_value(GTK_RANGE(self->position), settings->frame);
  fb_label_update(self->counter, counter);
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->everywhere),
                               !fb_settings_given(&self->model->order.settings, "radius"));
  self->refreshing = false;
}

static void make_controls(Playback *self) {
  self->play =
      fb_icon_button(GTK_TYPE_TOGGLE_BUTTON, "media-playback-start-symbolic", _("Play or pause"));
  gtk_widget_set_name(self->play, "play");
  self->position = fb_slider_new(1, 10);
  gtk_widget_set_name(self->position, "scrub");
  fb_widget_describe(self->position, _("Frame shown"), NULL);
  self->counter = g_object_new(GTK_TYPE_LABEL, "width-chars", 9, NULL);
  self->everywhere = gtk_check_button_new();
  fb_button_dress(self->everywhere, "everywhere", _("Spread until all is in color"),
                  _("Otherwise the sphere stops at the radius."));
}

GtkWidget *fb_playback_new(FbModel *model) {
  GtkWidget *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 4, NULL);
  Playback *self = fb_widget_attach(grid, sizeof *self);
  *self = (Playback){model, .still_radius = {NAN}};
  self->was_animated = is_animated(self);
  make_controls(self);
  gtk_grid_attach(GTK_GRID(grid), self->play, 0, 0, 1, 1);
  gtk_grid_attach(GTK_GRID(grid), self->position, 1, 0, 1, 1);
  gtk_grid_attach(GTK_GRID(grid), self->counter, 2, 0, 1, 1);
  gtk_grid_attach(GTK_GRID(grid), self->everywhere, 0, 1, 3, 1);
  fb_on(self->play, "toggled", toggle_play, self);
  fb_on(self->position, "value-changed", scrub, self);
  fb_on(self->everywhere, "toggled", toggle_everywhere, self);
  fb_on(grid, "unmap", stop, self);
  fb_on(grid, "destroy", stop_timer, self);
  fb_model_watch(model, refresh, grid);

  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 3), *export = fb_export_new(model);
  gtk_container_add(GTK_CONTAINER(box), grid);
  gtk_container_add(GTK_CONTAINER(box), export);
  fb_on(fb_widget_find(export, "export-movie"), "clicked", stop, self);
  return box;
}
