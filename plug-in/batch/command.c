// SPDX-License-Identifier: GPL-3.0-or-later
// frostbloom-batch: starts GIMP without a window for one folder run, shows how it goes, and exits
// with a status that GIMP 2.10 itself does not give.
#include "core/render.h"
#include "plug-in/batch/options.h"
#include "plug-in/batch/report.h"

#include <locale.h>
#ifdef G_OS_UNIX
#include <glib-unix.h>
#endif

enum { STATUS_FAILED = 1, STATUS_MISUSE = 2 };

// The arguments travel in the environment, so that none of the user's text is ever read as Scheme.
static const char *const variables[FB_N_BATCH_ARGUMENTS] = {
    "FROSTBLOOM_FILTER", "FROSTBLOOM_INPUT", "FROSTBLOOM_OUTPUT", "FROSTBLOOM_SETTINGS"};

// Without the `catch`, a failure would keep GIMP from going on to quit.
static const char call[] = "(catch #f (" FB_BATCH_PROCEDURE " RUN-NONINTERACTIVE"
                           " (getenv \"FROSTBLOOM_FILTER\") (getenv \"FROSTBLOOM_INPUT\")"
                           " (getenv \"FROSTBLOOM_OUTPUT\") (getenv \"FROSTBLOOM_SETTINGS\")))";

typedef struct {
  GSubprocess *gimp;
  char *tag;       // starts each line that the plug-in has for us
  GString *others; // all else that GIMP prints, which is shown only if the run breaks off
  bool started, ended, succeeded, closed, stopped;
} Session;

// Names keep their bytes where no locale is set, as under cron. g_printerr() would not let them.
static void say(const char *text) {
  (void)fprintf(stderr, "%s\n", text);
}

static void take_line(Session *session, const char *line) {
  const char *ours = strstr(line, session->tag);
  if (!ours) {
    g_string_append_printf(session->others, "%s\n", line);
    return;
  }
  ours += strlen(session->tag);
  if (*ours == ' ') {
    say(ours + 1);
    return;
  }
  session->started = true;
  session->succeeded = g_str_equal(ours, ":ok");
  session->ended = session->succeeded || g_str_equal(ours, ":failed");
}

// NOLINTNEXTLINE(misc-no-recursion): the main loop calls it, for each line
static void on_line(GObject *stream, GAsyncResult *result, void *data) {
  Session *session = data;
  GDataInputStream *lines = G_DATA_INPUT_STREAM(stream);
  g_autofree char *line = g_data_input_stream_read_line_finish(lines, result, NULL, NULL);
  session->closed = !line;
  if (line) {
    take_line(session, line);
    g_data_input_stream_read_line_async(lines, G_PRIORITY_DEFAULT, NULL, on_line, session);
  }
}

// The plug-in ends when it next reports to GIMP, and so leaves no draft behind. Windows needs none
// of this: it sends Ctrl+C to GIMP too.
#ifdef G_OS_UNIX
static gboolean on_signal(void *data) {
  Session *session = data;
  session->stopped = true;
  g_subprocess_force_exit(session->gimp);
  return G_SOURCE_CONTINUE;
}
#endif

static int run_gimp(const char *const arguments[FB_N_BATCH_ARGUMENTS]) {
  g_autofree char *tag = g_uuid_string_random();
  g_autoptr(GString) others = g_string_new(NULL);
  // On Windows GLib cannot merge the two streams. Our lines and GIMP's errors are on the second.
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  for (int i = 0; i < FB_N_BATCH_ARGUMENTS; i++)
    g_subprocess_launcher_setenv(launcher, variables[i], arguments[i], TRUE);
  g_subprocess_launcher_setenv(launcher, FB_BATCH_TAG_VARIABLE, tag, TRUE);
  g_autoptr(GError) error = NULL;
  g_autoptr(GSubprocess) gimp = g_subprocess_launcher_spawn(
      launcher, &error, "gimp-console", "--no-data", "--no-fonts",
      "--batch-interpreter=plug-in-script-fu-eval", "-b", call, "-b", "(gimp-quit 0)", NULL);
  if (!gimp) {
    say(error->message);
    return STATUS_FAILED;
  }
  Session session = {gimp, tag, others};
  g_autoptr(GDataInputStream) lines = g_data_input_stream_new(g_subprocess_get_stderr_pipe(gimp));
  g_data_input_stream_set_newline_type(lines, G_DATA_STREAM_NEWLINE_TYPE_ANY);
  g_data_input_stream_read_line_async(lines, G_PRIORITY_DEFAULT, NULL, on_line, &session);
#ifdef G_OS_UNIX
  g_unix_signal_add(SIGINT, on_signal, &session);
  g_unix_signal_add(SIGTERM, on_signal, &session);
#endif
  while (!session.closed)
    g_main_context_iteration(NULL, TRUE);
  g_subprocess_wait(gimp, NULL, NULL);
  if (session.ended)
    return session.succeeded ? 0 : STATUS_FAILED;
  if (!session.stopped)
    (void)fputs(others->str, stderr);
  say(session.started || session.stopped
          ? _("The run was cut short. Each result that it wrote is whole.")
          : _("GIMP did not start the run. Is Frostbloom installed for this GIMP?"));
  return STATUS_FAILED;
}

