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
  return order->aiming.due;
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

// The center goes back onto the surface.
static void forget_distance(FbOrder *order) {
  const FbKey *key = fb_filter_find_key(order->settings.filter, "center-z");
  if (!key)
    return;
  fb_settings_reset(&order->settings, key);
  order->aiming.fitted.has[index_of(&order->settings, key)] = false;
}

void fb_aiming_renew(FbOrder *order) {
  FbSettings *settings = &order->settings;
  const bool has_distances = fb_order_has_distances(order), by_hand = fb_aiming_is_by_hand(order);
  const bool wanted =
      fb_settings_given(settings, "aim") ? settings->depth.aim == FB_AIM_SUBJECT : !by_hand;
  order->aiming.due = has_distances && wanted;
  if (has_distances)
    return;
  fb_settings_reset(settings, fb_filter_find_key(settings->filter, "aim"));
  if (!by_hand)
    take_all_back(order);
}

void fb_aiming_begin(FbOrder *order) {
  if (fb_key_set_is_empty(&order->aiming.fitted))
    fb_aiming_renew(order);
}

void fb_aiming_start(FbOrder *order, const FbClick *click) {
  const FbKey *distance = fb_filter_find_key(order->settings.filter, "center-z");
  if (distance && !fb_aiming_has_fitted(order, distance))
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

static double pixels_between(FbClick pixel, double x, double y) {
  return hypot(pixel.x - x, pixel.y - y);
}

void fb_aiming_outline(FbOrder *order, const FbSphere *sphere) {
  enum { SAMPLES = 48 };
  const FbLength radius = fb_spread(&order->settings)->radius;
  const double reach = fb_length_in(radius, FB_SCENE, sphere->ruler);
  FbClick held[SAMPLES * SAMPLES];
  int count = 0;
  double sum_x = 0, sum_y = 0;
  for (int i = 0; i < SAMPLES * SAMPLES; i++) {
    const int column = i % SAMPLES, row = i / SAMPLES;
    const FbClick pixel = {(int)((column + 0.5) * sphere->layer.width / SAMPLES),
                           (int)((row + 0.5) * sphere->layer.height / SAMPLES)};
    if (fb_sphere_distance(sphere, fb_sphere_surface(sphere, pixel.x, pixel.y)) > reach)
      continue;
    held[count++] = pixel;
    sum_x += pixel.x;
    sum_y += pixel.y;
  }
  order->aiming.outline = (FbOutline){0};
  if (count < 4)
    return;
  const double x = sum_x / count, y = sum_y / count;
  FbClick middle = held[0];
  for (int i = 1; i < count; i++)
    if (pixels_between(held[i], x, y) < pixels_between(middle, x, y))
      middle = held[i];
  double extent = 0;
  for (int i = 0; i < count; i++)
    extent = fmax(extent, pixels_between(held[i], middle.x, middle.y));
  order->aiming.outline =
      (FbOutline){middle, extent / fb_length_in(radius, FB_PIXELS, sphere->ruler)};
}

const FbOutline *fb_aiming_get_outline(const FbOrder *order) {
  FB_FOR_EACH_KEY (key, order->settings.filter) {
    if (is_position(key) && !fb_aiming_has_fitted(order, key))
      return NULL;
  }
  return order->aiming.outline.share > 0 ? &order->aiming.outline : NULL;
}

static bool is_unchanged(const FbSettings *now, const FbSettings *before, const FbKey *key) {
  g_autofree char *value = fb_key_format(key, now);
  g_autofree char *old_value = fb_key_format(key, before);
  return fb_settings_given(now, key->name) && g_str_equal(value, old_value);
}

void fb_aiming_follow(FbOrder *order, const FbOrder *before) {
  FB_FOR_EACH_KEY (key, order->settings.filter) {
    if (fb_aiming_has_fitted(order, key) && !is_unchanged(&order->settings, &before->settings, key))
      order->aiming.fitted.has[index_of(&order->settings, key)] = false;
  }
  if (order->target != before->target ||
      fb_frosts_below(&order->settings) != fb_frosts_below(&before->settings))
    order->aiming.clicked = false;
  const bool same_depth = fb_order_same_depth(order, before);
  if (!same_depth)
    fb_aiming_renew(order);
  if (!fb_aiming_is_by_hand(order) || order->settings.depth.aim == FB_AIM_SUBJECT)
    return;
  order->aiming.due = false;
  const FbKey *distance = fb_filter_find_key(order->settings.filter, "center-z");
  if (distance && fb_aiming_has_fitted(order, distance) && !same_depth)
    forget_distance(order);
}
