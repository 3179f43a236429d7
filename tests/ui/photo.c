// SPDX-License-Identifier: GPL-3.0-or-later
// The photo's own depth, and the download that it needs. Run it through with-models.py. The model
// red.onnx takes red for near, and a helper waits for as long as there is a file named "hold".
#include "core/io/io.h"
#include "tests/ui/rig.h"
#include "ui/controls/layer-list.h"
#include "ui/pairing.h"

#include <glib/gstdio.h>
#ifdef G_OS_WIN32
#include <windows.h>
#else
#include <signal.h>
#endif

#define WAIT_UNTIL(condition)                   \
  while (!(condition))                          \
    if (!g_main_context_iteration(NULL, FALSE)) \
  g_usleep(1000)

// Says whether the process was running. With `end`, it is then killed.
static bool reach_process(int process, bool end) {
#ifdef G_OS_WIN32
  HANDLE handle = OpenProcess(SYNCHRONIZE | PROCESS_TERMINATE, FALSE, (DWORD)process);
  if (!handle)
    return false;
  const bool running = WaitForSingleObject(handle, 0) == WAIT_TIMEOUT;
  if (end)
    TerminateProcess(handle, 1);
  CloseHandle(handle);
  return running;
#else
  return kill(process, end ? SIGKILL : 0) == 0;
#endif
}

static void touch(const char *path) {
  g_assert_true(g_file_set_contents(path, "", 0, NULL));
}

// Nothing is installed or declined. False if the test must be skipped.
static bool begin(const char *model, bool needs_runtime) {
  g_autofree char *installed = fb_model_installed_path(FB_PART_MODEL);
  g_autofree char *answer =
      g_build_filename(g_get_user_config_dir(), "frostbloom", "depth-model.ini", NULL);
  g_remove(installed);
  g_remove(answer);
  g_remove("hold");
  touch("pids");
  g_setenv("FROSTBLOOM_DEPTH_MODEL", model, TRUE);
  if (!needs_runtime || g_getenv("FROSTBLOOM_ONNXRUNTIME"))
    return true;
  g_test_skip("there is no ONNX Runtime; build-aux/test brings it if it can");
  return false;
}

// How many have been started. `last` gets the newest, and may be NULL.
static unsigned count_helpers(int *last) {
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents("pids", &text, NULL, NULL));
  g_auto(GStrv) lines = g_strsplit(g_strstrip(text), "\n", -1);
  const unsigned count = g_strv_length(lines);
  if (count && last)
    *last = (int)g_ascii_strtoll(lines[count - 1], NULL, 10);
  return count;
}

// A helper that is held never ends by itself, so the dialog has stopped it and not waited for it.
static void assert_ends_while_held(int helper) {
  WAIT_UNTIL(!reach_process(helper, false));
  g_assert_true(g_file_test("hold", G_FILE_TEST_EXISTS));
}

static Rig *show_photo(const FbFilter *filter, const char *words) {
  Rig *rig = rig_new();
  rig_add(rig, 1, "photo", rig_balls_photo());
  rig_show(rig, filter, words);
  return rig;
}

static Rig *show_with_estimate_held(void) {
  touch("hold");
  Rig *rig = rig_new();
  rig_add(rig, 1, "photo", rig_photo(300, 300));
  rig_show(rig, &fb_color_spread, "");
  return rig;
}

static bool is_shown(const Rig *rig, const char *name) {
  return gtk_widget_is_visible(rig_find(rig, name));
}

// Returns the helper.
static int await_estimate(const Rig *rig) {
  int helper = 0;
  WAIT_UNTIL(is_shown(rig, "waiting") && count_helpers(&helper));
  return helper;
}

static void test_opens_fitted(void) {
  if (!begin("red.onnx", true))
    return;
  g_autoptr(Rig) rig = show_photo(&fb_color_spread, "");
  gtk_expander_set_expanded(rig_find(rig, "Depth and camera"), TRUE);
  rig_settle(rig);
  g_assert_cmpint(gtk_combo_box_get_active(rig_find(rig, "depth")), ==, 0);
  rig_assert_says(rig, "swap-ends-note", NULL); // the list says so
  rig_assert_only_colored(rig, rig_large_ball);
  g_assert_true(is_shown(rig, "fov"));
  g_assert_false(is_shown(rig, "depth-type") || is_shown(rig, "near") ||
                 is_shown(rig, "swap-ends") || is_shown(rig, "download-offer"));
  rig_choose_depth(rig, "None");
  rig_assert_words(rig, "");
  rig_choose_depth(rig, "From the photo");
  rig_assert_only_colored(rig, rig_large_ball);
  g_assert_cmpuint(count_helpers(NULL), ==, 1);
}

