// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/apply/stream.h"

#include "core/stages/stages.h"
#include "plug-in/apply/tiles.h"

enum { MOST_PIECES = 3 }; // one being sent, one being rendered, and one to even out their paces

typedef struct {
  const FbJob *job;
  const FbDestination *to;
  GAsyncQueue *rendered; // pieces, then the stream itself to mark the end
  GAsyncQueue *spare;
  GeglBuffer *source, *target;
  double done;
  int n_pieces;
  GError *error;
} Stream;

// Spare pieces lend their memory to the next, whose pages are then already mapped.
static FbPicture *piece_for(Stream *stream, FbRect rect, FbSize largest) {
  const FbFormat *format = stream->to->format;
  const bool reuse = g_async_queue_length(stream->spare) > 0 || stream->n_pieces == MOST_PIECES;
  FbPicture *piece = reuse ? g_async_queue_pop(stream->spare)
                           : fb_picture_new(format, stream->job->view.size,
                                            fb_rect_of_size(largest), &stream->error);
  stream->n_pieces += !reuse;
  if (piece) {
    piece->area = rect;
    piece->stride = (size_t)rect.width * (size_t)format->bytes_per_pixel;
  }
  return piece;
}

static void render_pieces(Stream *stream, FbStage *graph) {
  const FbRect area = stream->to->area;
  const FbSize step = fb_encode_piece_size(graph);
  const FbSize largest = {MIN(step.width, area.width), MIN(step.height, area.height)};
  // Pieces follow the destination's tiles, so that GIMP is not asked for a tile it is about to get.
  const int left = area.x - fb_modulo(area.x + stream->to->dx, FB_HOST_TILE);
  const int top = area.y - fb_modulo(area.y + stream->to->dy, FB_HOST_TILE);
  for (int x = left; x < fb_rect_right(area); x += step.width)
    for (int y = top; y < fb_rect_bottom(area); y += step.height) {
      const FbRect rect = fb_rect_intersect((FbRect){x, y, step.width, step.height}, area);
      g_autoptr(FbPicture) piece = piece_for(stream, rect, largest);
      if (!piece || !fb_encode(graph, piece, stream->job->cancellable, &stream->error))
        return;
      g_async_queue_push(stream->rendered, g_steal_pointer(&piece));
    }
}

static void *render_thread(void *data) {
  Stream *stream = data;
  g_autoptr(FbStage) graph = fb_render_graph(stream->job, &stream->error);
  if (graph)
    render_pieces(stream, graph);
  g_async_queue_push(stream->rendered, stream);
  return NULL;
}

static FbPicture *input_of(const Stream *stream) {
  return (FbPicture *)stream->job->inputs->picture;
}

// At least `count` more rows of the input, if it misses so many.
static void read_rows(Stream *stream, int count) {
  FbPicture *input = input_of(stream);
  for (const int goal = MAX(input->missing_rows - count, 0); input->missing_rows > goal;)
    if (g_cancellable_is_cancelled(stream->job->cancellable))
      fb_picture_set_missing_rows(input, 0); // frees the workers, whose results are dropped
    else
      fb_tiles_read_strip(stream->source, input);
}

// Waits a little if there is nothing else to do. May give NULL.
static void *next_rendered(Stream *stream) {
  const bool idle = input_of(stream)->missing_rows == 0;
  return g_async_queue_timeout_pop(stream->rendered, idle ? 50 * G_TIME_SPAN_MILLISECOND : 0);
}

static void send_piece(Stream *stream, const FbPicture *piece) {
  const FbDestination *to = stream->to;
  const double share =
      (double)piece->area.width * piece->area.height / to->area.width / to->area.height;
  fb_tiles_write(stream->target, piece, to->dx, to->dy, to->mirror);
  stream->done += share * (to->progress_to - to->progress_from);
  fb_host_progress(stream->done);
}

static void transfer(Stream *stream, const FbCall *call) {
  for (void *next = NULL; next != stream; next = next_rendered(stream)) {
    FbPicture *piece = next;
    // The workers can wait for a piece's memory, but not for the rows of the next.
    read_rows(stream, piece ? piece->area.height : 1);
    if (piece && !g_cancellable_is_cancelled(call->cancellable))
      send_piece(stream, piece);
    if (piece)
      g_async_queue_push(stream->spare, piece);
    if (call->progress)
      call->progress(stream->done, call->progress_data);
  }
}

bool fb_stream(const FbJob *job, const FbDestination *to, const FbCall *call, GError **error) {
  if (fb_rect_is_empty(to->area))
    return true;
  g_autoptr(GAsyncQueue) rendered = g_async_queue_new();
  g_autoptr(GAsyncQueue) spare = g_async_queue_new_full((GDestroyNotify)fb_picture_unref);
  g_autoptr(GeglBuffer) source = to->source ? fb_host_item_buffer(to->source->id) : NULL;
  g_autoptr(GeglBuffer) target =
      to->shadow ? fb_host_shadow_buffer(to->item) : fb_host_item_buffer(to->item);
  Stream stream = {job, to, rendered, spare, source, target, to->progress_from};
  GThread *thread = g_thread_try_new("render", render_thread, &stream, NULL);
  if (!thread)
    return fb_fail(error, FB_ERROR_MEMORY, _("There is not enough memory to start the render."));
  transfer(&stream, call);
  g_thread_join(thread);
  if (!stream.error)
    return !g_cancellable_set_error_if_cancelled(call->cancellable, error);
  g_propagate_error(error, stream.error);
  return false;
}
