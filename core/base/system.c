// SPDX-License-Identifier: GPL-3.0-or-later
// What GLib does not tell about the computer, and about where Frostbloom is installed on it.
#define _GNU_SOURCE // for dladdr()
#include "core/base/base.h"

#include "build-config.h"

#include <errno.h>
#ifdef G_OS_WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <unistd.h>
#endif

uint64_t fb_physical_memory(void) {
#ifdef G_OS_WIN32
  MEMORYSTATUSEX status = {sizeof status};
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
#else
  return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
#endif
}

char *fb_path_follow_links(const char *path) {
  enum { MOST_LINKS = 40 }; // as in Linux; more is taken for a loop
  char *end = g_strdup(path);
  for (int links = 0; links < MOST_LINKS && g_file_test(end, G_FILE_TEST_IS_SYMLINK); links++) {
    g_autofree char *target = g_file_read_link(end, NULL), *folder = g_path_get_dirname(end);
    if (!target)
      break;
    g_free(end);
    end = g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
  }
  return end;
}

// On Windows a broken pipe takes no bytes and gives no error. g_output_stream_write_all() answers
// that with a critical warning, and leaves its error unset.
bool fb_write_to_process(GSubprocess *process, const void *bytes, size_t count, GError **error) {
  GOutputStream *input = g_subprocess_get_stdin_pipe(process);
  for (size_t sent = 0; sent < count;) {
    const gssize taken =
        g_output_stream_write(input, (const char *)bytes + sent, count - sent, NULL, error);
    if (taken == 0)
      g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE, g_strerror(EPIPE));
    if (taken <= 0)
      return false;
    sent += (size_t)taken;
  }
  return true;
}

// The program or module that holds this code.
static char *own_file(void) {
  static const char marker = 0;
#ifdef G_OS_WIN32
  HMODULE own = NULL;
  wchar_t wide[4096] = L"";
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, &marker, &own);
  GetModuleFileNameW(own, wide, G_N_ELEMENTS(wide));
  char *file = g_utf16_to_utf8(wide, -1, NULL, NULL, NULL);
  return file ? file : g_strdup("");
#else
  Dl_info own = {.dli_fname = ""};
  dladdr(&marker, &own);
  // Of a program, the loader knows only the name that started it.
  g_autofree char *program = g_find_program_in_path(own.dli_fname);
  return fb_path_follow_links(program ? program : own.dli_fname);
#endif
}

// An install in one folder is wherever the user has put it. That is around the file that holds this
// code, unless it is the copy of the GEGL module, which has a note beside it.
char *fb_installed_file(const char *name) {
  if (!FB_ONE_FOLDER)
    return g_build_filename(FB_PLUG_IN_FOLDER, name, NULL);
  g_autofree char *file = own_file(), *around = g_path_get_dirname(file);
  g_autofree char *note = g_build_filename(around, FB_FOLDER_NOTE, NULL), *noted = NULL;
  return g_build_filename(g_file_get_contents(note, &noted, NULL, NULL) ? noted : around, name,
                          NULL);
}

void fb_translations_init(void) {
  g_autofree char *folder = fb_installed_file("locale");
  bindtextdomain(GETTEXT_PACKAGE, folder);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
}
