// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/interactive/recall.h"

#include "plug-in/apply/pane/card.h"
#include "plug-in/apply/pane/recipe.h"
#include "plug-in/interactive/host-dialog.h"
#include "ui/aiming.h"
#include "ui/pairing.h"

static void reset(FbSettings *settings, const char *name) {
  const FbKey *key = fb_filter_find_key(settings->filter, name);
  if (key)
    fb_settings_reset(settings, key);
}

static FbImageId image_of(const FbDocument *document, const FbOrder *order) {
  return fb_document_layer(document, order->target)->image;
}

// Each entry of the menu has last values of its own, and the core files them by a filter's name.
static FbFilter namesake(const FbDocument *document, const FbFilter *filter) {
  FbFilter named = *filter;
  named.name = document->as_lens ? FB_LENS_NAME : filter->name;
  return named;
}

// ---- Whole orders, which GIMP keeps

// The target, its depth and the settings. Then the keys that were fitted, the settings beneath
// them, and the click if there was one.
#define ORDER_TYPE "(iisssbii)"

// Of which orders the last one is wanted. Frosting a card must not cost the photo its depth.
typedef enum { ANYWHERE, ON_IMAGE, ON_IMAGE_BUT_CARDS } Reach;

static char *key_of(const FbDocument *document, const FbOrder *order, Reach reach) {
  return g_strdup_printf("frostbloom-last-%s-%d-%d",
                         namesake(document, order->settings.filter).name, (int)reach,
                         reach == ANYWHERE ? 0 : image_of(document, order));
}

// What the dialog last applied since GIMP started. `order` says on which image.
static bool recall_last(const FbDocument *document, const FbOrder *order, Reach reach,
                        FbOrder *last) {
  const FbFilter *filter = order->settings.filter;
  const FbSettings defaults = fb_settings_defaults(filter);
  *last = (FbOrder){defaults, .aiming.beneath = defaults};
  g_autofree char *key = key_of(document, order, reach);
  g_autofree char *text = fb_host_recall(key);
  g_autoptr(GVariant) stored =
      text ? g_variant_parse(G_VARIANT_TYPE(ORDER_TYPE), text, NULL, NULL, NULL) : NULL;
  if (!stored)
    return false;
  FbAiming *aiming = &last->aiming;
  g_autofree char *words = NULL;
  g_autofree char *beneath = NULL;
  g_autofree char *fitted = NULL;
  gboolean clicked = FALSE;
  g_variant_get(stored, ORDER_TYPE, &last->target, &last->depth, &words, &fitted, &beneath,
                &clicked, &aiming->click.x, &aiming->click.y);
  aiming->clicked = clicked;
  g_auto(GStrv) names = g_strsplit(fitted, " ", -1);
  FB_FOR_EACH_KEY (fit, filter) {
    aiming->fitted.has[fb_filter_key_index(filter, fit)] =
        g_strv_contains((const char *const *)names, fit->name);
  }
  return fb_settings_parse(&last->settings, words, NULL) &&
         fb_settings_parse(&aiming->beneath, beneath, NULL);
}

static char *write_down(const FbOrder *order, FbRuler ruler) {
  g_autofree char *words = fb_settings_format(&order->settings, ruler);
  const FbAiming *aiming = &order->aiming;
  g_autoptr(GString) fitted = g_string_new(NULL);
  FB_FOR_EACH_KEY (fit, order->settings.filter) {
    if (fb_aiming_has_fitted(order, fit))
      g_string_append_printf(fitted, "%s ", fit->name);
  }
  g_autofree char *beneath =
      fitted->len ? fb_settings_format(&aiming->beneath, ruler) : g_strdup("");
  g_autoptr(GVariant) stored = g_variant_ref_sink(
      g_variant_new(ORDER_TYPE, order->target, order->depth, words, fitted->str, beneath,
                    (gboolean)aiming->clicked, aiming->click.x, aiming->click.y));
  return g_variant_print(stored, FALSE);
}

// A file that a call writes is named each time, so that none is written over unasked.
static void forget_written_files(FbSettings *settings) {
  FB_FOR_EACH_KEY (key, settings->filter) {
    if (key->kind == FB_KEY_FILE && key->scope == FB_SCOPE_HOST)
      fb_settings_reset(settings, key);
  }
}

