// SPDX-License-Identifier: GPL-3.0-or-later
// Rasterizes an aperture into spans, with exact area coverage: a pixel's weight is the part of its
// square that lies inside. An ellipse has a closed form for that. A polygon is clipped to the
// pixel's four sides in turn, and the shoelace formula gives the area of what is left.
//
// A shape has only to tell its extent in a row and its area in a pixel. All else, the kernels
// included, works from the spans.
#include "core/blur/private.h"

// ---- The ellipse

// The area under the unit circle, from 0 to x.
static double area_under(double x) {
  return (x * sqrt(1 - x * x) + asin(x)) / 2;
}

// The area that the unit disc shares with the box from (0, 0) to (x, y), signed like x · y.
static double area_to_corner(double x, double y) {
  const double width = fmin(fabs(x), 1), height = fmin(fabs(y), 1);
  const double level = fmin(width, sqrt(1 - height * height));
  return copysign(level * height + area_under(width) - area_under(level), x * y);
}

// ---- The polygon

enum { MOST_CORNERS = 16 + 4 }; // each cut can add one

typedef struct {
  int count;
  double corners[MOST_CORNERS][2];
} Polygon;

// Keeps the part in which `sign` times the coordinate on `axis` is at most `limit`.
static Polygon clip_polygon(const Polygon *polygon, int axis, double sign, double limit) {
  Polygon kept = {0};
  for (int i = 0; i < polygon->count; i++) {
    const double *from = polygon->corners[i], *to = polygon->corners[(i + 1) % polygon->count];
    const double before = sign * from[axis] - limit, after = sign * to[axis] - limit;
    if (before <= 0)
      memcpy(kept.corners[kept.count++], from, sizeof kept.corners[0]);
    if (before * after < 0) {
      for (int k = 0; k < 2; k++)
        kept.corners[kept.count][k] = from[k] + (to[k] - from[k]) * before / (before - after);
      kept.count++;
    }
  }
  return kept;
}

// The part within `half` of the middle of one column (axis 0) or row (axis 1) of pixels.
static Polygon slice_polygon(const Polygon *polygon, int axis, int pixel, double half) {
  const Polygon before_end = clip_polygon(polygon, axis, 1, pixel + half);
  return clip_polygon(&before_end, axis, -1, half - pixel);
}

// n triangles of area R² sin(2π/n) ÷ 2 make π.
double fb_aperture_extent(FbAperture aperture) {
  const int n = aperture.blades;
  return n ? sqrt(2 * G_PI / (n * sin(2 * G_PI / n))) : 1;
}

// ---- Spans

// One row of an aperture.
typedef struct {
  FbAperture aperture;
  int y;
  double half;   // of a pixel's side: ½, or next to nothing if only its middle counts
  Polygon slice; // of a polygon
} ApertureRow;

static float pixel_coverage(const ApertureRow *row, int x) {
  double area = 0;
  if (row->aperture.blades) {
    const Polygon piece = slice_polygon(&row->slice, 0, x, 0.5);
    for (int i = 0; i < piece.count; i++) {
      const double *a = piece.corners[i], *b = piece.corners[(i + 1) % piece.count];
      area += (a[1] * b[0] - a[0] * b[1]) / 2;
    }
  } else {
    const double rx = row->aperture.radius_x, ry = row->aperture.radius_y;
    const double left = (x - 0.5) / rx, right = (x + 0.5) / rx;
    const double top = (row->y - 0.5) / ry, bottom = (row->y + 0.5) / ry;
    area = rx * ry *
           (area_to_corner(right, bottom) - area_to_corner(left, bottom) -
            area_to_corner(right, top) + area_to_corner(left, top));
  }
  return (float)fmax(area, 0);
}

// The last pixel that a stretch from 0 to `end` enters.
static int last_pixel(double end, double half) {
  return (int)ceil(end + half - 1);
}

// A convex shape covers one stretch of a row wholly, so that is found from both ends.
static FbSpan trace_span(const ApertureRow *row, FbSpans *spans) {
  const float solid = 1 - 1e-6F;
  const double height = fmax(ABS(row->y) - row->half, 0) / row->aperture.radius_y;
  double left = INFINITY, right = -INFINITY;
  for (int i = 0; i < row->slice.count; i++) {
    left = fmin(left, row->slice.corners[i][0]);
    right = fmax(right, row->slice.corners[i][0]);
  }
  if (!row->aperture.blades)
    right = row->aperture.radius_x * sqrt(fmax(1 - height * height, 0));
  else if (row->slice.count == 0)
    return (FbSpan){0, -1};

  const int first = spans->symmetric ? 0 : -last_pixel(-left, row->half),
            last = last_pixel(right, row->half);
  FbSpan span = {first, last, first, last, (int)spans->partial->len};
  spans->reach.width = MAX(spans->reach.width, MAX(-first, last));
  if (row->half < 0.5)
    return span;
  for (; span.solid_first <= last; span.solid_first++) {
    const float coverage = pixel_coverage(row, span.solid_first);
    if (coverage >= solid)
      break;
    g_array_append_val(spans->partial, coverage);
  }
  for (; span.solid_last > span.solid_first; span.solid_last--) {
    const float coverage = pixel_coverage(row, span.solid_last);
    if (coverage >= solid)
      break;
    g_array_append_val(spans->partial, coverage);
  }
  return span;
}

static FbSpans rasterize(FbAperture aperture, double half) {
  // Within its own pixel, an aperture is the same at any size.
  aperture.radius_x = fmax(aperture.radius_x, 1e-3);
  aperture.radius_y = fmax(aperture.radius_y, 1e-3);
  const int n = aperture.blades;
  const double extent = fb_aperture_extent(aperture);
  Polygon polygon = {n};
  double height = n ? 0 : aperture.radius_y;
  for (int i = 0; i < n; i++) {
    const double turn = (aperture.angle / 180 + 2.0 * i / n) * G_PI;
    polygon.corners[i][0] = -extent * aperture.radius_x * sin(turn);
    polygon.corners[i][1] = -extent * aperture.radius_y * cos(turn);
    height = fmax(height, fabs(polygon.corners[i][1]));
  }

  const int reach = last_pixel(height, half);
  const bool mirrored = fmod(aperture.angle * n, 180) == 0;
  FbSpans spans = {{0, reach},
                   mirrored,
                   mirrored && n % 2 == 0,
                   G_PI * aperture.radius_x * aperture.radius_y,
                   g_new(FbSpan, 2 * reach + 1),
                   g_array_new(FALSE, FALSE, sizeof(float))};
  for (int y = spans.symmetric ? 0 : -reach, i = 0; y <= reach; y++) {
    const ApertureRow row = {aperture, y, half, slice_polygon(&polygon, 1, y, half)};
    spans.rows[i++] = trace_span(&row, &spans);
  }
  return spans;
}

FbSpans fb_spans_of(FbAperture aperture) {
  return rasterize(aperture, 0.5);
}

FbSpans fb_hard_spans_of(FbAperture aperture) {
  return rasterize(aperture, 1e-6);
}

void fb_spans_clear(FbSpans *spans) {
  g_free(spans->rows);
  g_array_unref(spans->partial);
}
