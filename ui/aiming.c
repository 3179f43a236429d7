// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/aiming.h"

#include <string.h>

static int index_of(const FbSettings *settings, const FbKey *key) {
  return fb_filter_key_index(settings->filter, key);
}

static bool is_position(const FbKey *key) {
  return g_str_has_suffix(key->name, "-x") || g_str_has_suffix(key->name, "-y") ||
         g_str_has_suffix(key->name, "-z");
}

bool fb_aiming_is_due(const FbOrder *order) {
  return order->aiming.due || order->aiming.fresh_also > 0 || order->aiming.fresh_except > 0;
}

bool fb_aiming_has_fitted(const FbOrder *order, const FbKey *key) {
  return order->aiming.fitted.has[index_of(&order->settings, key)];
}

bool fb_aiming_is_by_hand(const FbOrder *order) {
  const FbSettings *settings = &order->settings;
  FB_FOR_EACH_KEY (key, settings->filter) {
    if (is_position(key) && fb_settings_named(settings, key->name) &&
        !fb_aiming_has_fitted(order, key) && (!key->active || key->active(settings, true)))
      return true;
  }
  return false;
}

// A fit writes only numbers and lengths.
static size_t field_size(const FbKey *key) {
  return key->kind == FB_KEY_LENGTH ? sizeof(FbLength) : sizeof(double);
}

static void take_back(FbSettings *settings, const FbSettings *beneath, const FbKey *key) {
  const int index = index_of(settings, key);
  memcpy(fb_key_field(key, settings), fb_key_field(key, beneath), field_size(key));
  settings->preset.has[index] = settings->given.has[index] = beneath->given.has[index];
}

static void take_all_back(FbOrder *order) {
  FB_FOR_EACH_KEY (key, order->settings.filter) {
    if (fb_aiming_has_fitted(order, key))
      take_back(&order->settings, &order->aiming.beneath, key);
  }
  order->aiming.fitted = (FbKeySet){0};
}

FbSettings fb_aiming_look(const FbOrder *order) {
  FbSettings settings = order->settings;
  FB_FOR_EACH_KEY (key, settings.filter) {
    if (key->scope == FB_SCOPE_LOOK && fb_aiming_has_fitted(order, key))
      take_back(&settings, &order->aiming.beneath, key);
  }
  return settings;
}

void fb_aiming_release_look(FbSettings *settings) {
  FB_FOR_EACH_KEY (key, settings->filter) {
    if (key->scope == FB_SCOPE_LOOK)
      settings->preset.has[index_of(settings, key)] = fb_settings_given(settings, key->name);
  }
}

// The key that takes the center or the focus off the surface.
static const FbKey *distance_key(const FbOrder *order) {
  const FbFilter *filter = order->settings.filter;
  return fb_filter_find_key(filter, filter->has_sphere ? "center-z" : "focus-z");
}

static void forget_distance(FbOrder *order) {
  fb_settings_reset(&order->settings, distance_key(order));
  order->aiming.fitted.has[index_of(&order->settings, distance_key(order))] = false;
}

// It counts as part of a fit that stands, so that it does not end that.
void fb_aiming_hold_distance(FbOrder *order, float z) {
  const FbKey *key = distance_key(order);
  if (isinf(z) || *(const double *)fb_key_field(key, &order->settings) > 0)
    return;
  order->aiming.fitted.has[index_of(&order->settings, key)] =
      !fb_key_set_is_empty(&order->aiming.fitted) && !fb_aiming_is_by_hand(order);
  fb_settings_set_number(&order->settings, key->name, fb_round_digits(z, 5), FB_SCENE);
}

bool fb_aiming_is_off_surface(const FbOrder *order) {
  return fb_aiming_has_fitted(order, distance_key(order)) && !fb_aiming_is_by_hand(order) &&
         fb_spread(&order->settings)->path == FB_PATH_STRAIGHT;
}

void fb_aiming_renew(FbOrder *order) {
  FbSettings *settings = &order->settings;
  const bool has_distances = fb_order_has_distances(order), by_hand = fb_aiming_is_by_hand(order);
  const bool wanted =
      fb_settings_given(settings, "aim") ? settings->depth.aim == FB_AIM_SUBJECT : !by_hand;
  order->aiming.due = has_distances && wanted;
  if (has_distances)
    return;
  fb_aiming_keep_circles(order);
  fb_settings_reset(settings, fb_filter_find_key(settings->filter, "aim"));
  if (!by_hand)
    take_all_back(order);
}

