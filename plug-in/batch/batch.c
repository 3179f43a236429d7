// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/batch/batch.h"

#include "plug-in/apply/host.h"
#include "plug-in/batch/convert.h"
#include "plug-in/batch/report.h"

const FbBatchArgumentInfo fb_batch_arguments[] = {
    {"filter", "frosted-glass or color-spread"},
    {"input", "A folder, or a pattern such as photos/*.jpg"},
    {"output", "The folder for the results, which is made if need be"},
    {"settings", "key=value words; the help lists them"},
};

const char fb_batch_blurb[] = N_("Runs Frosted Glass or Color Spread over many files.");

const char fb_batch_help[] =
    N_("The settings are the filter's own, and these: depth-pattern (each picture's depth file, "
       "such as {name}_depth.png), format (same, png, jpeg, tiff, webp or exr), quality (1 to "
       "100), overwrite (true or false), part (such as 2/8, to share a job) and report (a file "
       "whose last line will be ok or failed). A bad file is reported, the run goes on, and the "
       "call fails at the end.");

static void show_progress(const FbTask *task, unsigned index, unsigned count) {
  g_autofree char *name = g_filename_display_basename(task->input);
  g_autofree char *text = g_strdup_printf(_("%u of %u: %s"), index + 1, count, name);
  fb_host_progress_begin(text);
  fb_host_progress((double)index / count);
}

static FbOutcome run_task(const FbTask *task, const FbBatchOptions *options, GError **error) {
  if (task->fault) {
    *error = g_error_copy(task->fault);
    return FB_FAILED;
  }
  if (!options->overwrite && g_file_test(task->output, G_FILE_TEST_IS_REGULAR))
    return FB_SKIPPED;
  return fb_convert(task, options, error) ? FB_WRITTEN : FB_FAILED;
}

static bool run_tasks(const GPtrArray *tasks, const FbBatchOptions *options, FbReport *report,
                      GError **error) {
  report->total = tasks->len;
  for (unsigned i = 0; i < tasks->len; i++) {
    const FbTask *task = tasks->pdata[i];
    g_autoptr(GError) cause = NULL;
    show_progress(task, i, tasks->len);
    const FbOutcome outcome = run_task(task, options, &cause);
    fb_report_file(report, outcome, task->input, cause ? cause->message : task->output);
  }
  return fb_report_sum_up(report, error);
}

static bool run(const char *const given[], FbReport *report, GError **error) {
  FbBatchOptions options;
  const bool understood =
      fb_batch_options_parse(&options, given[FB_BATCH_FILTER], given[FB_BATCH_SETTINGS], error);
  // A script hears of a mistake in the settings through the report too.
  if (!fb_report_open(report, options.report, understood ? error : NULL) || !understood)
    return false;
  g_autoptr(GPtrArray) tasks =
      fb_plan_tasks(given[FB_BATCH_INPUT], given[FB_BATCH_OUTPUT], &options, error);
  return tasks && run_tasks(tasks, &options, report, error);
}

bool fb_batch_run(const char *const arguments[FB_N_BATCH_ARGUMENTS], GError **error) {
  const char *given[FB_N_BATCH_ARGUMENTS];
  for (int i = 0; i < FB_N_BATCH_ARGUMENTS; i++)
    given[i] = arguments[i] ? arguments[i] : "";
  FbReport report = {0};
  GError *cause = NULL;
  const bool done = run(given, &report, &cause);
  fb_report_close(&report, cause);
  if (!done)
    g_propagate_error(error, cause);
  return done;
}
