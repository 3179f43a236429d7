// SPDX-License-Identifier: GPL-3.0-or-later
// check-kernels [GLib's test options]   compares each kernel with plain C (see harness.h).
// check-kernels --bench [PART]          times those whose names contain PART, or all of them.
#include "tests/kernels/harness.h"
#include "tests/support/support.h"

static const Table *const modules[] = {pixels_tables, stages_tables, blur_tables,
                                       layers_tables, depth_tables,  matte_tables,
                                       lens_tables,   frost_tables,  spread_tables};

typedef struct {
  const Table *table;
  const Check *check;
  FbIsa isa;
} Case;

// "codec/widen" is the member `widen` of fb_codec_kernels().
static char *name_of(const Table *table, const char *member) {
  const int length = (int)(strlen(table->name) - strlen("fb__kernels"));
  return g_strdup_printf("%.*s/%s", length, table->name + strlen("fb_"), member);
}

// ---- Tests

static void test_kernel(const void *data) {
  const Case *self = data;
  if (!fb_isa_force(self->isa)) {
    g_test_skip_printf("This processor lacks %s", fb_isa_name(self->isa));
    return;
  }
  double worst = 0;
  g_autofree char *fault =
      harness_compare(self->table, self->check, (uint32_t)g_test_rand_int(), &worst);
  if (fault)
    g_test_fail_printf("%s", fault);
  else if (worst > 0)
    g_test_message("The largest error is %.2f of the tolerance.", worst);
}

// A table holds nothing but pointers to functions.
static void test_every_member_has_a_check(const void *data) {
  const Table *table = data;
  const size_t pointer = sizeof(void (*)(void));
  for (size_t offset = 0; offset < table->size; offset += pointer) {
    int checks = 0;
    for (const Check *check = table->checks; check->name; check++)
      checks += check->offset == offset;
    if (checks != 1)
      g_test_fail_printf("Member %zu of %s has %d checks.", offset / pointer, table->name, checks);
  }
}

// Adds the names of the tables that the file defines.
static void find_tables_in(const char *path, GHashTable *names) {
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_auto(GStrv) parts = g_strsplit(text, "FB_KERNELS(", -1);
  for (unsigned i = 1; i < g_strv_length(parts); i++)
    g_hash_table_add(names, g_strndup(parts[i], strcspn(parts[i], ")")));
}

static void test_every_table_is_listed(void) {
  g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(paths, g_strdup(CORE_SOURCES));
  for (unsigned i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i];
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
      g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    if (g_str_has_suffix(path, ".c"))
      find_tables_in(path, names);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(modules); i++)
    for (const Table *table = modules[i]; table->name; table++)
      if (!g_hash_table_remove(names, table->name))
        g_test_fail_printf("%s is not in the sources, or is listed twice.", table->name);
  g_autofree const char **left = (const char **)g_hash_table_get_keys_as_array(names, NULL);
  if (left[0])
    g_test_fail_printf("%s has no checks.", left[0]);
}

static void add_tests(const Table *table) {
  g_autofree char *all = name_of(table, "every-member-has-a-check");
  g_autofree char *all_path = g_strconcat("/kernels/", all, NULL);
  g_test_add_data_func(all_path, table, test_every_member_has_a_check);
  for (const Check *check = table->checks; check->name; check++)
    for (FbIsa isa = FB_ISA_BASELINE; isa < FB_N_ISAS; isa++) {
      g_autofree char *name = name_of(table, check->name);
      g_autofree char *path = g_strdup_printf("/kernels/%s/%s", name, fb_isa_name(isa));
      g_test_add_data_func_full(path, g_memdup2(&(Case){table, check, isa}, sizeof(Case)),
                                test_kernel, g_free);
    }
}

// ---- Times

static void print_times(const Table *table, const char *part) {
  for (const Check *check = table->checks; check->name; check++) {
    g_autofree char *name = name_of(table, check->name);
    if (!strstr(name, part))
      continue;
    const double plain = harness_time(table, check, true);
    g_print("%-28s %10.2f", name, plain);
    for (FbIsa isa = FB_ISA_BASELINE; isa < FB_N_ISAS; isa++) {
      if (!fb_isa_force(isa)) {
        g_print(" %10s %9s", "-", "-");
        continue;
      }
      const double time = harness_time(table, check, false);
      g_print(" %10.2f %8.1fx", time, plain / time);
    }
    g_print("\n");
  }
}

static void bench(const char *part) {
  g_print("%-28s %10s", "nanoseconds a pixel", "plain C");
  for (FbIsa isa = FB_ISA_BASELINE; isa < FB_N_ISAS; isa++)
    g_print(" %10s %9s", fb_isa_name(isa), "speed-up");
  g_print("\n");
  for (size_t i = 0; i < G_N_ELEMENTS(modules); i++)
    for (const Table *table = modules[i]; table->name; table++)
      print_times(table, part);
}

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "--bench") == 0) {
    fb_init();
    bench(argc > 2 ? argv[2] : "");
    return 0;
  }
  test_init(&argc, &argv);
  g_test_set_nonfatal_assertions();
  g_test_add_func("/kernels/every-table-is-listed", test_every_table_is_listed);
  for (size_t i = 0; i < G_N_ELEMENTS(modules); i++)
    for (const Table *table = modules[i]; table->name; table++)
      add_tests(table);
  return g_test_run();
}
