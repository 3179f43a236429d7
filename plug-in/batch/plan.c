// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/batch/plan.h"

#include "plug-in/batch/paths.h"
#include "plug-in/batch/publish.h"

static void task_free(void *data) {
  FbTask *task = data;
  g_free(task->input);
  g_free(task->output);
  g_free(task->depth);
  g_clear_error(&task->fault);
  g_free(task);
}

// The same text for every path to a file, through links too. NULL if there is no such file.
static char *identity_of(const char *path) {
  g_autoptr(GFile) file = path ? g_file_new_for_path(path) : NULL;
  g_autoptr(GFileInfo) info =
      file ? g_file_query_info(file, G_FILE_ATTRIBUTE_ID_FILE, 0, NULL, NULL) : NULL;
  return info ? g_file_info_get_attribute_as_string(info, G_FILE_ATTRIBUTE_ID_FILE) : NULL;
}

static void add_file(GHashTable *set, const char *path) {
  char *identity = identity_of(path);
  if (identity)
    g_hash_table_add(set, identity);
}

static bool has_file(GHashTable *set, const char *path) {
  g_autofree char *identity = identity_of(path);
  return identity && g_hash_table_contains(set, identity);
}

static bool same_file(const char *a, const char *b) {
  g_autofree char *first = identity_of(a);
  g_autofree char *second = identity_of(b);
  return first && g_strcmp0(first, second) == 0;
}

static void pair_depth(FbTask *task, const FbBatchOptions *options, GHashTable *maps) {
  g_autoptr(GPtrArray) files = fb_find_depth_files(task->input, options->depth_pattern);
  for (unsigned i = 0; i < files->len; i++)
    add_file(maps, files->pdata[i]);
  if (!fb_has_depth(&options->settings, true))
    return;
  if (files->len == 1)
    task->depth = g_strdup(files->pdata[0]);
  else
    fb_fail(&task->fault, FB_ERROR_INPUT,
            files->len == 0 ? _("It has no depth file: nothing matches “%s”.")
                            : _("More than one depth file matches “%s”."),
            options->depth_pattern);
}

// Depth maps often lie among the pictures, and are not pictures to filter.
static void pair_and_drop_maps(GPtrArray *tasks, const FbBatchOptions *options, GHashTable *maps) {
  add_file(maps, options->settings.depth.file);
  for (unsigned i = 0; options->depth_pattern && i < tasks->len; i++)
    pair_depth(tasks->pdata[i], options, maps);
  for (unsigned i = tasks->len; i-- > 0;)
    if (has_file(maps, ((FbTask *)tasks->pdata[i])->input))
      g_ptr_array_remove_index(tasks, i);
}

static const char *clash_of(const FbTask *task, const FbBatchOptions *options, GHashTable *sources,
                            GHashTable *outputs) {
  if (!g_hash_table_add(outputs, task->output))
    return _("Its result would have the same name as that of another picture.");
  if (!task->in_place)
    return has_file(sources, task->output)
               ? _("Its result would replace another picture or a depth file of this run.")
               : NULL;
  return options->overwrite ? NULL
                            : _("Its result would replace it. Choose another output folder, or "
                                "set “overwrite” to true.");
}

static void refuse_clashes(const GPtrArray *tasks, const FbBatchOptions *options,
                           GHashTable *sources) {
  g_autoptr(GHashTable) outputs = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned i = 0; i < tasks->len; i++)
    add_file(sources, ((FbTask *)tasks->pdata[i])->input);
  for (unsigned i = 0; i < tasks->len; i++) {
    FbTask *task = tasks->pdata[i];
    task->in_place = same_file(task->input, task->output);
    const char *clash = clash_of(task, options, sources, outputs);
    if (clash && !task->fault)
      fb_fail(&task->fault, FB_ERROR_INPUT, "%s", clash);
  }
}

static GPtrArray *list_tasks(const char *input, const char *folder, FbFileType type) {
  g_autoptr(GPtrArray) pictures = fb_find_pictures(input);
  GPtrArray *tasks = g_ptr_array_new_with_free_func(task_free);
  for (unsigned i = 0; i < pictures->len; i++) {
    const char *picture = pictures->pdata[i];
    g_autofree char *name = fb_path_with_type(fb_path_below_wildcard(picture, input), type);
    const FbTask task = {g_strdup(picture), g_build_filename(folder, name, NULL)};
    g_ptr_array_add(tasks, g_memdup2(&task, sizeof task));
  }
  return tasks;
}

static bool check_ends(const GPtrArray *tasks, const char *input, const char *output,
                       GError **error) {
  if (tasks->len == 0)
    return fb_fail(error, FB_ERROR_INPUT, _("No picture matches “%s”."), input);
  return *output || fb_fail(error, FB_ERROR_SETTING, _("Give a folder for the results."));
}

GPtrArray *fb_plan_tasks(const char *input, const char *output, const FbBatchOptions *options,
                         GError **error) {
  g_autofree char *folder = fb_path_expand(output);
  g_autoptr(GPtrArray) tasks = list_tasks(input, folder, options->type);
  g_autoptr(GHashTable) sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  pair_and_drop_maps(tasks, options, sources);
  if (!check_ends(tasks, input, output, error) || !fb_make_folder(folder, error))
    return NULL;
  refuse_clashes(tasks, options, sources);
  for (unsigned i = tasks->len; i-- > 0;)
    if (i % options->part.denominator != options->part.numerator - 1)
      g_ptr_array_remove_index(tasks, i);
  return g_steal_pointer(&tasks);
}
