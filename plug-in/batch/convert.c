// SPDX-License-Identifier: GPL-3.0-or-later
// One picture's way through a run. A result differs from its picture only by the filter and by what
// `format` and `quality` ask for. Where that cannot be, the picture fails.
#include "plug-in/batch/convert.h"

#include "core/render.h"
#include "plug-in/batch/import.h"
#include "plug-in/batch/paths.h"
#include "plug-in/batch/publish.h"

#include <glib/gstdio.h>

static bool read_picture(FbPictureFile *file, FbMetadata **metadata, const char *path, FbRun *run,
                         GError **error) {
  g_autoptr(GError) cause = NULL;
  if (fb_file_read(file, path, FB_READ_PICTURE, &cause)) {
    *metadata = file->type <= FB_FILE_WEBP ? fb_metadata_read(file->path) : NULL;
    if (*metadata)
      fb_metadata_complete(*metadata, file);
    return true;
  }
  if (!g_error_matches(cause, FB_FILE_ERROR, FB_FILE_ERROR_FOREIGN)) {
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
  }
  fb_file_clear(file);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->gimp);
  return fb_import(file, metadata, path, error);
}

// A picture that keeps its name keeps the type of its content, whatever that name says.
static FbFileType result_type(const FbPictureFile *file, const FbTask *task, FbFileType asked) {
  const bool writable = file->type >= FB_FILE_PNG && file->type <= FB_FILE_EXR;
  const bool keeps_name = fb_path_type(task->input) != FB_FILE_OTHER;
  return asked == FB_FILE_OTHER && writable && keeps_name ? file->type : fb_path_type(task->output);
}

static bool check_nothing_is_lost(const FbPictureFile *file, const FbTask *task,
                                  const FbBatchOptions *options, GError **error) {
  if (file->frames > 1)
    return fb_fail(error, FB_ERROR_INPUT,
                   _("It has several pages or frames. Export each as a file of its own."));
  if (file->reduced && task->in_place)
    return fb_fail(
        error, FB_ERROR_INPUT,
        _("It has CMYK inks or layers, which its result would not. Choose another output "
          "folder."));
  const FbFileType type = result_type(file, task, options->type);
  const bool holds_it = type == FB_FILE_PNG ? file->picture->format->type <= FB_U16
                                            : type == FB_FILE_TIFF || type == FB_FILE_EXR;
  const bool has_more = file->extras || file->type == FB_FILE_EXR;
  if (options->type == FB_FILE_OTHER && type != file->type && (!holds_it || has_more))
    return fb_fail(error, FB_ERROR_INPUT,
                   _("The type of its result would not hold all of it. Set “format” to tiff or "
                     "exr, or to the type that you want."));
  return true;
}

static bool filter(FbPictureFile *file, const FbTask *task, FbSettings settings, GError **error) {
  g_autoptr(FbPicture) picture = fb_file_decode(file, error);
  if (!picture || (task->depth && !fb_settings_set(&settings, "depth-file", task->depth, error)))
    return false;
  g_autoptr(FbMemo) memo = fb_memo_new();
  const FbInputs inputs = {picture, .photo_file = task->input};
  const FbJob job = {&settings, &inputs, {picture->size, picture->size}, memo, .unattended = true};
  g_autoptr(FbStage) graph = fb_render_graph(&job, error);
  g_autoptr(FbPicture) result =
      graph ? fb_picture_new(picture->format, picture->size, picture->area, error) : NULL;
  if (!result || !fb_encode(graph, result, NULL, error))
    return false;
  fb_file_encode(file, picture, result);
  return true;
}

static bool same_extras(const GPtrArray *a, const GPtrArray *b) {
  bool same = (a ? a->len : 0) == (b ? b->len : 0);
  for (unsigned i = 0; same && a && i < a->len; i++)
    same = fb_picture_equal(a->pdata[i], b->pdata[i]);
  return same;
}

// WebP leaves out an alpha channel that is opaque all over.
static bool same_pixels(const FbPicture *written, const FbPicture *read, bool lossy) {
  const FbFormat *a = written->format, *b = read->format;
  if (!fb_rect_equal(written->area, read->area) || a->type != b->type || a->colors != b->colors)
    return false;
  if (a->alpha == b->alpha)
    return lossy || fb_picture_equal(written, read);
  const size_t count = (size_t)read->size.width * (size_t)read->size.height;
  bool same = a->type == FB_U8 && a->channels == 4;
  for (size_t i = 0; same && i < count; i++)
    same = written->pixels[4 * i + 3] == UINT8_MAX &&
           (lossy || memcmp(written->pixels + 4 * i, read->pixels + 3 * i, 3) == 0);
  return same;
}

// Reads the draft as another program would. An EXR's profile is made anew from its header each
// time.
static bool check_draft(const FbPictureFile *file, const char *draft, GError **error) {
  g_auto(FbPictureFile) read = {0};
  if (!fb_file_read(&read, draft, FB_READ_PICTURE, error))
    return false;
  const bool same_profile =
      file->linear || (file->profile && read.profile ? g_bytes_equal(file->profile, read.profile)
                                                     : file->profile == read.profile);
  return (same_pixels(file->picture, read.picture, file->lossy) &&
          same_extras(file->extras, read.extras) && same_profile && read.linear == file->linear &&
          read.premultiplied == file->premultiplied && read.orientation == 1) ||
         fb_fail(error, FB_ERROR_INPUT, _("It does not read back as it was written."));
}

// The draft lies elsewhere, so that a run which is killed leaves nothing among the results.
static bool write_result(const FbPictureFile *file, FbMetadata *metadata, const FbTask *task,
                         const FbRun *run, GError **error) {
  const double quality = run->options.quality;
  g_autofree char *folder = g_dir_make_tmp("frostbloom-XXXXXX", error);
  g_autofree char *name = g_path_get_basename(task->output);
  g_autofree char *draft = folder ? g_build_filename(folder, name, NULL) : NULL;
  const bool drafted =
      draft && fb_file_write(file, draft, isnan(quality) ? 0 : (int)lrint(quality), error) &&
      (!metadata || fb_metadata_write(metadata, run->metadata, file, draft, error)) &&
      check_draft(file, draft, error);
  if (!drafted)
    g_prefix_error(error, _("Its draft in %s failed: "), g_get_tmp_dir());
  const bool done =
      drafted && fb_publish(draft, task->input, task->output, run->options.overwrite, error);
  if (!done)
    g_prefix_error(error, "%s ", _("The result cannot be written."));
  if (draft) {
    g_unlink(draft);
    g_rmdir(folder);
  }
  return done;
}

bool fb_convert(const FbTask *task, FbRun *run, GError **error) {
  const FbBatchOptions *options = &run->options;
  g_auto(FbPictureFile) file = {0};
  g_autoptr(FbMetadata) metadata = NULL;
  if (!fb_check_replaceable(task->output, error) ||
      !read_picture(&file, &metadata, task->input, run, error) ||
      !check_nothing_is_lost(&file, task, options, error) || !fb_file_turn_upright(&file, error) ||
      !filter(&file, task, options->settings, error) ||
      !fb_file_convert(&file, result_type(&file, task, options->type), error))
    return false;
  if (file.type == FB_FILE_WEBP && !isnan(options->quality))
    file.lossy = options->quality < 100;
  return write_result(&file, metadata, task, run, error);
}
