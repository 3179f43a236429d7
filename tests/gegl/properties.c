// SPDX-License-Identifier: GPL-3.0-or-later
// An XCF file stores each property by name, and a choice by its number; GIMP's presets store the
// choice's nick. So stored-properties.txt may gain lines, and a line may gain choices at its end or
// a wider range, but nothing else in it may ever change.
#include "tests/gegl/graph.h"

#include <gegl-plugin.h>

static const char *const operations[] = {"frostbloom:frosted-glass", "frostbloom:color-spread"};

static void describe_values(GString *text, GParamSpec *spec) {
  if (G_IS_PARAM_SPEC_DOUBLE(spec)) {
    const GParamSpecDouble *number = G_PARAM_SPEC_DOUBLE(spec);
    g_string_append_printf(text, "double %g, from %g to %g", number->default_value, number->minimum,
                           number->maximum);
  } else if (G_IS_PARAM_SPEC_INT(spec)) {
    const GParamSpecInt *number = G_PARAM_SPEC_INT(spec);
    g_string_append_printf(text, "int %d, from %d to %d", number->default_value, number->minimum,
                           number->maximum);
  } else if (G_IS_PARAM_SPEC_ENUM(spec)) {
    const GParamSpecEnum *choice = G_PARAM_SPEC_ENUM(spec);
    g_string_append_printf(text, "enum %d, of", choice->default_value);
    for (const GEnumValue *value = choice->enum_class->values; value->value_nick; value++)
      g_string_append_printf(text, " %d=%s", value->value, value->value_nick);
  } else if (G_IS_PARAM_SPEC_BOOLEAN(spec)) {
    g_string_append_printf(text, "boolean %d", G_PARAM_SPEC_BOOLEAN(spec)->default_value);
  } else if (G_IS_PARAM_SPEC_STRING(spec)) {
    g_string_append_printf(text, "string '%s'", G_PARAM_SPEC_STRING(spec)->default_value);
  } else {
    g_assert_true(spec->value_type == GEGL_TYPE_COLOR); // XCF has no place for other types
    g_string_append(text, "color");
  }
}

static void add_lines(GHashTable *lines, const char *operation) {
  unsigned count = 0;
  g_autofree GParamSpec **specs = gegl_operation_list_properties(operation, &count);
  for (unsigned i = 0; i < count; i++) {
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s %s: ", operation, specs[i]->name);
    describe_values(line, specs[i]);
    g_hash_table_add(lines, g_string_free(line, FALSE));
  }
}

static void test_stored_properties(void) {
  g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
    add_lines(lines, operations[i]);
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(FB_STORED_PROPERTIES, &text, NULL, NULL));
  g_auto(GStrv) stored = g_strsplit(g_strchomp(text), "\n", -1);
  for (char **line = stored; *line; line++)
    if (!g_hash_table_remove(lines, *line))
      g_test_fail_printf("Saved files rely on: %s", *line);
  g_autofree const char **unlisted = (const char **)g_hash_table_get_keys_as_array(lines, NULL);
  for (const char **line = unlisted; *line; line++) {
    g_test_message("Not yet listed: %s", *line);
    g_test_fail();
  }
}

// GIMP keeps a filter editable only without one.
static void test_no_aux_pad(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(operations); i++) {
    g_autoptr(GeglNode) node = gegl_node_new_child(NULL, "operation", operations[i], NULL);
    g_assert_true(gegl_node_has_pad(node, "input"));
    g_assert_false(gegl_node_has_pad(node, "aux"));
    g_assert_nonnull(gegl_operation_get_key(operations[i], "gimp:menu-path"));
  }
}

static void test_idle_controls_are_hidden(void) {
  g_assert_cmpstr(gegl_operation_get_property_key(operations[0], "start-x", "visible"), ==,
                  "vary {gradient}");
  g_assert_cmpstr(gegl_operation_get_property_key(operations[0], "depth-chooser", "visible"), ==,
                  "vary {map, depth}");
  g_assert_null(gegl_operation_get_property_key(operations[0], "tint", "visible"));
  g_assert_null(gegl_operation_get_property_key(operations[1], "depth-chooser", "visible"));
}

static void test_chooser_is_the_depth_file(void) {
  g_autoptr(GeglNode) node = gegl_node_new_child(NULL, "operation", operations[1], NULL);
  g_autofree char *chosen = NULL;
  g_autofree char *shown = NULL;
  gegl_node_set(node, "depth-chooser", "a.png", NULL);
  gegl_node_get(node, "depth-file", &chosen, NULL);
  g_assert_cmpstr(chosen, ==, "a.png");
  gegl_node_set(node, "depth-file", "b.png", "depth-chooser", "", NULL);
  gegl_node_get(node, "depth-chooser", &shown, NULL);
  g_assert_cmpstr(shown, ==, "b.png");
}

void add_property_tests(void) {
  g_test_add_func("/properties/chooser", test_chooser_is_the_depth_file);
  g_test_add_func("/properties/stored", test_stored_properties);
  g_test_add_func("/properties/no-aux-pad", test_no_aux_pad);
  g_test_add_func("/properties/idle-controls-are-hidden", test_idle_controls_are_hidden);
}
