// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/batch/convert.h"

#include "core/depth/files/readers.h"
#include "plug-in/apply/apply.h"
#include "plug-in/batch/host-batch.h"
#include "plug-in/batch/publish.h"

#include <glib/gstdio.h>
#include <string.h>

// GIMP opens a PNG, JPEG or TIFF that breaks off as if all were well, and makes up the rest. All
// else that these readers dislike, CMYK included, is for GIMP to judge.
static bool check_complete(const char *path, GError **error) {
  static void (*const readers[FB_FILE_EXR + 1])(FbDepthFile * file) = {
      [FB_FILE_PNG] = fb_depth_read_png,
      [FB_FILE_JPEG] = fb_depth_read_jpeg,
      [FB_FILE_TIFF] = fb_depth_read_tiff,
  };
  const FbFileType type = fb_file_type_of(path);
  FbDepthFile file = {path, readers[type] ? fopen(path, "rb") : NULL};
  if (!file.stream)
    return true;
  readers[type](&file);
  (void)fclose(file.stream);
  g_autoptr(FbPicture) begun = file.picture;
  g_autoptr(GError) cause = file.error;
  if (!begun || !cause || strstr(cause->message, "Unsupported color conversion") ||
      strstr(cause->message, _("unexpected layout")))
    return true;
  g_propagate_error(error, g_steal_pointer(&cause));
  return false;
}

static bool check_file(const char *path, GError **error) {
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return fb_fail(error, FB_ERROR_INPUT, _("It is not a file."));
  if (!g_utf8_validate(path, -1, NULL))
    return fb_fail(error, FB_ERROR_INPUT, _("Its name is not UTF-8 text, which GIMP needs."));
  return check_complete(path, error);
}

// GIMP writes elsewhere, so that a run which is killed leaves nothing among the results.
static bool save(const FbCall *call, const char *path, const FbBatchOptions *options,
                 GError **error) {
  g_autofree char *folder = g_dir_make_tmp("frostbloom-XXXXXX", error);
  if (!folder)
    return false;
  g_autofree char *name = g_path_get_basename(path);
  g_autofree char *draft = g_build_filename(folder, name, NULL);
  const bool saved = fb_host_file_save(call->image, call->drawable, draft, fb_file_type_of(path),
                                       (int)options->quality, error) &&
                     check_complete(draft, error) &&
                     fb_publish(draft, path, options->overwrite, error);
  if (!saved)
    g_prefix_error(error, "%s ", _("The result cannot be written."));
  g_unlink(draft);
  g_rmdir(folder);
  return saved;
}

static bool filter_and_save(FbImageId image, const FbTask *task, const FbBatchOptions *options,
                            GError **error) {
  if (fb_host_layer_count(image) > 1 && !fb_path_is_layered(task->input))
    return fb_fail(error, FB_ERROR_INPUT,
                   _("It has several pages or frames. Export each as a file of its own."));
  FbCall call = {image, fb_host_image_merge(image), FB_NO_ID, options->settings};
  return (!task->depth || fb_settings_set(&call.settings, "depth-file", task->depth, error)) &&
         fb_call_apply(&call, error) != FB_NO_ID && save(&call, task->output, options, error);
}

bool fb_convert(const FbTask *task, const FbBatchOptions *options, GError **error) {
  if (!check_file(task->input, error))
    return false;
  const FbImageId image = fb_host_file_load(task->input, error);
  if (image == FB_NO_ID) {
    g_prefix_error(error, "%s ", _("GIMP cannot open it as a picture:"));
    return false;
  }
  const bool done = filter_and_save(image, task, options, error);
  fb_host_image_delete(image);
  return done;
}
