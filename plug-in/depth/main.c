// SPDX-License-Identifier: GPL-3.0-or-later
// frostbloom-depth: sets up the depth model, and runs it for the plug-in and the GEGL operations.
// This file reads the command line.
#include "plug-in/depth/depth.h"

#include <locale.h>
#include <stdio.h>

enum { STATUS_FAILED = 1, STATUS_MISUSE = 2 };

static struct {
  gboolean setup, status, serve, version, progress;
  char *only, *mirror, *pypi_mirror, *model;
  char **from;
} given;

static const GOptionEntry entries[] = {
    {"setup", 0, 0, G_OPTION_ARG_NONE, &given.setup,
     N_("Downloads the model and the runtime, if they are missing or damaged.")},
    {"only", 0, 0, G_OPTION_ARG_STRING, &given.only, N_("Sets up only this part."),
     "model|runtime"},
    {"mirror", 0, 0, G_OPTION_ARG_STRING, &given.mirror,
     N_("A mirror of Hugging Face, for the model."), "URL"},
    {"pypi-mirror", 0, 0, G_OPTION_ARG_STRING, &given.pypi_mirror,
     N_("A mirror of PyPI, for the runtime."), "URL"},
    {"from", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.from,
     N_("A copy of the model or of the runtime's wheel, in place of its download."), "FILE"},
    {"progress", 0, 0, G_OPTION_ARG_NONE, &given.progress,
     N_("Prints the download's progress as lines for a program to read.")},
    {"status", 0, 0, G_OPTION_ARG_NONE, &given.status,
     N_("Shows the model and the runtime that are used.")},
    {"serve", 0, 0, G_OPTION_ARG_NONE, &given.serve,
     N_("Answers the plug-in's requests on the standard input.")},
    {"model", 0, 0, G_OPTION_ARG_FILENAME, &given.model,
     N_("The model to serve, in place of the installed one."), "FILE"},
    {"version", 0, 0, G_OPTION_ARG_NONE, &given.version, N_("Shows the version.")},
    {0},
};

static int complain(const char *message, int status) {
  (void)fprintf(stderr, "%s\n", message);
  return status;
}

static bool show_status(GError **error) {
  static const char *const names[FB_N_PARTS] = {"runtime", "model"};
  for (FbModelPart part = 0; part < FB_N_PARTS; part++) {
    g_autofree char *path = fb_model_find_part(part);
    if (path)
      printf("%s: %s\n", names[part], path);
  }
  (void)fflush(stdout);
  g_autofree char *model = fb_model_locate(NULL, error);
  return model != NULL;
}

int main(int argc, char **argv) {
  (void)setlocale(LC_ALL, "");
  fb_translations_init();
  g_setenv("GIO_USE_VFS", "local", TRUE);
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_set_summary(
      context, _("Sets up and runs the model with which Frostbloom estimates a photo's depth.\n"
                 "Only --setup uses the network."));
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  g_autoptr(GError) error = NULL;
  if (!g_option_context_parse(context, &argc, &argv, &error))
    return complain(error->message, STATUS_MISUSE);
  if (argc > 1 || given.setup + given.status + given.serve + given.version != 1)
    return complain(_("Give one of --setup, --status, --serve and --version. See --help."),
                    STATUS_MISUSE);

  const FbSetupOptions options = {
      .wanted = {[FB_PART_RUNTIME] = !given.only || g_str_equal(given.only, "runtime"),
                 [FB_PART_MODEL] = !given.only || g_str_equal(given.only, "model")},
      .mirrors = {[FB_PART_RUNTIME] =
                      given.pypi_mirror ? given.pypi_mirror : g_getenv("FROSTBLOOM_PYPI_MIRROR"),
                  [FB_PART_MODEL] = given.mirror ? given.mirror : g_getenv("HF_ENDPOINT")},
      .local_files = given.from,
      .prints_progress = given.progress,
  };
  if (!options.wanted[FB_PART_RUNTIME] && !options.wanted[FB_PART_MODEL])
    return complain(_("--only takes model or runtime."), STATUS_MISUSE);

  if (given.version)
    puts("frostbloom-depth " FB_VERSION);
  else if (given.serve)
    fb_depth_serve(given.model, &error);
  else if (given.status)
    show_status(&error);
  else if (fb_depth_setup(&options, &error) && !given.progress)
    show_status(NULL);
  return error ? complain(error->message, STATUS_FAILED) : 0;
}
