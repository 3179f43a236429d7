// SPDX-License-Identifier: GPL-3.0-or-later
// Finds the model, the runtime and the helper, by looking at files only. For each, an environment
// variable comes first, then what was installed for Frostbloom, then what the system has.
#include "core/model/model.h"

#include "build-config.h"

#include <string.h>

static const char helper_program[] = "frostbloom-depth";

GQuark fb_model_error_quark(void) {
  return g_quark_from_static_string("frostbloom-model-error");
}

char *fb_model_installed_path(FbModelPart part) {
  return g_build_filename(g_get_user_data_dir(), "frostbloom", "depth",
                          fb_model_pinned(part).installed_name, NULL);
}

// The loader cannot be asked for it: Debian's soname changes with every release of the runtime.
static char *find_system_runtime(void) {
  const char *own = g_getenv("LD_LIBRARY_PATH");
  g_autofree char *search_path = g_strjoin(G_SEARCHPATH_SEPARATOR_S, own ? own : "",
                                           "/usr/local/lib", FB_SYSTEM_LIBRARY_FOLDER, NULL);
  g_auto(GStrv) folders = g_strsplit(search_path, G_SEARCHPATH_SEPARATOR_S, -1);
  for (char **folder = folders; *folder; folder++) {
    g_autoptr(GDir) listing = g_path_is_absolute(*folder) ? g_dir_open(*folder, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
      if (!g_str_has_prefix(name, "libonnxruntime.so") &&
          !g_str_equal(name, "libonnxruntime.dylib"))
        continue;
      g_autofree char *path = g_build_filename(*folder, name, NULL);
      if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&path);
    }
  }
  return NULL;
}

char *fb_model_find_part(FbModelPart part) {
  const char *named =
      g_getenv(part == FB_PART_MODEL ? "FROSTBLOOM_DEPTH_MODEL" : "FROSTBLOOM_ONNXRUNTIME");
  if (named && *named)
    return g_canonicalize_filename(named, NULL);
  g_autofree char *installed = fb_model_installed_path(part);
  if (g_file_test(installed, G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer(&installed);
  return part == FB_PART_RUNTIME ? find_system_runtime() : NULL;
}

char *fb_model_find_helper(GError **error) {
  const char *named = g_getenv("FROSTBLOOM_DEPTH_HELPER");
  const bool is_named = named && *named;
  g_autofree char *expected = is_named ? g_strdup(named)
                              : FB_ONE_FOLDER
                                  ? fb_installed_file(helper_program)
                                  : g_build_filename(FB_COMMANDS_FOLDER, helper_program, NULL);
  char *found = g_find_program_in_path(expected);
  if (!found && !is_named)
    found = g_find_program_in_path(helper_program);
  if (!found) {
    g_autofree char *shown = g_filename_display_name(expected);
    fb_fail(error, FB_ERROR_INPUT,
            _("The program that estimates depth, “%s”, is missing. Install Frostbloom again."),
            shown);
  }
  return found;
}

char *fb_model_setup_command(void) {
  g_autofree char *helper = fb_model_find_helper(NULL);
  g_autofree char *on_path = g_find_program_in_path(helper_program);
  if (!helper || g_strcmp0(helper, on_path) == 0)
    return g_strconcat(helper_program, " --setup", NULL);
  g_autofree char *shown = g_filename_display_name(helper);
#ifdef G_OS_WIN32
  return g_strdup_printf("\"%s\" --setup", shown);
#else
  const bool plain = !shown[strspn(shown, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "/._-")];
  g_autofree char *word = plain ? g_strdup(shown) : g_shell_quote(shown);
  return g_strconcat(word, " --setup", NULL);
#endif
}

char *fb_model_locate(const char *model_path, GError **error) {
  if (!FB_WITH_MODEL) {
    fb_fail(error, FB_ERROR_INPUT,
            _("This Frostbloom was built without depth from the photo. Use a depth map, or install "
              "libcurl and build Frostbloom again."));
    return NULL;
  }
  g_autofree char *model = model_path && *model_path ? g_canonicalize_filename(model_path, NULL)
                                                     : fb_model_find_part(FB_PART_MODEL);
  g_autofree char *runtime = fb_model_find_part(FB_PART_RUNTIME);
  // No download mends a wrong name.
  if (model && !g_file_test(model, G_FILE_TEST_IS_REGULAR)) {
    g_autofree char *shown = g_filename_display_name(model);
    fb_fail(error, FB_ERROR_INPUT,
            _("There is no depth model “%s”. Correct depth-model or FROSTBLOOM_DEPTH_MODEL, or "
              "leave them out to use the installed model."),
            shown);
    return NULL;
  }
  if (runtime && !g_file_test(runtime, G_FILE_TEST_IS_REGULAR)) {
    g_autofree char *shown = g_filename_display_name(runtime);
    fb_fail(error, FB_ERROR_INPUT,
            _("There is no library “%s”. Correct FROSTBLOOM_ONNXRUNTIME, or unset it."), shown);
    return NULL;
  }
  if (model && runtime)
    return g_steal_pointer(&model);

  g_autofree char *command = fb_model_setup_command();
  if (model)
    g_set_error(error, FB_MODEL_ERROR, FB_MODEL_ERROR_NOT_SET_UP,
                _("ONNX Runtime, which runs the depth model, is not installed. To download it, "
                  "run: %s --only=runtime"),
                command);
  else
    g_set_error(error, FB_MODEL_ERROR, FB_MODEL_ERROR_NOT_SET_UP,
                _("The depth model is not installed. To download it, run: %s"), command);
  return NULL;
}

bool fb_model_is_ready(const char *model_path) {
  g_autofree char *model = fb_model_locate(model_path, NULL);
  g_autofree char *helper = fb_model_find_helper(NULL);
  return model && helper;
}
