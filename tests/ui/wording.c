// SPDX-License-Identifier: GPL-3.0-or-later
// Usage: test-ui-wording, with a template of all messages on its input. It is run once in each
// language. No message that a dialog can show may keep any of a script's words.
#include "ui/wording.h"
#include "tests/ui/rig.h"

// These speak only to scripts and to the command line.
static const char unseen_files[] =
    "^(plug-in/(batch|depth|gegl|gimp[23]|properties)/|core/keys/words|ui/wording)";
static const char unseen_messages[] = "“settings”|“drawable”|^preset: |^strokes with |“depth”";

// Quoted as a key is, with a value, or bare where no sentence could have that word.
static bool has_script_words(const char *text) {
  if (g_regex_match_simple("“[a-z][a-z-]*[”=]|[a-z]=[a-z0-9]", text, 0, 0))
    return true;
  for (const FbFilter *const *filter = fb_filters; *filter; filter++)
    FB_FOR_EACH_KEY (key, *filter) {
      g_autofree char *bare = g_strdup_printf("(?<![a-z-])%s(?![a-z-])", key->name);
      if (strchr(key->name, '-') && g_regex_match_simple(bare, text, 0, 0))
        return true;
    }
  return false;
}

static void check_message(const FbDocument *document, const char *id) {
  g_autoptr(GString) message = g_string_new(_(id));
  g_string_replace(message, "%s", "Name", 0);
  for (const FbFilter *const *filter = fb_filters; *filter; filter++) {
    g_autofree char *text = fb_reword(document, *filter, message->str);
    if (has_script_words(text)) {
      g_test_message("In a script's words: %s", text);
      g_test_fail();
    }
  }
}

static void test_every_message(void) {
  g_autoptr(Rig) rig = rig_new();
  char line[4096];
  bool seen = false;
  int count = 0;
  while (fgets(line, sizeof line, stdin)) {
    g_strchomp(line);
    if (g_str_has_prefix(line, "#: ")) {
      g_auto(GStrv) files = g_strsplit(line + strlen("#: "), " ", -1);
      for (char **file = files; *file; file++)
        seen |= !g_regex_match_simple(unseen_files, *file, 0, 0);
    } else if (g_str_has_prefix(line, "msgid \"")) {
      line[strlen(line) - 1] = '\0';
      g_autofree char *id = g_strcompress(line + strlen("msgid \""));
      if (seen && *id && !g_regex_match_simple(unseen_messages, id, 0, 0)) {
        check_message(&rig->document, id);
        count++;
      }
      seen = false;
    }
  }
  g_assert_cmpint(count, >, 400);
}

static void assert_names_control(const char *text, const FbFilter *filter, const char *key) {
  g_autofree char *label = g_strdup_printf("“%s”", _(fb_filter_find_key(filter, key)->label));
  g_assert_nonnull(strstr(text, label));
}

// Here the key's name is an argument of the message.
static void test_every_refusal(void) {
  g_autoptr(Rig) rig = rig_new();
  for (const FbFilter *const *filter = fb_filters; *filter; filter++)
    FB_FOR_EACH_KEY (key, *filter) {
      FbSettings settings = fb_settings_defaults(*filter);
      g_autoptr(GError) error = NULL;
      if (fb_settings_set(&settings, key->name, "?", &error))
        continue;
      g_autofree char *text = fb_reword(&rig->document, *filter, error->message);
      assert_names_control(text, *filter, key->name);
    }
}

static void test_in_the_dialog(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "far", rig_photo(40, 30));
  rig_open(rig, &fb_frosted_glass, "vary=map");
  g_assert_cmpstr(fb_model_problem(rig->model), ==,
                  _("Blurring by a map needs a map. Choose a layer or a file in the Map list."));
  fb_model_notify(rig->model, "“far” is locked: set “output” to “layer”.");
  assert_names_control(rig->model->notice, &fb_frosted_glass, "output");
  g_assert_nonnull(strstr(rig->model->notice, _("New layer")));
  g_assert_true(g_str_has_prefix(rig->model->notice, "“far”"));
}

int main(int argc, char **argv) {
  rig_speak_as_told();
  rig_init_tests(&argc, &argv);
  g_test_add_func("/wording/every-refusal", test_every_refusal);
  g_test_add_func("/wording/in-the-dialog", test_in_the_dialog);
  g_test_add_func("/wording/every-message", test_every_message);
  return rig_run_tests();
}
