// SPDX-License-Identifier: GPL-3.0-or-later
// Whenever the plug-in is killed or runs out of memory, the image is as it was, or finished. GIMP's
// Cancel button is such a kill.
#define _GNU_SOURCE // for prlimit()
#include "tests/gimp/tests.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

// Something done to the plug-in from another thread, during a call.
typedef struct Meddler {
  void (*act)(pid_t plug_in, struct Meddler *self);
  double amount;
  atomic_bool call_is_over;
} Meddler;

// Empty if the process has ended.
static char *read_proc(pid_t pid, const char *name) {
  g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
  char *text = NULL;
  return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

// The number after `label` in one of a process's files. 0 if the process has ended.
static double proc_figure(pid_t pid, const char *name, const char *label) {
  g_autofree char *text = read_proc(pid, name);
  const char *line = strstr(text, label);
  return line ? g_ascii_strtod(line + strlen(label), NULL) : 0;
}

// The plug-in sends GIMP messages for each tile, so their count tells how far a call has come,
// however busy the machine is.
static double messages_sent(pid_t plug_in) {
  return proc_figure(plug_in, "io", "\nsyscw:");
}

// Waits for the GIMP that runs these tests to have started `count` Frostblooms, and returns the
// first. 0 if the call ends before that.
static pid_t await_plug_ins(const Meddler *self, int count) {
  g_autofree char *list = g_strdup_printf("task/%d/children", getppid());
  for (; !self->call_is_over; g_usleep(500)) {
    g_autofree char *children = read_proc(getppid(), list);
    pid_t first = 0, pid = 0;
    int found = 0;
    for (char *next = children; (pid = (pid_t)g_ascii_strtoll(next, &next, 10)) != 0;) {
      g_autofree char *name = read_proc(pid, "comm");
      if (g_str_equal(name, "frostbloom\n") && found++ == 0)
        first = pid;
    }
    if (found >= count)
      return first;
  }
  return 0;
}

static void *meddle(void *data) {
  Meddler *self = data;
  const pid_t plug_in = await_plug_ins(self, 1);
  if (plug_in)
    self->act(plug_in, self);
  return NULL;
}

static void call_with(Meddler *meddler, const FbFilter *filter, int32_t layer, const char *words,
                      GError **error) {
  GThread *thread = g_thread_new("meddler", meddle, meddler);
  stage_try(filter, layer, -1, words, error);
  meddler->call_is_over = true;
  g_thread_join(thread);
}

// Leaves in `amount` how many it had sent by then.
static void kill_after_messages(pid_t plug_in, Meddler *self) {
  while (!self->call_is_over && messages_sent(plug_in) < self->amount)
    g_usleep(500);
  if (self->call_is_over)
    return;
  kill(plug_in, SIGSTOP);
  self->amount = messages_sent(plug_in);
  kill(plug_in, SIGKILL);
}

static void cap_to_bytes(pid_t plug_in, Meddler *self) {
  const rlim_t bytes = (rlim_t)self->amount;
  prlimit(plug_in, RLIMIT_DATA, &(struct rlimit){bytes, bytes}, NULL);
}

static void note_messages(pid_t plug_in, Meddler *self) {
  for (; !self->call_is_over; g_usleep(500))
    self->amount = fmax(self->amount, messages_sent(plug_in));
}

static void note_most_bytes(pid_t plug_in, Meddler *self, const char *label) {
  for (; !self->call_is_over; g_usleep(1000))
    self->amount = fmax(self->amount, 1024 * proc_figure(plug_in, "status", label));
}

static void note_bytes_reserved(pid_t plug_in, Meddler *self) {
  note_most_bytes(plug_in, self, "\nVmData:");
}

static void note_bytes_used(pid_t plug_in, Meddler *self) {
  note_most_bytes(plug_in, self, "\nVmHWM:");
}

static int32_t new_photo(void) {
  const FbRect bounds = {0, 0, 2000, 2000};
  const int32_t image = stage_image(bounds.width, bounds.height, GIMP_RGB, GIMP_PRECISION_U8_GAMMA);
  return stage_layer(image, bounds, true, paint_random, NULL);
}

// Returns the layer of a copy of its image.
static int32_t copy_of(int32_t layer) {
  const int32_t image = stage_own(gimp_image_duplicate(gimp_item_get_image(layer)));
  gimp_image_clean_all(image);
  return gimp_image_get_active_layer(image);
}

static bool same_pixels(int32_t first, int32_t second) {
  g_autoptr(FbPicture) a = stage_pixels(first);
  g_autoptr(FbPicture) b = stage_pixels(second);
  return memcmp(a->pixels, b->pixels, a->stride * (size_t)a->size.height) == 0;
}

static int32_t top_layer(int32_t image) {
  int count = 0;
  g_autofree int32_t *layers = gimp_image_get_layers(image, &count);
  return layers[0];
}

// The top layer must be the finished one, or else the photo as it was. Returns the image.
static int32_t survive(Meddler *meddler, int32_t photo, const char *words, int32_t finished,
                       GError **error) {
  const int32_t layer = copy_of(photo), image = gimp_item_get_image(layer);
  call_with(meddler, &fb_frosted_glass, layer, words, error);
  g_test_message("%g: %s", meddler->amount, *error ? (*error)->message : "Finished");
  const int32_t top = top_layer(image);
  g_assert_true(same_pixels(top, finished) || (*error && same_pixels(top, photo)));
  return image;
}

// The moments are spread over the messages of a whole call.
static void test_killed(const void *words) {
  enum { ROUNDS = 10 };
  const int32_t photo = new_photo(), spare = copy_of(photo);
  Meddler whole = {note_messages};
  call_with(&whole, &fb_frosted_glass, spare, words, NULL);
  const int32_t finished = top_layer(gimp_item_get_image(spare));
  g_assert_false(same_pixels(finished, photo));
  g_assert_cmpfloat(whole.amount, >, 0);
  int kills = 0;
  for (int round = 0; round < ROUNDS; round++) {
    g_autoptr(GError) error = NULL;
    Meddler killer = {kill_after_messages, whole.amount * round / ROUNDS};
    const int32_t image = survive(&killer, photo, words, finished, &error);
    kills += error != NULL;
    // The image is touched only by the last messages.
    if (error && killer.amount < 0.9 * whole.amount)
      g_assert_false(gimp_image_is_dirty(image));
  }
  g_assert_cmpint(kills, >, 0);
}

static int count_images(void) {
  int count = 0;
  g_free(gimp_image_list(&count));
  return count;
}

// Frames are being written once the watchdog, which is the second process, has started.
static void kill_among_frames(pid_t plug_in, Meddler *self) {
  await_plug_ins(self, 2);
  self->amount += messages_sent(plug_in);
  kill_after_messages(plug_in, self);
}

static void test_killed_animation_leaves_no_image(void) {
  const int32_t photo = new_photo();
  const int before = count_images();
  Meddler killer = {kill_among_frames, 2000}; // a few frames' worth
  g_autoptr(GError) error = NULL;
  call_with(&killer, &fb_color_spread, photo, "frames=240", &error);
  g_assert_nonnull(error);
  for (int i = 0; i < 600 && count_images() > before; i++)
    g_usleep(G_USEC_PER_SEC / 20);
  g_assert_cmpint(count_images(), ==, before);
}

// Caps just under what a call takes stop the render, which says why. Far lower ones stop GLib or
// GEGL, which abort.
static void test_memory_cap(void) {
  const char *words = "radius=120";
  const int32_t photo = new_photo(), finished = copy_of(photo);
  Meddler meter = {note_bytes_reserved};
  call_with(&meter, &fb_frosted_glass, finished, words, NULL);
  int explained = 0;
  for (int megabytes = 4; megabytes < meter.amount / 1e6; megabytes += megabytes / 2) {
    g_autoptr(GError) error = NULL;
    Meddler cap = {cap_to_bytes, meter.amount - megabytes * 1e6};
    survive(&cap, photo, words, finished, &error);
    explained += error && strstr(error->message, "not enough memory");
  }
  g_assert_cmpint(explained, >, 0);
}

// Patches of noise on black, at the corners and where the first pieces meet.
static void test_240_megapixels(void) {
  enum { WIDTH = 19000, HEIGHT = 12632, SIDE = 300, RADIUS = 12 };
  static const GeglRectangle places[] = {
      {0, 0, SIDE, SIDE}, {8050, 6000, SIDE, SIDE}, {WIDTH - SIDE, HEIGHT - SIDE, SIDE, SIDE}};
  const int32_t image = stage_image(WIDTH, HEIGHT, GIMP_GRAY, GIMP_PRECISION_U8_GAMMA);
  const int32_t layer =
      gimp_layer_new(image, "huge", WIDTH, HEIGHT, GIMP_GRAY_IMAGE, 100, GIMP_LAYER_MODE_NORMAL);
  gimp_item_set_visible(layer, FALSE);
  gimp_image_insert_layer(image, layer, 0, 0);
  g_autoptr(FbPicture) patch = test_picture("Y' u8", SIDE, SIDE, paint_random, NULL);
  g_autoptr(FbPicture) expected = test_filter(&fb_frosted_glass, patch, "radius=%d", RADIUS);
  for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
    g_autoptr(GeglBuffer) buffer = gimp_drawable_get_buffer(layer);
    gegl_buffer_set(buffer, &places[i], 0, NULL, patch->pixels, GEGL_AUTO_ROWSTRIDE);
  }

  Meddler meter = {note_bytes_used};
  g_autoptr(GError) error = NULL;
  call_with(&meter, &fb_frosted_glass, layer, "radius=12", &error);
  g_assert_no_error(error);
  g_assert_cmpfloat(meter.amount, >, 0);
  g_assert_cmpfloat(meter.amount, <, 240e6 + 75e6 * MAX(g_get_num_processors(), 2));

  g_autoptr(GeglBuffer) buffer = gimp_drawable_get_buffer(layer);
  for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
    gegl_buffer_get(buffer, &places[i], 1, NULL, patch->pixels, GEGL_AUTO_ROWSTRIDE,
                    GEGL_ABYSS_NONE);
    for (int y = RADIUS + 1; y < SIDE - RADIUS - 1; y++)
      for (int x = RADIUS + 1; x < SIDE - RADIUS - 1; x++)
        g_assert_cmpint(*fb_picture_at(patch, x, y), ==, *fb_picture_at(expected, x, y));
  }
}

void add_strain_tests(void) {
  g_test_add_data_func("/gimp/strain/killed", "radius=120", test_killed);
  g_test_add_data_func("/gimp/strain/killed-before-a-new-layer", "radius=120 output=layer",
                       test_killed);
  g_test_add_func("/gimp/strain/killed-animation", test_killed_animation_leaves_no_image);
  g_test_add_func("/gimp/strain/memory-cap", test_memory_cap);
  g_test_add_func("/gimp/strain/240-megapixels", test_240_megapixels);
}
