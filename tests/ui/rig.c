// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/ui/rig.h"

#include "tests/presets/config.h"
#include "ui/pairing.h"

#include <locale.h>
#include <string.h>

static char *config;

void rig_init_tests(int *argc, char ***argv) {
  config = test_use_fresh_config();
  g_setenv("NO_AT_BRIDGE", "1", TRUE);
  g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
  test_init(argc, argv);
  g_assert_true(fb_desktop_open(&(FbDesktop){FB_THEME_DARK}, NULL));
}

void rig_speak_as_told(void) {
  const char *catalogs = g_getenv("TEST_CATALOGS");
  if (!catalogs)
    return;
  g_assert_nonnull(setlocale(LC_ALL, ""));
  bindtextdomain(GETTEXT_PACKAGE, catalogs);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  g_assert_cmpstr(_("Frosted Glass"), !=, "Frosted Glass");
}

int rig_run_tests(void) {
  const int status = g_test_run();
  test_remove_config(config);
  return status;
}

static bool read_pixels(FbDocument *document, const FbOrder *order, FbPixels *pixels,
                        GCancellable *cancellable, GError **error) {
  Rig *rig = (Rig *)document;
  const int number = ++rig->reads;
  while (number > rig->reads_allowed && !g_cancellable_is_cancelled(cancellable))
    g_usleep(1000);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return false;
  const int depth = fb_order_depth_drawable(order);
  *pixels = (FbPixels){{rig->pictures[order->target], .photo_file = document->photo_file,
                        .selection = rig->selection}};
  if (fb_frosts_below(&order->settings)) {
    pixels->card =
        (FbCardPixels){pixels->inputs.picture, NULL, rig->card_opacity, rig->card_opacity / 100};
    pixels->inputs.picture = rig->pictures[order->target + 1];
    pixels->inputs.shape = rig->shape;
  }
  pixels->inputs.depth.picture = depth == FB_NO_LAYER ? NULL : rig->pictures[depth];
  return true;
}

static GdkPixbuf *thumbnail(FbDocument *document, int layer, int size) {
  GdkPixbuf *pixbuf = gdk_pixbuf_new(GDK_COLORSPACE_RGB, FALSE, 8, size, size);
  const bool grey = ((Rig *)document)->pictures[layer]->format->colors == 1;
  gdk_pixbuf_fill(pixbuf, grey ? 0x808080ff : 0xc04020ff);
  return pixbuf;
}

static char *script(FbDocument *document, const FbOrder *order, FbRuler ruler) {
  ((Rig *)document)->applied = *order;
  return fb_settings_format(&order->settings, ruler);
}

static bool apply(FbDocument *document, const FbOrder *order, const FbProgress *progress,
                  GError **error) {
  Rig *rig = (Rig *)document;
  progress->report(0.5, progress->data);
  while (rig->slow && !g_cancellable_is_cancelled(progress->cancellable))
    g_usleep(1000);
  if (g_cancellable_set_error_if_cancelled(progress->cancellable, error))
    return false;
  rig->applications++;
  rig->applied = *order;
  return !rig->failing || fb_fail(error, FB_ERROR_MEMORY, "Out of memory.");
}

Rig *rig_new(void) {
  Rig *rig = g_new0(Rig, 1);
  rig->document = (FbDocument){fb_layers_new(), NULL, read_pixels, thumbnail, script, apply};
  rig->reads_allowed = G_MAXINT;
  rig->desktop.monitor.managed = true;
  return rig;
}

void rig_free(Rig *rig) {
  g_clear_pointer(&rig->dialog, gtk_widget_destroy);
  g_clear_object(&rig->model);
  g_clear_pointer(&rig->renderer, fb_renderer_free);
  for (int i = 0; i < RIG_MOST_LAYERS; i++)
    g_clear_pointer(&rig->pictures[i], fb_picture_unref);
  g_clear_pointer(&rig->selection, fb_picture_unref);
  g_clear_pointer(&rig->shape, fb_picture_unref);
  g_ptr_array_unref(rig->document.layers);
  fb_desktop_clear(&rig->desktop);
  g_free(rig);
}