static void test_frost_waits_until_it_varies_by_depth(void) {
  if (!begin("red.onnx", true))
    return;
  g_autoptr(Rig) rig = show_photo(&fb_frosted_glass, "");
  rig_settle(rig);
  g_assert_cmpuint(count_helpers(NULL), ==, 0);
  gtk_combo_box_set_active_id(rig_find(rig, "vary"), "depth");
  rig_settle(rig);
  rig_assert_says(rig, "problem", NULL);
  g_assert_true(fb_settings_given(&rig->model->order.settings, "focus-x"));
}

static void test_only_photos_are_preselected(void) {
  if (!begin("red.onnx", true))
    return;
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "photo", rig_balls_photo());
  FbOrder card = {test_settings(&fb_frosted_glass, "vary=depth source=below"), 0, FB_NO_LAYER};
  fb_pair_layers(&rig->document, &card);
  g_assert_false(fb_order_has_depth(&card));
  for (FbLayerKind kind = FB_LAYER_PLAIN; kind <= FB_LAYER_CHANNEL; kind++) {
    FbOrder order = {fb_settings_defaults(&fb_color_spread), 0, FB_NO_LAYER};
    ((FbLayer *)rig->document.layers->pdata[0])->kind = kind;
    fb_pair_layers(&rig->document, &order);
    g_assert_cmpint(fb_order_has_depth(&order), ==, kind < FB_LAYER_MASK);
  }
}

static void test_usable_while_estimating(void) {
  if (!begin("red.onnx", true))
    return;
  g_autoptr(Rig) rig = show_with_estimate_held();
  const int helper = await_estimate(rig);
  g_assert_true(rig_is_colored(rig, 10, 290));
  gtk_range_set_value(rig_find(rig, "noise-slider"), 0.5);
  gtk_button_clicked(rig_find(rig, "zoom-actual"));
  WAIT_UNTIL(rig->model->frame->request.serial == rig->model->serial);
  g_assert_true(fb_model_awaits_depth(rig->model));
  g_assert_cmpuint(count_helpers(NULL), ==, 1);
  g_assert_true(reach_process(helper, false));

  gtk_combo_box_set_active(rig_find(rig, "depth"), 1);
  assert_ends_while_held(helper);
  rig_settle(rig);
  g_assert_false(is_shown(rig, "waiting") || rig_is_colored(rig, 10, 290));
}

static void test_closing_stops_the_estimate(void) {
  if (!begin("red.onnx", true))
    return;
  Rig *rig = show_with_estimate_held();
  const int helper = await_estimate(rig);
  g_assert_false(rig_finish(rig, GTK_RESPONSE_CANCEL));
  rig_free(rig);
  assert_ends_while_held(helper);
}

static gboolean release_helper(void *data) {
  g_assert_cmpint(((const Rig *)data)->applications, ==, 0);
  g_remove("hold");
  return G_SOURCE_REMOVE;
}

static void test_click_and_ok_before_the_depth(void) {
  if (!begin("red.onnx", true))
    return;
  touch("hold");
  g_autoptr(Rig) rig = show_photo(&fb_color_spread, "");
  await_estimate(rig);
  rig_pointer(rig, GDK_BUTTON_PRESS, GDK_BUTTON_PRIMARY, rig_small_ball.x + 20, rig_small_ball.y);
  rig_pointer(rig, GDK_BUTTON_RELEASE, GDK_BUTTON_PRIMARY, rig_small_ball.x + 20, rig_small_ball.y);
  g_timeout_add(200, release_helper, rig);
  g_assert_true(rig_finish(rig, GTK_RESPONSE_OK));
  g_assert_cmpint(rig->applied.settings.depth.origin, ==, FB_DEPTH_FROM_PHOTO);
  g_assert_cmpfloat_with_epsilon(fb_spread(&rig->applied.settings)->center_x,
                                 rig_small_ball.x / 4.0, 2);
}

