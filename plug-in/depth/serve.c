// SPDX-License-Identifier: GPL-3.0-or-later
// Loads the model once, then answers each request on the standard input with a depth map or an
// error on the standard output; FbModelHeader describes both. A model that does not load is an
// error in reply to every request, so that a client has one place to look.
#include "plug-in/depth/depth.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// All of it lasts as long as the process.
typedef struct {
  FbOrt ort;
  OrtEnv *environment;
  OrtSession *session;
  OrtMemoryInfo *memory;
  char *input_name, *output_name;
  char *shown_path;
  FILE *replies;
} Server;

// On failure, `cause` has the runtime's own words, on one line.
static bool succeeds(const Server *server, OrtStatus *status, GError **cause) {
  if (!status)
    return true;
  g_autofree char *words = g_utf8_make_valid(server->ort.GetErrorMessage(status), -1);
  server->ort.ReleaseStatus(status);
  return fb_fail(cause, FB_ERROR_INPUT, "%.1000s", g_strstrip(g_strdelimit(words, "\n", ' ')));
}

static bool open_session(Server *server, const char *path, GError **cause) {
  const FbOrt *ort = &server->ort;
  OrtSessionOptions *options = NULL;
  OrtAllocator *allocator = NULL;
  size_t inputs = 0, outputs = 0;
#ifdef G_OS_WIN32
  g_autofree FbOrtChar *name = g_utf8_to_utf16(path, -1, NULL, NULL, NULL);
#else
  const FbOrtChar *name = path;
#endif
  // With a memory pattern, the second run allocates one more block as large as all of the first's.
  const bool opened =
      succeeds(server, ort->CreateEnv(FB_ORT_LOG_FATAL, "frostbloom", &server->environment),
               cause) &&
      succeeds(server, ort->DisableTelemetryEvents(server->environment), cause) &&
      succeeds(server, ort->CreateSessionOptions(&options), cause) &&
      succeeds(server, ort->DisableMemPattern(options), cause) &&
      succeeds(server, ort->CreateSession(server->environment, name, options, &server->session),
               cause) &&
      succeeds(server, ort->SessionGetInputCount(server->session, &inputs), cause) &&
      succeeds(server, ort->SessionGetOutputCount(server->session, &outputs), cause);
  ort->ReleaseSessionOptions(options);
  if (!opened)
    return false;
  if (inputs != 1 || outputs != 1)
    return fb_fail(cause, FB_ERROR_INPUT, _("it has %d inputs and %d outputs, not one of each"),
                   (int)inputs, (int)outputs);
  return succeeds(server, ort->GetAllocatorWithDefaultOptions(&allocator), cause) &&
         succeeds(server,
                  ort->SessionGetInputName(server->session, 0, allocator, &server->input_name),
                  cause) &&
         succeeds(server,
                  ort->SessionGetOutputName(server->session, 0, allocator, &server->output_name),
                  cause) &&
         succeeds(server,
                  ort->CreateCpuMemoryInfo(FB_ORT_DEVICE_ALLOCATOR, FB_ORT_DEFAULT_MEMORY,
                                           &server->memory),
                  cause);
}

static bool load_model(Server *server, const char *model_path, GError **error) {
  g_autofree char *path = fb_model_locate(model_path, error);
  g_autofree char *runtime = fb_model_find_part(FB_PART_RUNTIME);
  if (!path || !fb_runtime_load(runtime, &server->ort, error))
    return false;
  server->shown_path = g_filename_display_name(path);
  g_autoptr(GError) cause = NULL;
  if (open_session(server, path, &cause))
    return true;
  g_autofree char *installed = fb_model_installed_path(FB_PART_MODEL);
  g_autofree char *command = fb_model_setup_command();
  if (g_str_equal(path, installed))
    return fb_fail(error, FB_ERROR_INPUT,
                   _("The depth model “%s” is damaged (%s). To download it again, run: %s"),
                   server->shown_path, cause->message, command);
  return fb_fail(error, FB_ERROR_INPUT,
                 _("“%s” is damaged, or is not a depth model (%s). Choose an ONNX file of Depth "
                   "Anything V2."),
                 server->shown_path, cause->message);
}

// The model takes planes of red, green and blue, standardized as ImageNet's pictures are.
static OrtValue *infer(const Server *server, FbModelHeader request, const uint8_t *rgb,
                       GError **cause) {
  static const float mean[3] = {0.485F, 0.456F, 0.406F}, deviation[3] = {0.229F, 0.224F, 0.225F};
  const size_t count = (size_t)request.width * request.height;
  g_autofree float *planes = g_new(float, 3 * count);
  for (size_t c = 0; c < 3; c++)
    for (size_t i = 0; i < count; i++)
      planes[c * count + i] = ((float)rgb[3 * i + c] / 255 - mean[c]) / deviation[c];

  const FbOrt *ort = &server->ort;
  const int64_t shape[] = {1, 3, request.height, request.width};
  OrtValue *input = NULL, *output = NULL;
  if (succeeds(server,
               ort->CreateTensorWithDataAsOrtValue(server->memory, planes, sizeof(float[3]) * count,
                                                   shape, 4, FB_ORT_FLOAT, &input),
               cause))
    succeeds(server,
             ort->Run(server->session, NULL, (const char *[]){server->input_name},
                      (const OrtValue *[]){input}, 1, (const char *[]){server->output_name}, 1,
                      &output),
             cause);
  ort->ReleaseValue(input);
  return output;
}

