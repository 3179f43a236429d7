// SPDX-License-Identifier: GPL-3.0-or-later
// Linked into a depth helper, so that a test can watch and delay it. Each one that starts adds its
// process to the file "pids", and waits for as long as there is a file named "hold".
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

__attribute__((constructor)) static void sign_in_and_wait(void) {
  FILE *pids = fopen("pids", "ab");
  g_assert_nonnull(pids);
  g_assert_cmpint(fprintf(pids, "%d\n", (int)getpid()), >, 0);
  g_assert_cmpint(fclose(pids), ==, 0);
  while (g_file_test("hold", G_FILE_TEST_EXISTS))
    g_usleep(10000);
}