static void test_a_killed_helper(void) {
  if (!begin("red.onnx", true))
    return;
  touch("hold");
  g_autoptr(Rig) rig = show_photo(&fb_color_spread, "");
  g_assert_true(reach_process(await_estimate(rig), true));
  rig_settle(rig);
  rig_assert_says(rig, "problem", "stopped before it was done");
  const unsigned count = count_helpers(NULL);
  g_remove("hold");
  rig_type(rig, "noise", "1");
  g_assert_cmpuint(count_helpers(NULL), ==, count);
  rig_click(rig, "retry-depth");
  rig_assert_says(rig, "problem", NULL);
  rig_assert_only_colored(rig, rig_large_ball);
}

static void test_no_means_no(void) {
  begin("", false);
  for (int round = 0; round < 2; round++) {
    g_autoptr(Rig) rig = show_photo(&fb_color_spread, "");
    rig_settle(rig);
    g_assert_cmpint(is_shown(rig, "download-offer"), ==, round == 0);
    rig_choose_depth(rig, "From the photo");
    rig_assert_says(rig, "download-note", "MB");
    rig_assert_says(rig, "download-note", "Apache-2.0");
    rig_assert_says(rig, "problem", NULL);
    rig_assert_words(rig, "");
    rig_click(rig, "decline-download");
    g_assert_false(is_shown(rig, "download-offer"));
  }
  g_assert_cmpuint(count_helpers(NULL), ==, 0);
}

static void test_a_phone_map_that_fails_leaves_it_flat(void) {
  begin("", false);
  g_autoptr(Rig) rig = rig_new();
  rig->document.has_embedded_depth = true;
  rig_add(rig, 1, "photo", rig_balls_photo());
  rig_open(rig, &fb_color_spread, "");
  rig_assert_says(rig, "problem", NULL);
  rig_assert_words(rig, "");
  g_assert_true(is_shown(rig, "download-offer"));
}

static void download_from(Rig *rig, const char *manner) {
  g_autofree char *server = g_strjoin("/", g_getenv("TEST_SERVER"), manner, NULL);
  g_setenv("MOCK_SERVER", server, TRUE);
  rig_click(rig, "download");
}

static void test_download(void) {
  if (!begin("", true))
    return;
  g_autoptr(Rig) rig = show_photo(&fb_color_spread, "");
  download_from(rig, "absent");
  WAIT_UNTIL(is_shown(rig, "download"));
  rig_assert_says(rig, "download-failure", "404");

  download_from(rig, "stalled");
  WAIT_UNTIL(gtk_progress_bar_get_fraction(rig_find(rig, "download-progress")) > 0);
  rig_click(rig, "cancel-download");
  WAIT_UNTIL(is_shown(rig, "download"));
  rig_assert_says(rig, "download-failure", NULL);
  g_assert_false(fb_model_is_ready(NULL));

  download_from(rig, "good");
  WAIT_UNTIL(!is_shown(rig, "download-offer"));
  rig_settle(rig);
  rig_assert_only_colored(rig, rig_large_ball);
}

// A name that is not valid markup. Windows allows no angle brackets.
#ifdef G_OS_WIN32
#define STEM "a&b"
#else
#define STEM "a&<b>"
#endif

static void test_maps_beside_the_photo(void) {
  static const char *const maps[] = {STEM "-depth.exr",
                                     STEM ".depth.npy",
                                     STEM ".jpg.Depth.PNG",
                                     STEM "_depth.png",
                                     "depth" G_DIR_SEPARATOR_S STEM ".png",
                                     "depth_" STEM ".tif"};
  static const char *const others[] = {STEM ".png",      STEM "2_depth.png", STEM "_depth.txt",
                                       STEM "_zoom.png", "depth/other.png",  "other_depth.png"};
  begin("", false);
  g_mkdir("depth", 0700);
  for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
    touch(maps[i]);
    touch(others[i]);
  }
  g_autofree char *photo = g_canonicalize_filename(STEM ".jpg", NULL);
  g_autoptr(Rig) rig = rig_new();
  rig->document.photo_file = photo;
  rig_add(rig, 1, "photo", rig_balls_photo());
  rig_open(rig, &fb_color_spread, "");
  GtkTreeModel *entries = gtk_combo_box_get_model(rig_find(rig, "depth"));
  g_assert_cmpint(gtk_tree_model_iter_n_children(entries, NULL), ==, G_N_ELEMENTS(maps) + 3);
  for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
    rig_choose_depth(rig, maps[i]);
    g_assert_true(g_str_has_suffix(rig->model->order.settings.depth.file, maps[i]));
    g_assert_cmpint(gtk_combo_box_get_active(rig_find(rig, "depth")), ==, i + 1);
  }
}

