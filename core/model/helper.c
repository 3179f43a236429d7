// SPDX-License-Identifier: GPL-3.0-or-later
// Keeps the helper process and talks to it. A process has one helper, since the model fills every
// core and hundreds of megabytes, and threads take turns at it. It is killed when the last hold is
// released, when its request is cancelled, or when another model is wanted. All input and output
// is blocking: killing the helper closes its pipes, which is what wakes a cancelled thread.
#include "core/model/model.h"

#ifdef G_OS_UNIX
#include <signal.h>
#endif

static struct {
  GMutex mutex;
  GCond turn_ended;
  int holds;
  bool turn_taken;      // its thread alone may then use the next two, without the mutex
  GSubprocess *process; // or NULL
  char *identity;       // of the model that it loads
} model_helper;

GSubprocess *fb_model_spawn(const char *const *arguments, GSubprocessFlags flags, GError **error) {
  g_autofree char *program = fb_model_find_helper(error);
  if (!program)
    return NULL;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add(builder, program);
  g_strv_builder_addv(builder, (const char **)arguments);
  g_auto(GStrv) command = g_strv_builder_end(builder);
  g_autoptr(GError) cause = NULL;
  GSubprocess *process = g_subprocess_newv((const char *const *)command, flags, &cause);
  if (!process)
    fb_fail(error, FB_ERROR_INPUT, _("The program that estimates depth does not start: %s"),
            cause->message);
  return process;
}

static void on_model_cancelled(GCancellable *cancellable, void *process) {
  g_subprocess_force_exit(process);
}

gulong fb_model_kill_on_cancel(GSubprocess *process, GCancellable *cancellable) {
  if (!cancellable)
    return 0;
  return g_cancellable_connect(cancellable, G_CALLBACK(on_model_cancelled), process, NULL);
}

static void stop_model_helper(void) {
  if (model_helper.process)
    g_subprocess_force_exit(model_helper.process);
  g_clear_object(&model_helper.process);
  g_clear_pointer(&model_helper.identity, g_free);
}

// Keeps the one that there is, if it is alive and has this model.
static bool start_model_helper(FbModelFile model, GError **error) {
  if (model_helper.process && g_subprocess_get_identifier(model_helper.process) &&
      g_str_equal(model_helper.identity, model.identity))
    return true;
  stop_model_helper();
  model_helper.identity = g_strdup(model.identity);
  model_helper.process =
      fb_model_spawn((const char *[]){"--serve", "--model", model.path, NULL},
                     G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, error);
  return model_helper.process != NULL;
}

void fb_model_hold(void) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&model_helper.mutex);
  model_helper.holds++;
}

void fb_model_release(void) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&model_helper.mutex);
  g_return_if_fail(model_helper.holds > 0);
  if (--model_helper.holds == 0)
    stop_model_helper();
}

void fb_model_preload(FbModelFile model) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&model_helper.mutex);
  if (!model_helper.turn_taken && !model_helper.process)
    start_model_helper(model, NULL); // inferring tries again, and reports
}

bool fb_model_take_turn(GCancellable *cancellable, GError **error) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&model_helper.mutex);
  while (!g_cancellable_set_error_if_cancelled(cancellable, error)) {
    if (!model_helper.turn_taken) {
      model_helper.turn_taken = true;
      return true;
    }
    g_cond_wait_until(&model_helper.turn_ended, &model_helper.mutex,
                      g_get_monotonic_time() + 20 * G_TIME_SPAN_MILLISECOND);
  }
  return false;
}

void fb_model_end_turn(void) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&model_helper.mutex);
  model_helper.turn_taken = false;
  g_cond_broadcast(&model_helper.turn_ended);
}

// Writing to a dead helper raises SIGPIPE, whose handling belongs to the host. So this runs on a
// thread of its own, which blocks the signal and takes it along when it ends. A failure shows as a
// missing reply.
static void *send_model_request(void *data) {
#ifdef G_OS_UNIX
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
#endif
  const FbPicture *input = data;
  const FbModelHeader header = {FB_MODEL_MAGIC, (uint32_t)input->size.width,
                                (uint32_t)input->size.height};
  if (fb_write_to_process(model_helper.process, &header, sizeof header, NULL))
    fb_write_to_process(model_helper.process, input->pixels, input->stride * header.height, NULL);
  return NULL;
}

static bool read_from_model_helper(void *buffer, size_t bytes) {
  size_t got = 0;
  return g_input_stream_read_all(g_subprocess_get_stdout_pipe(model_helper.process), buffer, bytes,
                                 &got, NULL, NULL) &&
         got == bytes;
}

// Without a depth map, the helper may be in the middle of a message, and cannot be used again.
static FbPicture *receive_model_reply(GError **error) {
  FbModelHeader header;
  const bool replied = read_from_model_helper(&header, sizeof header);
  if (replied && fb_model_header_has_pixels(header)) {
    const FbSize size = {(int)header.width, (int)header.height};
    g_autoptr(FbPicture) depth =
        fb_picture_new(fb_format_named("Y float", NULL), size, fb_rect_of_size(size), error);
    if (!depth || read_from_model_helper(depth->pixels, depth->stride * header.height))
      return g_steal_pointer(&depth);
  } else if (replied && header.magic == FB_MODEL_MAGIC && header.error_length > 0 &&
             header.error_length <= FB_MODEL_MAX_ERROR) {
    g_autofree char *bytes = g_malloc(header.error_length);
    if (read_from_model_helper(bytes, header.error_length)) {
      g_autofree char *message = g_utf8_make_valid(bytes, header.error_length);
      fb_fail(error, FB_ERROR_INPUT, "%s", message);
      return NULL;
    }
  }
  fb_fail(error, FB_ERROR_INPUT,
          _("The program that estimates depth stopped before it was done. It may have run out of "
            "memory: close other programs, and try again."));
  return NULL;
}

FbPicture *fb_model_infer(FbModelFile model, const FbPicture *input, GCancellable *cancellable,
                          GError **error) {
  if (!start_model_helper(model, error))
    return NULL;
  const gulong handler = fb_model_kill_on_cancel(model_helper.process, cancellable);
  g_thread_join(g_thread_new("depth request", send_model_request, (void *)input));
  g_autoptr(GError) failure = NULL;
  g_autoptr(FbPicture) depth = receive_model_reply(&failure);
  g_cancellable_disconnect(cancellable, handler);

  const bool cancelled = g_cancellable_set_error_if_cancelled(cancellable, error);
  if (depth && !cancelled)
    return g_steal_pointer(&depth);
  stop_model_helper();
  if (!cancelled)
    g_propagate_error(error, g_steal_pointer(&failure));
  return NULL;
}
