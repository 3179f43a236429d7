// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/model.h"

#include "ui/aiming.h"
#include "ui/pairing.h"
#include "ui/wording.h"

G_DEFINE_FINAL_TYPE(FbModel, fb_model, G_TYPE_OBJECT)

static unsigned changed_signal;

static void finalize(GObject *object) {
  FbModel *self = FB_MODEL(object);
  g_clear_pointer(&self->frame, fb_frame_free);
  g_free(self->refusal);
  g_free(self->notice);
  fb_history_clear(&self->history);
  G_OBJECT_CLASS(fb_model_parent_class)->finalize(object);
}

static void dispose(GObject *object) {
  FbModel *self = FB_MODEL(object);
  if (self->renderer) {
    fb_renderer_request_thumbnails(self->renderer, NULL, 0, NULL, NULL);
    fb_renderer_deliver_to(g_steal_pointer(&self->renderer), NULL, NULL);
  }
  G_OBJECT_CLASS(fb_model_parent_class)->dispose(object);
}

static void fb_model_class_init(FbModelClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  G_OBJECT_CLASS(class)->finalize = finalize;
  changed_signal = g_signal_new("changed", FB_TYPE_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void fb_model_init(FbModel *self) {
}

static void announce(FbModel *self) {
  self->reacting++;
  g_signal_emit(self, changed_signal, 0);
  self->reacting--;
}

static void set_layers(FbModel *self, FbOrder order, const char *key, const char *text);

// A phone's map that no longer lines up leaves only the model. Without that, the picture is flat.
static bool lacks_model(const FbModel *self, const FbFrame *frame) {
  return g_error_matches(frame->error, FB_MODEL_ERROR, FB_MODEL_ERROR_NOT_SET_UP) &&
         fb_order_same_source(&frame->request.order, &self->order);
}

static void take_frame(FbFrame *frame, void *data) {
  FbModel *self = data;
  if (lacks_model(self, frame)) {
    fb_frame_free(frame);
    self->reacting++;
    set_layers(self, self->order, NULL, NULL);
    self->reacting--;
    return;
  }
  g_clear_pointer(&self->frame, fb_frame_free);
  self->frame = frame;
  if (frame->error) {
    g_autofree char *message = frame->error->message;
    frame->error->message = fb_reword(self->document, self->order.settings.filter, message);
  }
  if (fb_aiming_is_due(&self->order) && frame->request.serial == self->serial)
    self->order = frame->request.order;
  if (frame->has_sphere && frame->request.order.target == self->order.target)
    self->ruler = frame->sphere.ruler;
  announce(self);
}

FbModel *fb_model_new(FbDocument *document, FbRenderer *renderer, const FbOrder *order) {
  FbModel *self = g_object_new(FB_TYPE_MODEL, NULL);
  self->document = document;
  self->renderer = renderer;
  self->order = *order;
  self->clock = g_get_monotonic_time;
  const FbKey *export = fb_model_key(self, "export");
  self->export_hint = order->settings.movie.file;
  if (export)
    fb_settings_reset(&self->order.settings, export);
  fb_aiming_begin(&self->order);
  self->ruler = fb_ruler_of_layer(fb_model_size(self));
  fb_renderer_deliver_to(renderer, take_frame, self);
  return self;
}

static void request_frame(FbModel *self) {
  if (self->show == FB_SHOW_DEPTH && !fb_order_has_distances(&self->order))
    self->show = FB_SHOW_RESULT;
  const FbShow show = self->peeking ? FB_SHOW_ORIGINAL : self->show;
  const FbRequest request = {self->order,
                             show,
                             self->split,
                             self->view_size,
                             self->view_area,
                             ++self->serial,
                             g_get_monotonic_time(),
                             self->attempt,
                             self->show_focus};
  if (self->renderer && !fb_rect_is_empty(request.area))
    fb_renderer_request(self->renderer, &request);
  announce(self);
}

// Lengths that were given are kept in the units shown, so that a script says just what is seen.
// The others keep their exact defaults.
static void convert_given_lengths(FbSettings *settings, FbRuler ruler) {
  FB_FOR_EACH_KEY (key, settings->filter) {
    FbLength *length = NULL;
    for (int i = 0; (length = fb_key_length(key, settings, i)); i++)
      if (length->units != settings->units && fb_settings_given(settings, key->name))
        *length = (FbLength){fb_round_digits(fb_length_in(*length, settings->units, ruler), 5),
                             settings->units};
  }
}

// Without depth there is no scene, and no control that could undo these.
static void leave_scene(FbSettings *settings) {
  if (settings->units == FB_SCENE)
    fb_settings_reset(settings, fb_filter_find_key(settings->filter, "units"));
  if (settings->filter->has_sphere)
    fb_settings_reset(settings, fb_filter_find_key(settings->filter, "center-z"));
}

static void show_order(FbModel *self, FbOrder order) {
  const bool new_target =
      order.target != self->order.target ||
      fb_frosts_below(&order.settings) != fb_frosts_below(&self->order.settings);
  self->order = order;
  if (new_target) {
    self->ruler = fb_ruler_of_layer(fb_model_size(self));
    self->view_area = (FbRect){0}; // until the preview has laid the new one out
  }
  g_clear_pointer(&self->refusal, g_free);
  request_frame(self);
}

void fb_model_set_order(FbModel *self, const FbOrder *wanted) {
  FbOrder order = *wanted;
  if (self->restoring)
    return;
  if (fb_order_has_depth(&self->order) && !fb_order_has_depth(&order))
    leave_scene(&order.settings);
  fb_aiming_follow(&order, &self->order);
  convert_given_lengths(&order.settings, self->ruler);
  if (!self->reacting && !self->joining &&
      fb_history_record(&self->history, &self->order, &order)) {
    self->step++;
    self->joining = self->in_step;
    self->restored = false;
  }
  show_order(self, order);
}

void fb_model_begin_step(FbModel *self) {
  fb_model_resume_step(self, 0);
}

void fb_model_resume_step(FbModel *self, unsigned step) {
  self->in_step = true;
  self->joining = step > 0 && step == self->step;
}

unsigned fb_model_end_step(FbModel *self) {
  const unsigned step = self->joining ? self->step : 0;
  self->in_step = self->joining = false;
  return step;
}

static void restore(FbModel *self, bool (*travel)(FbHistory *history, FbOrder *order)) {
  FbOrder order = self->order;
  if (self->in_step || self->paused || !travel(&self->history, &order))
    return;
  self->step++;
  self->asked_origin = FB_DEPTH_GIVEN;
  self->restoring = self->restored = true;
  show_order(self, order);
  self->restoring = false;
}

void fb_model_undo(FbModel *self) {
  if (self->refusal)
    fb_model_refuse(self, NULL);
  else
    restore(self, fb_history_undo);
}

void fb_model_redo(FbModel *self) {
  restore(self, fb_history_redo);
}

bool fb_model_can_undo(const FbModel *self) {
  return self->refusal || self->history.past.length > 0;
}

bool fb_model_can_redo(const FbModel *self) {
  return self->history.future.length > 0;
}

FbOrder fb_model_order_with(const FbModel *self, const FbSettings *settings) {
  const FbDepthUse use = fb_depth_use(&self->order.settings);
  FbOrder order = self->order;
  order.settings = *settings;
  if (use == FB_USES_NO_DEPTH)
    fb_pair_layers(self->document, &order);
  else if (use == FB_USES_MAP)
    fb_pair_with_photo(self->document, &order);
  return order;
}

void fb_model_set_settings(FbModel *self, const FbSettings *settings) {
  const FbOrder order = fb_model_order_with(self, settings);
  fb_model_set_order(self, &order);
}

void fb_model_set_look(FbModel *self, const FbOrder *order) {
  if (fb_order_lacks_depth(order) && fb_pair_is_photo(self->document, order))
    self->asked_origin = FB_DEPTH_FROM_PHOTO;
  self->looks_set++;
  fb_model_set_order(self, order);
}

bool fb_model_aim(FbModel *self, const FbClick *click) {
  const FbFrame *frame = self->frame;
  if (click && fb_model_depth_info(self) &&
      fb_order_same_depth(&frame->request.order, &self->order) &&
      isinf(fb_depth_at(frame->depth, click->x, click->y)))
    return false;
  FbOrder order = self->order;
  fb_aiming_start(&order, click);
  fb_model_set_order(self, &order);
  return true;
}

bool fb_model_set(FbModel *self, const char *key, const char *text) {
  g_autoptr(GError) error = NULL;
  FbSettings settings = self->order.settings;
  if (fb_settings_set(&settings, key, text, &error))
    fb_model_set_settings(self, &settings);
  else
    fb_model_refuse(self, error->message);
  return !error;
}

bool fb_model_set_number(FbModel *self, const char *key, double value) {
  g_autofree char *text = fb_format_number(value);
  return fb_model_set(self, key, text);
}

void fb_model_reset(FbModel *self, const FbKey *key) {
  FbSettings settings = self->order.settings;
  fb_settings_reset(&settings, key);
  fb_model_set_settings(self, &settings);
}

// `key` says where depth comes from in place of a drawable, and may be NULL.
static void set_layers(FbModel *self, FbOrder order, const char *key, const char *text) {
  for (const FbKey *each = fb_depth_keys; each->name; each++)
    if (each->offset != FB_FIELD(depth.fov) && each->offset != FB_FIELD(depth.model))
      fb_settings_reset(&order.settings, each);
  leave_scene(&order.settings);
  if (key)
    fb_settings_set(&order.settings, key, text, NULL);
  fb_aiming_renew(&order);
  fb_model_set_order(self, &order);
}

void fb_model_set_depth(FbModel *self, int layer, const char *file) {
  FbOrder order = self->order;
  order.depth = layer;
  self->asked_origin = FB_DEPTH_GIVEN;
  set_layers(self, order, file ? "depth-file" : NULL, file);
}

void fb_model_set_photo_depth(FbModel *self, FbDepthOrigin origin) {
  const FbKey *key = fb_model_key(self, "depth-source");
  const bool embedded = origin != FB_DEPTH_ESTIMATE && self->document->has_embedded_depth;
  FbOrder order = self->order;
  order.depth = FB_NO_LAYER;
  self->asked_origin = origin;
  if (embedded || fb_pair_missing_bytes(&order) == 0)
    set_layers(self, order, key->name, key->choices[origin].name);
  else
    announce(self);
}

void fb_model_stop_asking(FbModel *self) {
  self->asked_origin = FB_DEPTH_GIVEN;
  announce(self);
}

void fb_model_swap_layers(FbModel *self) {
  FbOrder order = self->order;
  order.target = self->order.depth;
  order.depth = self->order.target;
  set_layers(self, order, NULL, NULL);
}

void fb_model_set_view(FbModel *self, FbSize size, FbRect area) {
  if (fb_rect_equal(fb_rect_of_size(size), fb_rect_of_size(self->view_size)) &&
      fb_rect_equal(area, self->view_area))
    return;
  self->view_size = size;
  self->view_area = area;
  request_frame(self);
}

void fb_model_set_show(FbModel *self, FbShow show) {
  const bool changes = show != self->show;
  self->show = show;
  if (changes)
    request_frame(self);
}

static void set_flag(FbModel *self, bool *flag, bool value) {
  const bool changes = value != *flag;
  *flag = value;
  if (changes)
    request_frame(self);
}

void fb_model_set_split(FbModel *self, bool split) {
  set_flag(self, &self->split, split);
}

void fb_model_set_show_focus(FbModel *self, bool show_focus) {
  set_flag(self, &self->show_focus, show_focus);
}

void fb_model_set_peeking(FbModel *self, bool peeking) {
  set_flag(self, &self->peeking, peeking);
}

void fb_model_retry(FbModel *self) {
  if (!self->frame || !self->frame->error)
    return;
  if (g_strcmp0(self->notice, self->frame->error->message) == 0) // it made OK fail
    g_clear_pointer(&self->notice, g_free);
  self->attempt++;
  request_frame(self);
}

void fb_model_pause(FbModel *self) {
  fb_renderer_pause(self->renderer);
  self->paused = true;
  self->serial++; // no longer answered
  g_clear_pointer(&self->frame->depth, fb_depth_unref);
  fb_sphere_clear(&self->frame->sphere);
  self->frame->has_sphere = false;
}

void fb_model_resume(FbModel *self) {
  fb_renderer_resume(self->renderer);
  self->paused = false;
  request_frame(self);
}

static void set_text(FbModel *self, char **field, const char *text) {
  g_autofree char *old = *field;
  *field = fb_reword(self->document, self->order.settings.filter, text);
  announce(self);
}

void fb_model_refuse(FbModel *self, const char *text) {
  set_text(self, &self->refusal, text);
}

void fb_model_notify(FbModel *self, const char *text) {
  set_text(self, &self->notice, text);
}

const FbLayer *fb_model_target(const FbModel *self) {
  return fb_document_layer(self->document, self->order.target);
}

FbSize fb_model_size(const FbModel *self) {
  return fb_order_size(self->document, &self->order);
}

const FbKey *fb_model_key(const FbModel *self, const char *name) {
  return fb_filter_find_key(self->order.settings.filter, name);
}

bool fb_model_key_is_active(const FbModel *self, const FbKey *key) {
  return !key->active || key->active(&self->order.settings, fb_order_has_depth(&self->order));
}

double fb_key_number(const FbKey *key, const FbSettings *settings, FbRuler ruler) {
  const void *field = fb_key_field(key, settings);
  if (key->kind == FB_KEY_LENGTH)
    return fb_length_in(*(const FbLength *)field, settings->units, ruler);
  return key->kind == FB_KEY_WHOLE ? (double)*(const int64_t *)field : *(const double *)field;
}

double fb_model_number(const FbModel *self, const FbKey *key) {
  const FbDepthInfo *info = fb_model_depth_info(self);
  if (info && key->offset == FB_FIELD(depth.fov) &&
      !fb_settings_given(&self->order.settings, key->name))
    return fb_round_digits(info->fov, 3);
  return fb_key_number(key, &self->order.settings, self->ruler);
}

const FbDepthInfo *fb_model_depth_info(const FbModel *self) {
  return self->frame && self->frame->depth ? fb_depth_info(self->frame->depth) : NULL;
}

bool fb_model_awaits_depth(const FbModel *self) {
  return self->frame && self->frame->awaits_depth && fb_order_has_distances(&self->order);
}

bool fb_model_is_answered(const FbModel *self) {
  return self->frame && !self->frame->awaits_depth && self->frame->request.serial == self->serial;
}

bool fb_model_is_settled(const FbModel *self) {
  return fb_model_is_answered(self) && !fb_frame_is_draft(self->frame);
}

bool fb_model_asks_for_depth(const FbModel *self) {
  return self->asked_origin != FB_DEPTH_GIVEN && fb_order_lacks_depth(&self->order) &&
         fb_depth_use(&self->order.settings) != FB_USES_MAP &&
         fb_pair_missing_bytes(&self->order) > 0;
}

const char *fb_model_problem(const FbModel *self) {
  if (self->refusal)
    return self->refusal;
  const bool failed = self->frame && self->frame->error && !fb_model_asks_for_depth(self);
  return failed ? self->frame->error->message : NULL;
}

bool fb_model_is_stuck(const FbModel *self) {
  // While a newer frame is on its way, the last one's problem may be solved already.
  return self->refusal || (fb_model_is_answered(self) && self->frame->error);
}

FbOrder fb_model_final_order(const FbModel *self) {
  FbOrder order = self->order;
  if (fb_model_depth_info(self))
    fb_depth_name_reading(self->frame->depth, &order.settings);
  return order;
}