bool fb_remember_order(const FbDocument *document, const FbOrder *order, FbRuler ruler,
                       GError **error) {
  FbOrder kept = *order;
  forget_written_files(&kept.settings);
  // The next card is to be as clear as this one, which was lowered when it was first frosted.
  const FbLayer *target = fb_document_layer(document, kept.target);
  if (target->frosted && fb_frosts_below(&kept.settings))
    fb_settings_set_number(&kept.settings, "card-opacity",
                           round(fb_host_layer_info(target->id).opacity), FB_PIXELS);
  g_autofree char *text = write_down(&kept, ruler);
  const Reach narrowest = fb_frosts_below(&kept.settings) ? ON_IMAGE : ON_IMAGE_BUT_CARDS;
  for (Reach reach = ANYWHERE; reach <= narrowest; reach++) {
    g_autofree char *key = key_of(document, order, reach);
    fb_host_remember(key, text);
  }
  FbSettings look = fb_aiming_look(&kept);
  const FbFilter named = namesake(document, look.filter);
  look.filter = &named;
  return fb_last_values_save(&look, ruler, error);
}

// ---- Recalling

// Gives an order that was for another layer of the image to `target`.
static void move_to_layer(FbDocument *document, FbOrder *order, const FbLayer *target) {
  const FbLayer *before = fb_document_layer(document, order->target);
  const bool had_own_depth = fb_order_uses_photo(order);
  order->target = target->id;
  // What was brushed or circled in one place is not there in a layer of other bounds.
  if (had_own_depth || (before && !fb_rect_equal(before->bounds, target->bounds)))
    FB_FOR_EACH_KEY (key, order->settings.filter) {
      if (key->kind == FB_KEY_STROKES || key->kind == FB_KEY_CIRCLES)
        fb_settings_reset(&order->settings, key);
    }
  // The photo's own depth, and a fit to it, say nothing of another layer.
  if (had_own_depth) {
    reset(&order->settings, "depth-source");
    fb_aiming_start(order, NULL);
  }
  fb_pair_layers(document, order);
}

static bool recall_on_same_image(FbDocument *document, FbOrder *order, Reach reach) {
  FbOrder last;
  if (order->depth != FB_NO_LAYER || !recall_last(document, order, reach, &last))
    return false;
  const char *file = last.settings.depth.file;
  if ((last.depth != FB_NO_LAYER && !fb_document_layer(document, last.depth)) ||
      (file && !g_file_test(file, G_FILE_TEST_EXISTS)))
    return false;
  // The depth layer is still the active one after the photo beneath it was filtered.
  const bool on_its_depth = order->target == last.depth && fb_document_layer(document, last.target);
  if (order->target != last.target && !on_its_depth)
    move_to_layer(document, &last, fb_document_layer(document, order->target));
  *order = last;
  return true;
}

// The look and the output, from the file.
static bool recall_look(const FbDocument *document, FbSettings *settings, GError **error) {
  const FbFilter *filter = settings->filter, named = namesake(document, filter);
  settings->filter = &named;
  const bool whole = fb_last_values_load(settings, error);
  settings->filter = filter;
  forget_written_files(settings);
  fb_aiming_release_look(settings);
  return whole;
}

// The frost whose settings the target takes: its own, or that of the card that it duplicates.
static FbItemId frost_to_follow(const FbDocument *document, const FbOrder *order) {
  if (!fb_document_frosts_cards(document, order->settings.filter))
    return FB_NO_ID;
  const FbItemId own = fb_pair_of(order->target).frost;
  return own != FB_NO_ID ? own : fb_frost_of_original(order->target);
}

// A frost that has no recipe takes the last look. A card keeps the opacity that it has by now.
static bool follow_frost(const FbDocument *document, FbOrder *order, FbItemId frost,
                         GError **error) {
  FbCall call = {image_of(document, order), order->target, order->depth, order->settings};
  const bool whole = fb_recipe_exists(frost) ? fb_recipe_load(frost, &call, error)
                                             : recall_look(document, &call.settings, error);
  *order = (FbOrder){call.settings, order->target,
                     order->depth != FB_NO_LAYER ? order->depth : call.depth};
  fb_settings_set(&order->settings, "source", "below", NULL);
  reset(&order->settings, "card-opacity");
  // A script's preset brings lengths in percent, which the dialog would turn into pixels.
  const FbLength radius = fb_frost(&order->settings)->radius;
  if (radius.units == FB_PERCENT && !fb_settings_given(&order->settings, "units"))
    fb_settings_set(&order->settings, "units", "percent", NULL);
  return whole;
}