// A depth map has floats, in the shape [height, width], after any number of axes of length 1.
static bool measure_output(const Server *server, const OrtValue *output, FbModelHeader *reply,
                           GError **cause) {
  const FbOrt *ort = &server->ort;
  OrtTensorTypeAndShapeInfo *info = NULL;
  int64_t shape[8] = {0};
  size_t rank = 0;
  unsigned type = 0;
  const bool measured =
      succeeds(server, ort->GetTensorTypeAndShape(output, &info), cause) &&
      succeeds(server, ort->GetTensorElementType(info, &type), cause) &&
      succeeds(server, ort->GetDimensionsCount(info, &rank), cause) &&
      succeeds(server, ort->GetDimensions(info, shape, MIN(rank, G_N_ELEMENTS(shape))), cause);
  ort->ReleaseTensorTypeAndShapeInfo(info);
  if (!measured)
    return false;
  bool is_map = type == FB_ORT_FLOAT && rank >= 2 && rank <= G_N_ELEMENTS(shape);
  for (size_t axis = 0; is_map && axis < rank; axis++)
    is_map =
        axis + 2 < rank ? shape[axis] == 1 : shape[axis] > 1 && shape[axis] <= FB_MODEL_MAX_SIDE;
  if (is_map)
    *reply = (FbModelHeader){FB_MODEL_MAGIC, (uint32_t)shape[rank - 1], (uint32_t)shape[rank - 2]};
  return (is_map && fb_model_header_has_pixels(*reply)) ||
         fb_fail(cause, FB_ERROR_INPUT, _("its output is not one plane of floats"));
}

// If the client is gone, the next read ends the process.
static void send_reply(const Server *server, FbModelHeader header, const void *body) {
  const size_t bytes =
      header.error_length ? header.error_length : sizeof(float) * header.width * header.height;
  (void)fwrite(&header, sizeof header, 1, server->replies);
  (void)fwrite(body, bytes, 1, server->replies);
  (void)fflush(server->replies);
}

static void send_error(const Server *server, const char *message) {
  const uint32_t length = (uint32_t)MIN(strlen(message), FB_MODEL_MAX_ERROR);
  send_reply(server, (FbModelHeader){FB_MODEL_MAGIC, .error_length = length}, message);
}

static void answer(const Server *server, FbModelHeader request, const uint8_t *rgb) {
  g_autoptr(GError) cause = NULL;
  FbModelHeader reply = {0};
  void *depth = NULL;
  OrtValue *output = infer(server, request, rgb, &cause);
  if (output && measure_output(server, output, &reply, &cause) &&
      succeeds(server, server->ort.GetTensorMutableData(output, &depth), &cause)) {
    send_reply(server, reply, depth);
  } else {
    g_autofree char *message = g_strdup_printf(
        _("“%s” gave no depth map (%s). It must be a depth model that takes pictures of any size, "
          "and have enough memory."),
        server->shown_path, cause ? cause->message : "");
    send_error(server, message);
  }
  server->ort.ReleaseValue(output);
}

bool fb_depth_serve(const char *model_path, GError **error) {
  static Server server;
  // Debian's runtime prints hundreds of harmless "Schema error" lines, past its own logger. Nothing
  // that it prints may get among the replies, or in front of users.
#ifdef G_OS_WIN32
  const int own_errors = dup(STDERR_FILENO), nowhere = open("NUL", O_WRONLY);
  setmode(STDIN_FILENO, O_BINARY);
  setmode(STDOUT_FILENO, O_BINARY);
#else
  const int own_errors = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY);
#endif
  server.replies = fdopen(dup(STDOUT_FILENO), "wb");
  if (!server.replies)
    return fb_fail(error, FB_ERROR_INPUT, _("There is no standard output to reply on."));
  if (!g_getenv("FROSTBLOOM_DEPTH_DEBUG"))
    dup2(nowhere, STDERR_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);

  g_autoptr(GError) load_error = NULL;
  load_model(&server, model_path, &load_error);
  FbModelHeader request;
  bool understood = true;
  while (understood && fread(&request, sizeof request, 1, stdin) == 1) {
    understood = fb_model_header_has_pixels(request);
    const size_t bytes = (size_t)3 * request.width * request.height;
    g_autofree uint8_t *rgb = understood ? g_malloc(bytes) : NULL;
    if (!rgb || fread(rgb, bytes, 1, stdin) != 1)
      break;
    if (load_error)
      send_error(&server, load_error->message);
    else
      answer(&server, request, rgb);
  }
  dup2(own_errors, STDERR_FILENO);
  return understood ||
         fb_fail(error, FB_ERROR_INPUT, _("The input is not a request of this version."));
}