int rig_add(Rig *rig, int image, const char *name, FbPicture *picture) {
  const int id = (int)rig->document.layers->len;
  rig->pictures[id] = picture;
  fb_layers_add(rig->document.layers,
                (FbLayer){id, image, FB_LAYER_PLAIN, g_strdup(name), g_strdup("image"),
                          picture->area, true, true, .canvas = picture->size,
                          .alpha = picture->format->alpha});
  return id;
}

static void paint_photo(int x, int y, float rgba[4], const void *data) {
  memcpy(rgba, (float[]){0.8f, x / 8 % 2 ? 0.3f : 0.1f, y / 8 % 2 ? 0.2f : 0, 1}, sizeof(float[4]));
}

FbPicture *rig_photo(int width, int height) {
  return test_picture("R'G'B' u8", width, height, paint_photo, NULL);
}

static void paint_depth(int x, int y, float rgba[4], const void *data) {
  const FbSize *size = data;
  const float z = y < size->height / 10 ? 1e10f : x < size->width / 2 ? 2 : 4;
  memcpy(rgba, (float[]){z, z, z, 1}, sizeof(float[4]));
}

FbPicture *rig_depth(int width, int height) {
  return test_picture("Y float", width, height, paint_depth, &(FbSize){width, height});
}

const RigBall rig_large_ball = {170, 160, 75}, rig_small_ball = {340, 110, 35};

static float balls_distance(int x, int y) {
  const RigBall balls[] = {rig_large_ball, rig_small_ball};
  for (int i = 0; i < 2; i++) {
    const float off =
        hypotf((float)(x - balls[i].x), (float)(y - balls[i].y)) / (float)balls[i].radius;
    if (off < 1)
      return 2 + (float)i - 0.2F * sqrtf(1 - off * off);
  }
  return y < 240 ? 9 : 9 - (float)(y - 240) / 20;
}

static void paint_balls(int x, int y, float rgba[4], const void *as_depth) {
  const float z = balls_distance(x, y), red = powf(1.7F / z, 2.2F);
  memcpy(rgba, as_depth ? (float[]){z, z, z, 1} : (float[]){red, 0.05F, 0.6F, 1}, sizeof(float[4]));
}

FbPicture *rig_balls_photo(void) {
  return test_picture("R'G'B' u8", 400, 300, paint_balls, NULL);
}

FbPicture *rig_balls_depth(void) {
  return test_picture("Y float", 400, 300, paint_balls, "");
}

void rig_settle(Rig *rig) {
  do {
    while (!fb_model_is_settled(rig->model))
      g_main_context_iteration(NULL, TRUE);
    gtk_test_widget_wait_for_draw(rig->dialog);
  } while (!fb_model_is_settled(rig->model));
}

void rig_show(Rig *rig, const FbFilter *filter, const char *words) {
  FbOrder order = {test_settings(filter, words), 0, FB_NO_LAYER};
  fb_pair_layers(&rig->document, &order);
  rig->renderer = fb_renderer_new(&rig->document, &rig->desktop.monitor);
  rig->model = fb_model_new(&rig->document, rig->renderer, &order);
  rig->dialog = fb_dialog_new(rig->model, &rig->desktop);
  rig->canvas = fb_widget_state(rig_find(rig, "canvas"));
  gtk_widget_show(rig->dialog);
}

void rig_open(Rig *rig, const FbFilter *filter, const char *words) {
  rig_show(rig, filter, words);
  rig_settle(rig);
}

Rig *rig_open_on_photo(const FbFilter *filter, const char *words) {
  Rig *rig = rig_new();
  rig_add(rig, 1, "photo", rig_photo(400, 300));
  rig_open(rig, filter, words);
  return rig;
}

Rig *rig_open_on_balls(const FbFilter *filter, const char *words) {
  Rig *rig = rig_new();
  rig_add(rig, 1, "photo", rig_balls_photo());
  rig_add(rig, 1, "depth", rig_balls_depth());
  rig_open(rig, filter, words);
  return rig;
}