// The list loses the very entry that is chosen.
static void test_depth_outlasts_a_map(void) {
  if (!begin("red.onnx", true))
    return;
  g_autoptr(Rig) rig = show_photo(&fb_frosted_glass, "vary=depth");
  rig_settle(rig);
  gtk_combo_box_set_active_id(rig_find(rig, "vary"), "map");
  rig_settle(rig);
  rig_assert_says(rig, "hint", "in the Map list");
  g_assert_cmpint(fb_layer_list_get(rig_find(rig, "depth")), ==, FB_NO_LAYER);
  gtk_combo_box_set_active_id(rig_find(rig, "vary"), "depth");
  rig_settle(rig);
  g_assert_true(fb_order_uses_photo(&rig->model->order));
  g_assert_cmpint(gtk_combo_box_get_active(rig_find(rig, "depth")), ==, 0);
}

static void test_only_a_stand_in_is_remarked_on(void) {
  g_autofree char *photo = test_data_path("phones/iphone.jpg");
  if (!photo || !begin("red.onnx", true))
    return;
  g_auto(FbPictureFile) file = {0};
  g_assert_true(fb_file_read(&file, photo, FB_READ_PICTURE, NULL));
  for (int cropped = 0; cropped < 2; cropped++) {
    g_autoptr(Rig) rig = rig_new();
    rig->document.photo_file = photo;
    rig->document.has_embedded_depth = true;
    rig_add(rig, 1, "photo", cropped ? rig_balls_photo() : g_steal_pointer(&file.picture));
    rig_open(rig, &fb_color_spread, "");
    g_assert_cmpint(fb_model_depth_info(rig->model)->origin, ==,
                    cropped ? FB_DEPTH_ESTIMATE : FB_DEPTH_EMBEDDED);
    rig_assert_says(rig, "swap-ends-note", cropped ? "Estimated" : NULL);
  }
}

int main(int argc, char **argv) {
  // Only the helpers read this. ThreadSanitizer cannot see the locks inside ONNX Runtime.
  g_setenv("TSAN_OPTIONS", "report_bugs=0", TRUE);
  rig_init_tests(&argc, &argv);
  g_test_add_func("/photo/opens-fitted", test_opens_fitted);
  g_test_add_func("/photo/frost-waits-until-it-varies-by-depth",
                  test_frost_waits_until_it_varies_by_depth);
  g_test_add_func("/photo/only-photos-are-preselected", test_only_photos_are_preselected);
  g_test_add_func("/photo/usable-while-estimating", test_usable_while_estimating);
  g_test_add_func("/photo/closing-stops-the-estimate", test_closing_stops_the_estimate);
  g_test_add_func("/photo/click-and-ok-before-the-depth", test_click_and_ok_before_the_depth);
  g_test_add_func("/photo/a-killed-helper", test_a_killed_helper);
  g_test_add_func("/photo/no-means-no", test_no_means_no);
  g_test_add_func("/photo/a-phone-map-that-fails-leaves-it-flat",
                  test_a_phone_map_that_fails_leaves_it_flat);
  g_test_add_func("/photo/download", test_download);
  g_test_add_func("/photo/maps-beside-the-photo", test_maps_beside_the_photo);
  g_test_add_func("/photo/depth-outlasts-a-map", test_depth_outlasts_a_map);
  g_test_add_func("/photo/only-a-stand-in-is-remarked-on", test_only_a_stand_in_is_remarked_on);
  return rig_run_tests();
}