// ---- For the dialog

// What stands in the order's way once the keys in `left_out` are reset; "" if nothing does.
static char *obstacle(const FbDocument *document, const FbOrder *order, const FbKeySet *left_out) {
  FbCall call = {image_of(document, order), order->target, order->depth, order->settings};
  FB_FOR_EACH_KEY (key, call.settings.filter) {
    if (left_out->has[fb_filter_key_index(call.settings.filter, key)])
      fb_settings_reset(&call.settings, key);
  }
  // A lens stays one, and offers to download the model.
  if (document->as_lens)
    call.settings.depth.origin = FB_DEPTH_FROM_PHOTO;
  g_autoptr(GError) error = NULL;
  return g_strdup(fb_call_check(&call, &error) ? "" : error->message);
}

// Starts from the defaults, and takes back each setting that brings no trouble of its own. One may
// need another that comes later, so this goes on until no more are taken.
static void leave_out_what_fails(const FbDocument *document, FbOrder *order) {
  const FbFilter *filter = order->settings.filter;
  g_autofree char *with_all = obstacle(document, order, &(FbKeySet){0});
  if (!*with_all)
    return;
  FbKeySet left_out = order->settings.given;
  g_autofree char *with_none = obstacle(document, order, &left_out);
  for (bool taken = true; taken;) {
    taken = false;
    FB_FOR_EACH_KEY (key, filter) {
      bool *out = &left_out.has[fb_filter_key_index(filter, key)];
      if (!*out)
        continue;
      *out = false;
      g_autofree char *now = obstacle(document, order, &left_out);
      *out = *now && !g_str_equal(now, with_none);
      taken |= !*out;
    }
  }
  FB_FOR_EACH_KEY (key, filter) {
    if (left_out.has[fb_filter_key_index(filter, key)])
      fb_settings_reset(&order->settings, key);
  }
}

// The last call's card says nothing of a photo, which must not be made see-through.
static void stop_frosting_below(FbSettings *settings) {
  reset(settings, "source");
  reset(settings, "card-opacity");
}

bool fb_recall_order(FbDocument *document, FbOrder *order, GError **error) {
  const FbItemId frost = frost_to_follow(document, order);
  if (frost != FB_NO_ID)
    return follow_frost(document, order, frost, error);
  const bool whole = recall_look(document, &order->settings, error);
  const bool card = fb_document_frosts_cards(document, order->settings.filter) &&
                    fb_pair_could_be_card(document, order->target);
  if (!recall_on_same_image(document, order, card ? ON_IMAGE : ON_IMAGE_BUT_CARDS)) {
    if (!card)
      stop_frosting_below(&order->settings);
    // What was a small animation would be gigabytes of a photo.
    reset(&order->settings, "frames");
    fb_pair_layers(document, order);
  }
  leave_out_what_fails(document, order);
  return whole;
}

// ---- For Repeat

// A picture that was left flat stays so. One that had its own depth fails if the next has none.
static void repeat_source(const FbDocument *document, FbOrder *order, const FbOrder *last) {
  FbSettings *settings = &order->settings;
  if (!fb_order_has_depth(last))
    reset(settings, "depth-source");
  if (!fb_order_uses_photo(last) || !fb_pair_is_photo(document, order))
    return;
  settings->depth.origin = last->settings.depth.origin;
  settings->depth.model = last->settings.depth.model;
}

bool fb_recall_to_repeat(FbDocument *document, FbOrder *order, GError **error) {
  const FbItemId frost = frost_to_follow(document, order);
  if (frost != FB_NO_ID)
    return follow_frost(document, order, frost, error);
  if (!recall_look(document, &order->settings, error))
    return false;
  const bool same_image = recall_on_same_image(document, order, ON_IMAGE);
  if (!same_image)
    fb_pair_layers(document, order);
  FbOrder last;
  if (recall_last(document, order, same_image ? ON_IMAGE : ANYWHERE, &last))
    repeat_source(document, order, &last);
  fb_aiming_begin(order);
  if (order->aiming.due)
    fb_settings_set(&order->settings, "aim", "subject", NULL);
  return true;
}
