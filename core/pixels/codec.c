// SPDX-License-Identifier: GPL-3.0-or-later
// Decodes rows of any format to linear RGBA floats, and encodes them again. Bytes go through one
// table; other types become floats first, and then take their curve.
#include "core/pixels/pixels.h"

enum { CHUNK = 256 }; // pixels that pass through the stack at a time

// Returns the samples as floats: in `buffer`, unless they are floats already.
static const float *samples_to_floats(const FbFormat *format, const uint8_t *native, float *buffer,
                                      int count) {
  const int samples = count * format->channels;
  if (format->type == FB_FLOAT)
    return (const float *)native;
  if (format->type == FB_U8)
    fb_codec_kernels()->bytes_to_floats(native, buffer, samples);
  else if (format->type == FB_U16)
    fb_codec_kernels()->shorts_to_floats((const uint16_t *)native, buffer, samples);
  else if (format->type == FB_HALF)
    fb_codec_kernels()->halves_to_floats((const uint16_t *)native, buffer, samples);
  else
    babl_process(format->to_float, native, buffer, samples);
  return buffer;
}

static void floats_to_samples(const FbFormat *format, const float *floats, uint8_t *native,
                              int count) {
  const int samples = count * format->channels;
  if (format->type == FB_FLOAT)
    memcpy(native, floats, (size_t)samples * sizeof(float));
  else if (format->type == FB_U16)
    fb_codec_kernels()->floats_to_shorts(floats, (uint16_t *)native, samples);
  else if (format->type == FB_HALF)
    fb_codec_kernels()->floats_to_halves(floats, (uint16_t *)native, samples);
  else
    babl_process(format->from_float, floats, native, samples);
}

static size_t native_bytes(const FbFormat *format, int count) {
  return (size_t)count * (size_t)format->bytes_per_pixel;
}

static bool is_rgba_float(const FbFormat *format) {
  return format->type == FB_FLOAT && format->channels == 4;
}

static void decode_stored(const FbFormat *format, const uint8_t *native, float *rgba, int count) {
  float buffer[4 * CHUNK];
  for (int done = 0; done < count; done += CHUNK) {
    const int n = MIN(count - done, CHUNK);
    float *row = rgba + 4 * done;
    const float *floats = samples_to_floats(format, native + native_bytes(format, done),
                                            format->channels == 4 ? row : buffer, n);
    if (floats != row)
      fb_codec_kernels()->widen(floats, format->channels, row, n);
  }
}

void fb_decode_row(const FbFormat *format, const uint8_t *native, float *rgba, int count,
                   FbAlphaForm form) {
  const FbCodecKernels *kernels = fb_codec_kernels();
  if (format->type == FB_U8) {
    kernels->decode_bytes(format, native, rgba, count, form);
    return;
  }
  decode_stored(format, native, rgba, count);
  if (format->curved)
    kernels->apply_curves(&format->curves->to_linear, rgba, count);
  if (form == FB_PREMULTIPLIED)
    kernels->premultiply(rgba, count);
}

void fb_encode_row(const FbFormat *format, float *rgba, uint8_t *native, int count) {
  const FbCodecKernels *kernels = fb_codec_kernels();
  if (format->type == FB_U8) {
    kernels->encode_bytes(format, rgba, native, count);
    return;
  }
  if (format->curved)
    kernels->apply_curves(&format->curves->from_linear, rgba, count);
  if (format->channels != 4)
    kernels->narrow(rgba, format->channels, rgba, count);
  if (is_rgba_float(format))
    kernels->stream(rgba, (float *)native, count);
  else
    floats_to_samples(format, rgba, native, count);
}

// A tile's rows are too short for the processor to learn to fetch ahead by itself.
static void prefetch_bytes(const uint8_t *native, size_t bytes) {
  for (size_t i = 0; i < bytes; i += FB_CACHE_LINE)
    __builtin_prefetch(native + i, 0, 2);
}

void fb_decode_rows(const FbFormat *format, const FbRows *rows, FbAlphaForm form) {
  enum { STRETCH = 128 };
  if (is_rgba_float(format) && !format->curved) {
    fb_codec_kernels()->read_floats(rows, form);
    return;
  }
  for (int y = 0; y < rows->size.height; y++)
    for (int x = 0; x < rows->size.width; x += STRETCH) {
      const int count = MIN(STRETCH, rows->size.width - x);
      const uint8_t *native = rows->native + y * rows->native_stride + native_bytes(format, x);
      prefetch_bytes(native + 2 * rows->native_stride, native_bytes(format, count));
      fb_decode_row(format, native, rows->rgba + y * rows->stride + 4 * x, count, form);
    }
}

void fb_encode_rows(const FbFormat *format, const FbRows *rows) {
  for (int y = 0; y < rows->size.height; y++) {
    uint8_t *native = rows->native + y * rows->native_stride;
    if (!is_rgba_float(format)) // which is written past the caches
      prefetch_bytes(native + rows->native_stride,
                     native_bytes(format, MIN(rows->size.width, 512)));
    fb_encode_row(format, rows->rgba + y * rows->stride, native, rows->size.width);
  }
}

void fb_read_channel(const FbFormat *format, const uint8_t *native, int channel, float *values,
                     int count) {
  float buffer[4 * CHUNK];
  for (int done = 0; done < count; done += CHUNK) {
    const int n = MIN(count - done, CHUNK);
    const float *floats = samples_to_floats(format, native + native_bytes(format, done), buffer, n);
    if (format->channels == 1)
      memcpy(values + done, floats, (size_t)n * sizeof(float));
    else
      for (int i = 0; i < n; i++)
        values[done + i] = floats[i * format->channels + channel];
  }
}

static inline void gather_sized(size_t bytes, const uint8_t *row, const int *columns, int count,
                                uint8_t *pixels) {
  for (int i = 0; i < count; i++)
    memcpy(pixels + (size_t)i * bytes, row + (size_t)columns[i] * bytes, bytes);
}

void fb_gather_pixels(const FbFormat *format, const uint8_t *row, const int *columns, int count,
                      uint8_t *pixels) {
  switch (format->bytes_per_pixel) { // a constant size makes each copy one instruction
  case 1: gather_sized(1, row, columns, count, pixels); break;
  case 2: gather_sized(2, row, columns, count, pixels); break;
  case 3: gather_sized(3, row, columns, count, pixels); break;
  case 4: gather_sized(4, row, columns, count, pixels); break;
  case 8: gather_sized(8, row, columns, count, pixels); break;
  case 16: gather_sized(16, row, columns, count, pixels); break;
  default: gather_sized((size_t)format->bytes_per_pixel, row, columns, count, pixels); break;
  }
}
