// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/filters/frost.h"

typedef struct {
  FbModel *model;
  int judged;     // the card that the offer was made for, or FB_NO_LAYER
  double offered; // the opacity that was last suggested
  bool refreshing;
} Offer;

// GIMP blends in linear light, where a little white goes far. Tinted glass needs none of the card.
static double fitting_opacity(const FbModel *model) {
  return fb_frost(&model->order.settings)->tint_opacity > 0 ? 0 : 8;
}

static void take(Offer *self, bool taken) {
  if (taken == fb_settings_given(&self->model->order.settings, "card-opacity"))
    return;
  if (taken)
    fb_model_set_number(self->model, "card-opacity", fitting_opacity(self->model));
  else
    fb_model_reset(self->model, fb_model_key(self->model, "card-opacity"));
}

static void toggle(Offer *self, GtkToggleButton *button) {
  if (!self->refreshing)
    take(self, gtk_toggle_button_get_active(button));
}

// Last values do not count: a card that is clear enough by now keeps the opacity it was given, and
// so does one that has its frost already.
static void judge(Offer *self) {
  const FbModel *model = self->model;
  const FbFrame *frame = model->frame;
  if (!fb_frosts_below(&model->order.settings)) {
    self->judged = FB_NO_LAYER;
    return;
  }
  if (model->restored)
    self->judged = model->order.target;
  if (!frame || !frame->has_card || frame->request.order.target != model->order.target ||
      self->judged == model->order.target)
    return;
  self->judged = model->order.target;
  take(self, frame->card_hides_frost && !fb_model_target(model)->frosted);
}

// Until the user chooses an opacity.
static void follow_look(Offer *self) {
  const double before = self->offered;
  self->offered = fitting_opacity(self->model);
  if (self->offered != before && self->model->order.settings.card_opacity == before)
    fb_model_set_number(self->model, "card-opacity", self->offered);
}

static void refresh(GtkWidget *button) {
  Offer *self = fb_widget_state(button);
  const FbSettings *settings = &self->model->order.settings;
  judge(self);
  follow_look(self);
  self->refreshing = true;
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button),
                               fb_settings_given(settings, "card-opacity"));
  self->refreshing = false;
  gtk_widget_set_visible(button, fb_frosts_below(settings));
}

GtkWidget *fb_card_offer_new(FbModel *model) {
  GtkWidget *button = gtk_check_button_new();
  Offer *self = fb_widget_attach(button, sizeof *self);
  *self = (Offer){model, FB_NO_LAYER, fitting_opacity(model)};
  fb_button_dress(button, "lower-card", _("Lower this layer's opacity, so the frost shows"),
                  _("The frost goes under this layer, which would hide it while it is opaque."));
  fb_widget_show_on_demand(button);
  fb_on(button, "toggled", toggle, self);
  fb_model_watch(model, refresh, button);
  return button;
}