void fb_aiming_begin(FbOrder *order) {
  if (fb_key_set_is_empty(&order->aiming.fitted))
    fb_aiming_renew(order);
}

void fb_aiming_start(FbOrder *order, const FbClick *click) {
  if (!fb_aiming_has_fitted(order, distance_key(order)))
    forget_distance(order);
  fb_settings_reset(&order->settings, fb_filter_find_key(order->settings.filter, "aim"));
  order->settings.preset = order->settings.given;
  order->aiming.clicked = click != NULL;
  order->aiming.click = click ? *click : (FbClick){0};
  fb_aiming_renew(order);
}

// To what a person might type. A position needs more digits, to name a pixel.
static void round_fitted(FbSettings *settings, const FbKey *key) {
  void *field = fb_key_field(key, settings);
  double *value = key->kind == FB_KEY_LENGTH ? &((FbLength *)field)->value : field;
  *value = fb_round_digits(*value, is_position(key) ? 5 : 3);
}

void fb_aiming_fit(FbOrder *order, const FbDepth *depth) {
  FbAiming *aiming = &order->aiming;
  FbSettings *settings = &order->settings;
  take_all_back(order);
  fb_settings_reset(settings, fb_filter_find_key(settings->filter, "aim"));
  aiming->due = false;
  aiming->beneath = *settings;
  aiming->clicked =
      aiming->clicked && fb_settings_aim(settings, depth, &aiming->click, false, NULL);
  if (!aiming->clicked)
    fb_settings_aim(settings, depth, NULL, false, NULL);
  FB_FOR_EACH_KEY (key, settings->filter) {
    if (fb_settings_named(settings, key->name) && !fb_settings_named(&aiming->beneath, key->name)) {
      aiming->fitted.has[index_of(settings, key)] = true;
      round_fitted(settings, key);
    }
  }
}

void fb_aiming_ask_for_circle(FbOrder *order, bool except) {
  *(except ? &order->aiming.fresh_except : &order->aiming.fresh_also) +=
      fb_order_has_distances(order);
}

void fb_aiming_keep_circles(FbOrder *order) {
  order->aiming.fresh_also = order->aiming.fresh_except = 0;
}

static bool is_unchanged(const FbSettings *now, const FbSettings *before, const FbKey *key) {
  g_autofree char *value = fb_key_format(key, now);
  g_autofree char *old_value = fb_key_format(key, before);
  return fb_settings_given(now, key->name) && g_str_equal(value, old_value);
}

// Strokes and mattes only correct a map's outlines, and must not make the fit jump.
static bool has_same_scene(const FbOrder *order, const FbOrder *before) {
  FbOrder corrected = *before;
  corrected.settings.depth.strokes = order->settings.depth.strokes;
  corrected.settings.depth.edges = order->settings.depth.edges;
  return fb_order_same_depth(order, &corrected);
}

void fb_aiming_follow(FbOrder *order, const FbOrder *before) {
  FbSettings *settings = &order->settings;
  FB_FOR_EACH_KEY (key, settings->filter) {
    if (fb_aiming_has_fitted(before, key) && !is_unchanged(settings, &before->settings, key))
      order->aiming.fitted.has[index_of(settings, key)] = false;
  }
  if (order->target != before->target ||
      fb_frosts_below(settings) != fb_frosts_below(&before->settings))
    order->aiming.clicked = false;
  if (!fb_order_same_source(order, before) && fb_order_has_distances(before))
    forget_distance(order);
  const bool same_scene = has_same_scene(order, before);
  const bool new_path = settings->filter->has_sphere &&
                        fb_spread(settings)->path != fb_spread(&before->settings)->path;
  if (!same_scene || new_path)
    fb_aiming_renew(order);
  if (!fb_aiming_is_by_hand(order) || settings->depth.aim == FB_AIM_SUBJECT)
    return;
  order->aiming.due = false;
  if (fb_aiming_has_fitted(order, distance_key(order)) && !same_scene)
    forget_distance(order);
}