bool rig_can_apply(const Rig *rig) {
  return gtk_widget_is_sensitive(
      gtk_dialog_get_widget_for_response(GTK_DIALOG(rig->dialog), GTK_RESPONSE_OK));
}

bool rig_finish(Rig *rig, int response) {
  gtk_dialog_response(GTK_DIALOG(rig->dialog), response);
  const bool applied = fb_dialog_run(rig->dialog);
  rig->dialog = NULL;
  return applied;
}

void rig_stall(Rig *rig, const char *key, const char *text) {
  fb_renderer_pause(rig->renderer);
  rig->reads_allowed = rig->reads;
  fb_model_set(rig->model, key, text);
  fb_renderer_resume(rig->renderer);
  while (rig->reads == rig->reads_allowed)
    g_usleep(1000);
}

void *rig_find(const Rig *rig, const char *name) {
  GtkWidget *widget = fb_widget_find(rig->dialog, name);
  if (!widget)
    g_error("The dialog has nothing named “%s”", name);
  return widget;
}

void rig_type(Rig *rig, const char *name, const char *text) {
  gtk_entry_set_text(rig_find(rig, name), text);
  rig_settle(rig);
}

void rig_click(Rig *rig, const char *name) {
  g_assert_true(gtk_widget_is_sensitive(rig_find(rig, name)));
  gtk_button_clicked(rig_find(rig, name));
  rig_settle(rig);
}

static void send(GtkWidget *widget, GdkEvent *event) {
  GdkSeat *seat = gdk_display_get_default_seat(gdk_display_get_default());
  event->any.window = g_object_ref(gtk_widget_get_window(widget));
  gdk_event_set_device(event, gdk_seat_get_pointer(seat));
  gtk_widget_event(widget, event);
  gdk_event_free(event);
}

void rig_key(Rig *rig, GdkEventType type, unsigned key) {
  GdkEvent *event = gdk_event_new(type);
  event->key.keyval = key;
  send(rig->dialog, event);
  rig_settle(rig);
}

void rig_press(Rig *rig, unsigned key, GdkModifierType modifiers) {
  GdkDisplay *display = gdk_display_get_default();
  g_autofree GdkKeymapKey *codes = NULL;
  int count = 0;
  g_assert_true(
      gdk_keymap_get_entries_for_keyval(gdk_keymap_get_for_display(display), key, &codes, &count));
  GdkEvent *event = gdk_event_new(GDK_KEY_PRESS);
  event->key = (GdkEventKey){GDK_KEY_PRESS, g_object_ref(gtk_widget_get_window(rig->dialog)),
                             .state = modifiers, key, .hardware_keycode = (guint16)codes->keycode};
  gdk_event_set_device(event, gdk_seat_get_keyboard(gdk_display_get_default_seat(display)));
  gtk_main_do_event(event);
  gdk_event_free(event);
  rig_settle(rig);
}

void rig_pointer(Rig *rig, GdkEventType type, int button, double x, double y) {
  const FbSpot spot = fb_viewport_to_widget(&rig->canvas->viewport, (FbSpot){x, y});
  GdkEvent *event = gdk_event_new(type);
  if (type == GDK_ENTER_NOTIFY)
    event->crossing = (GdkEventCrossing){type, .x = spot.x, .y = spot.y};
  else if (type == GDK_MOTION_NOTIFY)
    event->motion = (GdkEventMotion){type, .x = spot.x, .y = spot.y};
  else if (type == GDK_SCROLL)
    event->scroll = (GdkEventScroll){type, .x = spot.x, .y = spot.y, .direction = GDK_SCROLL_UP};
  else
    event->button = (GdkEventButton){type, .x = spot.x, .y = spot.y, .button = button};
  send(rig->canvas->widget, event);
}

void rig_drag(Rig *rig, FbSpot from, FbSpot to) {
  rig_pointer(rig, GDK_BUTTON_PRESS, GDK_BUTTON_PRIMARY, from.x, from.y);
  rig_pointer(rig, GDK_MOTION_NOTIFY, 0, to.x, to.y);
  rig_pointer(rig, GDK_BUTTON_RELEASE, GDK_BUTTON_PRIMARY, to.x, to.y);
  rig_settle(rig);
}

