// SPDX-License-Identifier: GPL-3.0-or-later
// Whenever the plug-in is killed or runs out of memory, the layer is as it was, or finished.
#define _GNU_SOURCE // for prlimit()
#include "tests/gimp/tests.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
  void (*strike)(pid_t plug_in, double severity);
  double severity; // 0 to 1
  atomic_bool call_is_over;
} Mishap;

// The Frostbloom that the GIMP which runs these tests has started, or 0.
static pid_t find_plug_in(void) {
  g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/children", getppid(), getppid());
  g_autofree char *children = NULL;
  g_assert_true(g_file_get_contents(path, &children, NULL, NULL));
  g_auto(GStrv) pids = g_strsplit(g_strchomp(children), " ", -1);
  for (char **pid = pids; *pid; pid++) {
    g_autofree char *name_path = g_strdup_printf("/proc/%s/comm", *pid);
    g_autofree char *name = NULL;
    if (g_file_get_contents(name_path, &name, NULL, NULL) && g_str_equal(name, "frostbloom\n"))
      return (pid_t)g_ascii_strtoll(*pid, NULL, 10);
  }
  return 0;
}

static void *await_plug_in(void *data) {
  Mishap *mishap = data;
  pid_t plug_in = 0;
  while (!mishap->call_is_over && (plug_in = find_plug_in()) == 0)
    g_usleep(500);
  if (plug_in)
    mishap->strike(plug_in, mishap->severity);
  return NULL;
}

static void kill_it(pid_t plug_in, double severity) {
  g_usleep((gulong)(pow(1 - severity, 2) * 400000));
  if (find_plug_in() == plug_in)
    kill(plug_in, SIGKILL);
}

static void cap_memory(pid_t plug_in, double severity) {
  const rlim_t bytes = (rlim_t)((4 + 120 * (1 - severity)) * 1e6);
  prlimit(plug_in, RLIMIT_DATA, &(struct rlimit){bytes, bytes}, NULL);
}

static void check_mishaps(void (*strike)(pid_t, double)) {
  const FbRect bounds = {0, 0, 2000, 1500};
  const int32_t image = stage_image(bounds.width, bounds.height, GIMP_RGB, GIMP_PRECISION_U8_GAMMA);
  const int32_t original = stage_layer(image, bounds, true, paint_random, NULL);
  g_autoptr(FbPicture) before = stage_pixels(original);
  g_autoptr(FbPicture) finished = test_filter(&fb_frosted_glass, before, "radius=120");
  int failures = 0;
  for (int round = 0; round < 10; round++) {
    const int32_t layer = gimp_layer_copy(original);
    gimp_image_insert_layer(image, layer, 0, 0);
    Mishap mishap = {strike, 1 - round / 9.0};
    GThread *thread = g_thread_new("mishap", await_plug_in, &mishap);
    g_autoptr(GError) error = NULL;
    stage_try(&fb_frosted_glass, layer, -1, "radius=120", &error);
    mishap.call_is_over = true;
    g_thread_join(thread);

    g_test_message("%s", error ? error->message : "Finished");
    g_autoptr(FbPicture) after = stage_pixels(layer);
    const bool changed = memcmp(after->pixels, before->pixels, before->stride * 1500) != 0;
    if (changed || !error)
      test_assert_same_pixels(after, finished);
    failures += error != NULL;
  }
  g_assert_cmpint(failures, >, 0);
}

static void test_killed(void) {
  check_mishaps(kill_it);
}

static void test_memory_cap(void) {
  check_mishaps(cap_memory);
}

void add_strain_tests(void) {
  g_test_add_func("/gimp/strain/killed", test_killed);
  g_test_add_func("/gimp/strain/memory-cap", test_memory_cap);
}
