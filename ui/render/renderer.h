// SPDX-License-Identifier: GPL-3.0-or-later
// Makes frames on a thread of its own. Of the requests that wait, only the newest is kept. A
// request that is slow to draw gets two frames: a draft, then the exact one. One whose depth
// takes long gets the original first.
#pragma once

#include "ui/render/frame.h"

typedef struct FbRenderer FbRenderer;

// Called from the main loop. It takes over the frame.
typedef void (*FbFrameFunc)(FbFrame *frame, void *data);

FbRenderer *fb_renderer_new(FbDocument *document, const FbMonitor *monitor);
void fb_renderer_free(FbRenderer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbRenderer, fb_renderer_free)

// With NULL, frames are dropped.
void fb_renderer_deliver_to(FbRenderer *self, FbFrameFunc func, void *data);

// A request with an empty area only reads and prepares, and delivers nothing.
void fb_renderer_request(FbRenderer *self, const FbRequest *request);

// Called from the main loop. `surface` is lent, and is NULL if the request could not be drawn.
typedef void (*FbThumbnailFunc)(int index, cairo_surface_t *surface, void *data);

// Draws small pictures one by one, in place of any that are still owed, while the preview is at
// rest: see fb_thumbnail_render(). Of each request, the order, the size and the area count. Call it
// with none before `data` goes.
void fb_renderer_request_thumbnails(FbRenderer *self, const FbRequest *requests, int count,
                                    FbThumbnailFunc func, void *data);

// Stops the frame that is being made, and frees all that was kept between frames.
void fb_renderer_pause(FbRenderer *self);
void fb_renderer_resume(FbRenderer *self);