static int misuse(const char *message) {
  say(message);
  say(_("See frostbloom-batch --help."));
  return STATUS_MISUSE;
}

int main(int argc, char **argv) {
  (void)setlocale(LC_ALL, "");
  fb_translations_init();
  g_autofree char *jobs = NULL;
  g_auto(GStrv) given = NULL;
  gboolean keys = FALSE, version = FALSE;
  const GOptionEntry entries[] = {
      {"jobs", 'j', 0, G_OPTION_ARG_STRING, &jobs, N_("How many pictures to work on at once."),
       "N"},
      {"keys", 0, 0, G_OPTION_ARG_NONE, &keys, N_("Lists each filter's own keys.")},
      {"version", 0, 0, G_OPTION_ARG_NONE, &version, N_("Shows the version.")},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given},
      {0},
  };
  g_autoptr(GOptionContext) context = g_option_context_new("FILTER INPUT OUTPUT [SETTINGS]");
  g_autoptr(GString) summary = g_string_new(_(fb_batch_blurb));
  g_string_append_c(summary, '\n');
  for (int i = 0; i < FB_BATCH_SETTINGS; i++) {
    g_autofree char *name = g_ascii_strup(fb_batch_arguments[i].name, -1);
    g_string_append_printf(summary, "\n  %-8s%s", name, _(fb_batch_arguments[i].help));
  }
  g_autofree char *own_keys = fb_batch_help();
  g_autofree char *description = g_strdup_printf(
      "%s\n\n%s\n\n  frostbloom-batch frosted-glass 'photos/*.jpg' frosted 'radius=40'\n", own_keys,
      _("The exit status is 0 if no picture failed, 1 if one did, and 2 for a mistake in the "
        "command."));
  g_option_context_set_summary(context, summary->str);
  g_option_context_set_description(context, description);
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  g_autoptr(GError) error = NULL;
  if (!g_option_context_parse(context, &argc, &argv, &error))
    return misuse(error->message);
  if (version)
    puts("frostbloom-batch " FB_VERSION);
  for (const FbFilter *const *filter = fb_filters; keys && *filter; filter++) {
    g_autofree char *help = fb_filter_help(*filter);
    printf("%s: %s\n\n", (*filter)->name, help);
  }
  if (keys) {
    printf(FB_LENS_NAME ": ");
    printf(_("This is %s, with “preset=%s %s” in front of the settings.\n\n%s"),
           fb_lens_filter->name, FB_LENS_PRESET, FB_LENS_SCRIPTED, "");
  }
  if (version || keys)
    return 0;

  if (!given || g_strv_length(given) < FB_BATCH_SETTINGS)
    return misuse(_("Give a filter, the pictures, and a folder for the results."));
  // A pattern that the shell has expanded would put a picture in the place of the folder.
  if (g_file_test(given[FB_BATCH_OUTPUT], G_FILE_TEST_IS_REGULAR))
    return misuse(
        _("The folder for the results is a file. Put a pattern such as '*.jpg' in quotes."));
  g_autofree char *words = g_strjoinv(" ", given + FB_BATCH_SETTINGS);
  g_autofree char *quoted_jobs = jobs ? g_shell_quote(jobs) : NULL;
  g_autofree char *settings = g_strconcat(words, jobs ? " jobs=" : "", quoted_jobs, NULL);
  FbBatchOptions options;
  if (!fb_batch_options_parse(&options, given[FB_BATCH_FILTER], settings, &error)) {
    FbReport report = {0}; // its file must not go on saying that an earlier run went well
    fb_report_open(&report, options.report, NULL);
    fb_report_close(&report, error);
    return misuse(error->message);
  }
  return run_gimp((const char *[]){given[FB_BATCH_FILTER], given[FB_BATCH_INPUT],
                                   given[FB_BATCH_OUTPUT], settings});
}
