// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/batch/report.h"

#include "plug-in/batch/paths.h"

#include <errno.h>
#include <glib/gstdio.h>

static char *one_field(const char *text) {
  return g_strdelimit(g_utf8_make_valid(text, -1), "\t\r\n", ' ');
}

// For a person. g_printerr() would turn names into question marks where no locale is set, as under
// cron.
static void tell_person(const char *text) {
  const char *tag = g_getenv(FB_BATCH_TAG_VARIABLE);
  g_autofree char *line = one_field(text);
  (void)fprintf(stderr, "%s%s%s\n", tag ? tag : "", tag ? " " : "", line);
}

static void tell_command(const char *state) {
  const char *tag = g_getenv(FB_BATCH_TAG_VARIABLE);
  if (tag)
    (void)fprintf(stderr, "%s:%s\n", tag, state);
}

// Scripts read these words, so they are not translated.
static void record(const FbReport *report, const char *word, const char *input,
                   const char *detail) {
  if (!report->file)
    return;
  g_autofree char *second = input ? one_field(input) : NULL;
  g_autofree char *third = detail ? one_field(detail) : NULL;
  g_autofree char *line = g_strjoin("\t", word, second, third, NULL);
  (void)fprintf(report->file, "%s\n", line);
  (void)fflush(report->file);
}

bool fb_report_open(FbReport *report, const char *path, GError **error) {
  tell_command("started");
  if (!path)
    return true;
  g_autofree char *expanded = fb_path_expand(path);
  report->file = g_fopen(expanded, "ab");
  if (!report->file)
    return fb_fail(error, FB_ERROR_INPUT, _("Cannot write the “report” %s: %s."), path,
                   g_strerror(errno));
  record(report, "started", NULL, NULL); // an earlier run's "ok" must not stand last
  return true;
}

static const char *remark_on(FbOutcome outcome, const char *detail) {
  switch (outcome) {
  case FB_WRITTEN: return _("Done.");
  case FB_SKIPPED: return _("Skipped, because its result exists and “overwrite” is false.");
  default: return detail;
  }
}

void fb_report_file(FbReport *report, FbOutcome outcome, const char *input, const char *detail) {
  static const char *const words[] = {"written", "skipped", "error"};
  g_autofree char *whole = g_strdup_printf("%s: %s", input, remark_on(outcome, detail));
  g_autofree char *line = one_field(whole);
  report->counts[outcome]++;
  g_autofree char *counted = g_strdup_printf("[%u/%u] %s", ++report->seen, report->total, line);
  tell_person(counted);
  record(report, words[outcome], input, detail);
  if (outcome == FB_FAILED && !report->first_failure)
    report->first_failure = g_steal_pointer(&line);
}

bool fb_report_sum_up(const FbReport *report, GError **error) {
  const unsigned *counts = report->counts;
  g_autofree char *sum = g_strdup_printf(_("Written: %u. Skipped: %u. Failed: %u."),
                                         counts[FB_WRITTEN], counts[FB_SKIPPED], counts[FB_FAILED]);
  tell_person(sum);
  return !report->first_failure || fb_fail(error, FB_ERROR_INPUT, _("%s The first failure is %s"),
                                           sum, report->first_failure);
}

void fb_report_close(FbReport *report, const GError *failure) {
  if (failure && !report->first_failure) {
    record(report, "error", "", failure->message);
    if (g_getenv(FB_BATCH_TAG_VARIABLE)) // to anyone else, GIMP shows it
      tell_person(failure->message);
  }
  tell_command(failure ? "failed" : "ok");
  record(report, failure ? "failed" : "ok", NULL, NULL);
  if (report->file)
    (void)fclose(report->file);
  g_free(report->first_failure);
}