void rig_tap(Rig *rig, double x, double y) {
  rig_drag(rig, (FbSpot){x, y}, (FbSpot){x, y});
}

void rig_choose_depth(Rig *rig, const char *prefix) {
  GtkComboBox *list = rig_find(rig, "depth");
  GtkTreeModel *entries = gtk_combo_box_get_model(list);
  GtkTreeIter entry;
  for (int i = 0; gtk_tree_model_iter_nth_child(entries, &entry, NULL, i); i++) {
    g_autofree char *markup = NULL;
    g_autofree char *text = NULL;
    gtk_tree_model_get(entries, &entry, 1, &markup, -1);
    g_assert_true(pango_parse_markup(markup, -1, 0, NULL, &text, NULL, NULL));
    if (g_str_has_prefix(text, prefix)) {
      gtk_combo_box_set_active(list, i);
      rig_settle(rig);
      return;
    }
  }
  g_error("The depth list has no “%s”", prefix);
}

void rig_choose_preset(Rig *rig, const char *name) {
  g_autofree char *tile = g_strconcat("preset-", name, NULL);
  rig_click(rig, "preset");
  rig_click(rig, tile);
}

void rig_assert_preset(const Rig *rig, const char *label) {
  g_assert_cmpstr(gtk_label_get_text(rig_find(rig, "preset-name")), ==, label);
}

uint32_t rig_color_at(const Rig *rig, int x, int y) {
  const FbViewport *viewport = &rig->canvas->viewport;
  const FbSpot spot = fb_viewport_to_widget(viewport, (FbSpot){x + 0.5, y + 0.5});
  cairo_surface_t *pixel = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
  cairo_t *cr = cairo_create(pixel);
  cairo_translate(cr, -floor(spot.x * viewport->scale), -floor(spot.y * viewport->scale));
  cairo_scale(cr, viewport->scale, viewport->scale);
  fb_canvas_draw(rig->canvas, cr);
  cairo_destroy(cr);
  cairo_surface_flush(pixel);
  const uint32_t color = *(uint32_t *)cairo_image_surface_get_data(pixel) & 0xffffff;
  cairo_surface_destroy(pixel);
  return color;
}

bool rig_is_colored(const Rig *rig, int x, int y) {
  const uint32_t color = rig_color_at(rig, x, y);
  return ABS((int)(color >> 8 & 0xff) - (int)(color & 0xff)) > 60;
}

void rig_assert_only_colored(const Rig *rig, RigBall ball) {
  const RigBall other = ball.x == rig_large_ball.x ? rig_small_ball : rig_large_ball;
  const int reach = ball.radius * 6 / 10;
  for (int corner = 0; corner < 4; corner++)
    g_assert_true(rig_is_colored(rig, ball.x + (corner & 1 ? reach : -reach),
                                 ball.y + (corner & 2 ? reach : -reach)));
  g_assert_false(rig_is_colored(rig, other.x, other.y));
  g_assert_false(rig_is_colored(rig, ball.x, ball.y - ball.radius - 15));
}

void rig_assert_words(const Rig *rig, const char *expected) {
  g_autofree char *words = fb_settings_format(&rig->model->order.settings, rig->model->ruler);
  g_assert_cmpstr(words, ==, expected);
}

void rig_assert_near(uint32_t color, uint32_t expected) {
  for (int shift = 0; shift < 24; shift += 8)
    g_assert_cmpint(ABS((int)(color >> shift & 0xff) - (int)(expected >> shift & 0xff)), <=, 1);
}

void rig_assert_says(const Rig *rig, const char *name, const char *words) {
  GtkWidget *label = rig_find(rig, name);
  g_assert_cmpint(gtk_widget_is_visible(label), ==, words != NULL);
  if (words && !strstr(gtk_label_get_text(GTK_LABEL(label)), words))
    g_error("“%s” does not mention “%s”", gtk_label_get_text(GTK_LABEL(label)), words);
}
