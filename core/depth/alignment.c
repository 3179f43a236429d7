// SPDX-License-Identifier: GPL-3.0-or-later
// Registration by normalized gradient fields. Depth and color have no values in common, but where
// depth jumps, color mostly changes across the same line. So each edge is kept only as a direction,
// with its angle doubled so that its sign drops out, and a placement's score is the mean dot
// product of the map's directions with the picture's under them. Texture has every direction, and
// adds 0.
//
// The thresholds lie between the scores of true and false pairs, of 23 real photos and
// their maps: true ones scored 0.32 to 0.88, another photo's map under 0.2, and the best other
// placement of a misplaced map from 0.35. tests/formats/depth.py counts the mistakes.
#include "core/depth/auto.h"

enum { SIDE = FB_DEPTH_SAMPLE_SIDE, MOST_POINTS = 300 };

static const float sure_score = 0.42F, good_score = 0.35F, chance_score = 0.14F;

// An outline's complexity is the number of straight pieces that it takes: 4 for a rectangle, about
// 20 for a disc, and from 30 for a real scene. A simple one matches some edge of any photo by
// chance.
enum { SIMPLEST = 10, LIKE_A_SCENE = 28 };

typedef struct {
  float c, s; // the cosine and sine of twice the angle, times a strength of up to 1
} Direction;

struct FbEdgeField {
  FbSize size, layer;
  bool photographic; // it has some edges that stand out, and is neither noise nor a few flat shapes
  Direction cells[SIDE * SIDE];
};

typedef struct {
  float x, y; // from the middle of the map, in its widths and heights
  Direction normal;
} Point;

struct FbOutlines {
  FbSize size;
  int count, complexity;
  Point points[MOST_POINTS];
};

bool fb_shapes_match(FbSize a, FbSize b) {
  const double width = (double)a.height * b.width / b.height;
  return fabs(a.width - width) <= 0.02 * width + 1;
}

// Sobel's gradient, for a cell that is not on the border.
static inline void gradient_at(const float *cell, ptrdiff_t across, ptrdiff_t down, float *gx,
                               float *gy) {
  const float falling = cell[across + down] - cell[-across - down];
  const float rising = cell[across - down] - cell[down - across];
  *gx = (falling + rising + 2 * (cell[across] - cell[-across])) / 8;
  *gy = (falling - rising + 2 * (cell[down] - cell[-down])) / 8;
}

// ---- The picture's edges

typedef struct {
  const FbPicture *picture;
  FbSize size;
  float *cells;
} Thumbnail;

// The mean of four pixels for each cell, as the square root of premultiplied light.
static void sample_thumbnail(FbRect rows, FbScratch *scratch, void *data) {
  const Thumbnail *thumbnail = data;
  const FbPicture *picture = thumbnail->picture;
  const FbSize size = thumbnail->size;
  int columns[2 * SIDE];
  _Alignas(double) uint8_t native[sizeof(double[4]) * (2 * SIDE + FB_ROW_SLACK)] = {0};
  float rgba[2][4 * (2 * SIDE + FB_ROW_SLACK)];
  for (int i = 0; i < 2 * size.width; i++)
    columns[i] = fb_nearest_sample(i, 2 * size.width, picture->size.width);
  for (int j = rows.y; j < fb_rect_bottom(rows); j++) {
    for (int half = 0; half < 2; half++) {
      const int y = fb_nearest_sample(2 * j + half, 2 * size.height, picture->size.height);
      fb_gather_pixels(picture->format, fb_picture_at(picture, 0, y), columns, 2 * size.width,
                       native);
      fb_decode_row(picture->format, native, rgba[half], 2 * size.width, FB_PREMULTIPLIED);
    }
    float row[4 * (SIDE + FB_ROW_SLACK)] = {0};
    for (int x = 0; x < size.width; x++)
      for (int c = 0, i = 8 * x; c < 4; c++, i++)
        row[4 * x + c] = (rgba[0][i] + rgba[0][i + 4] + rgba[1][i] + rgba[1][i + 4]) / 4;
    fb_depth_kernels()->to_lightness(row, 4 * size.width);
    memcpy(thumbnail->cells + 4 * j * size.width, row, sizeof(float[4]) * (size_t)size.width);
  }
}

// The direction of a color edge is that of the structure tensor, summed over the channels.
FbEdgeField *fb_edge_field_new(const FbPicture *picture) {
  FbEdgeField *field = g_atomic_rc_box_new0(FbEdgeField);
  const FbSize size = field->size = fb_size_within(picture->size, SIDE);
  const int count = size.width * size.height;
  field->layer = picture->size;
  g_autofree float *thumbnail = g_new(float, 4 * count);
  fb_picture_await(picture, picture->size.height);
  // With no scratch memory and nothing to cancel it, this cannot fail.
  fb_parallel_tiles(fb_rect_of_size(size), (FbSize){SIDE, 16}, sample_thumbnail,
                    &(Thumbnail){picture, size, thumbnail}, NULL, NULL);
  g_autofree float *energy = g_new0(float, count);
  float sum = 0, sum_of_squares = 0, opacity = 0;
  for (int y = 1; y < size.height - 1; y++)
    for (int x = 1, i = y * size.width + 1; x < size.width - 1; x++, i++) {
      for (int c = 0; c < 3; c++) {
        float gx = 0, gy = 0;
        gradient_at(thumbnail + 4 * i + c, 4, 4 * size.width, &gx, &gy);
        field->cells[i].c += gx * gx - gy * gy;
        field->cells[i].s += 2 * gx * gy;
        energy[i] += gx * gx + gy * gy;
      }
      sum += sqrtf(energy[i]);
      sum_of_squares += energy[i];
      opacity += thumbnail[4 * i + 3];
    }
  // An edge of half the mean strength counts half. The floor is one 8-bit level in a cell.
  const float mean = sum / (float)count, faint = MAX(mean / 2, 0.004F);
  for (int i = 0; i < count; i++) {
    field->cells[i].c /= energy[i] + faint * faint;
    field->cells[i].s /= energy[i] + faint * faint;
  }
  // The strengths' deviation is 0.3 of their mean in noise, and 0.8 to 1.8 of it in photographs.
  const float deviation = sqrtf(MAX(sum_of_squares / (float)count - mean * mean, 0));
  field->photographic = mean > 0.008F && deviation > 0.6F * mean && deviation < 2.5F * mean &&
                        opacity > 0.9F * (float)count;
  return field;
}

// ---- The map's outlines

// Heights from 0 to 1, whatever the encoding. A renderer's background lies beyond them.
static float *make_heights(const FbDepthMap *map, FbSize *size) {
  FbDepthSource source = {.map = *map};
  fb_depth_take_sample(map, &source.sample);
  g_autofree float *values = source.sample.values;
  g_auto(FbDepthHistogram) histogram = {0};
  fb_depth_histogram_init(&source, &histogram);
  *size = histogram.size;
  if (histogram.count == 0)
    return NULL;
  float *heights = fb_equalize_heights(&histogram).heights;
  const float highest = fb_depth_quantile(&histogram, 1);
  for (int i = 0; i < size->width * size->height; i++)
    if (values[i] > highest && !histogram.infinities.ragged)
      heights[i] = 1.25F;
  return heights;
}

// A Hough transform: counts the lines, 15° and 8 cells apart, that three points or more lie along.
static int count_straight_pieces(const Point *points, int count, FbSize size) {
  enum { ANGLES = 12, APART = 8, OFFSETS = 2 * SIDE / APART };
  int votes[ANGLES][OFFSETS] = {{0}}, pieces = 0;
  for (const Point *point = points; point < points + count; point++) {
    const double doubled = atan2f(point->normal.s, point->normal.c);
    const int angle = fb_modulo((int)lrint(doubled / (2 * G_PI) * ANGLES), ANGLES);
    const double offset = point->x * size.width * cos(angle * G_PI / ANGLES) +
                          point->y * size.height * sin(angle * G_PI / ANGLES);
    pieces += ++votes[angle][(int)(offset + SIDE) / APART] == 3;
  }
  return pieces;
}

// As Canny does, keeps the cells where the slope is steepest across the outline. It must also be
// much less a few cells to either side, or a receding floor would count.
FbOutlines *fb_outlines_new(const FbDepthMap *map) {
  enum { ASIDE = 3 };
  const float least_slope = 0.015F;
  FbOutlines *outlines = g_atomic_rc_box_new0(FbOutlines);
  FbSize size;
  g_autofree float *heights = make_heights(map, &size);
  g_autofree float *slopes = g_new0(float, size.width *size.height);
  g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Point));
  float gx = 0, gy = 0;
  for (int y = 1; heights && y < size.height - 1; y++)
    for (int x = 1, i = y * size.width + 1; x < size.width - 1; x++, i++) {
      gradient_at(heights + i, 1, size.width, &gx, &gy);
      slopes[i] = isnan(gx + gy) ? 0 : sqrtf(gx * gx + gy * gy);
    }
  for (int y = ASIDE + 1; heights && y < size.height - ASIDE - 1; y++)
    for (int x = ASIDE + 1; x < size.width - ASIDE - 1; x++) {
      const float *slope = slopes + y * size.width + x;
      if (*slope < least_slope)
        continue;
      gradient_at(heights + (slope - slopes), 1, size.width, &gx, &gy);
      const float nx = gx / *slope, ny = gy / *slope;
      const ptrdiff_t step = lrintf(ny) * size.width + lrintf(nx);
      if (*slope <= slope[step] || *slope < slope[-step] ||
          *slope < 1.5F * MAX(slope[ASIDE * step], slope[-ASIDE * step]))
        continue;
      const Point point = {((float)x + 0.5F) / (float)size.width - 0.5F,
                           ((float)y + 0.5F) / (float)size.height - 0.5F,
                           {nx * nx - ny * ny, 2 * nx * ny}};
      g_array_append_val(found, point);
    }
  outlines->size = size;
  outlines->complexity = count_straight_pieces((Point *)found->data, (int)found->len, size);
  outlines->count = MIN((int)found->len, MOST_POINTS);
  for (int i = 0; i < outlines->count; i++)
    outlines->points[i] =
        g_array_index(found, Point, fb_nearest_sample(i, outlines->count, (int)found->len));
  return outlines;
}

// ---- Scores

typedef struct {
  float zoom_x, zoom_y; // about the middle of the map's place; negative for a mirror image
  bool transposed;
  int reach, step; // of the shifts to try, in cells
} Search;

// A sensor's map, or a model's, can be a hundredth of the picture off and still serve.
static const Search in_place = {1, 1, false, 2, 1};

// The best score over the search's shifts. Points that fall off the picture do not count.
static float best_score(const FbOutlines *outlines, const FbEdgeField *edges, FbRect place,
                        Search search) {
  enum { WIDEST = 49 };
  const FbSize size = edges->size;
  const float across = (float)size.width / (float)edges->layer.width;
  const float down = (float)size.height / (float)edges->layer.height;
  const int shifts = 2 * (search.reach / search.step) + 1;
  const FbRect field = fb_rect_of_size(size);
  float sums[WIDEST * WIDEST] = {0};
  int counted = 0;
  for (const Point *point = outlines->points; point < outlines->points + outlines->count; point++) {
    const float u = search.zoom_x * (search.transposed ? point->y : point->x) + 0.5F;
    const float v = search.zoom_y * (search.transposed ? point->x : point->y) + 0.5F;
    const int x = (int)floorf(((float)place.x + u * (float)place.width) * across);
    const int y = (int)floorf(((float)place.y + v * (float)place.height) * down);
    if (!fb_rect_contains(field, (FbRect){x, y, 1, 1}))
      continue;
    counted++;
    const float c = search.transposed ? -point->normal.c : point->normal.c;
    const float s = search.zoom_x * search.zoom_y < 0 ? -point->normal.s : point->normal.s;
    const int left = x - search.reach,
              first = left < 0 ? (search.step - 1 - left) / search.step : 0;
    const int end = MIN(shifts, (size.width - left + search.step - 1) / search.step);
    for (int j = 0, row = y - search.reach; j < shifts; j++, row += search.step)
      for (int i = first; i < end && fb_rect_has_row(field, row); i++) {
        const Direction edge = edges->cells[row * size.width + left + i * search.step];
        sums[j * shifts + i] += c * edge.c + s * edge.s;
      }
  }
  float best = sums[0];
  for (int i = 1; i < shifts * shifts; i++)
    best = MAX(best, sums[i]);
  return 3 * counted > outlines->count ? best / (float)counted : NAN;
}

float fb_alignment_score(const FbOutlines *outlines, const FbEdgeField *edges, FbRect place) {
  const float score = best_score(outlines, edges, place, in_place);
  return outlines->complexity < SIMPLEST || isnan(score) ? 0 : score;
}

typedef struct {
  Search search;
  FbAlignment fault;
  float score;
} Rival;

typedef struct {
  const FbOutlines *outlines;
  const FbEdgeField *edges;
  FbRect place;
  Rival rivals[7 + 1 + 14 * 3];
} Contest;

static void score_rival(FbRect which, FbScratch *scratch, void *data) {
  Contest *contest = data;
  Rival *rival = &contest->rivals[which.x];
  rival->score = best_score(contest->outlines, contest->edges, contest->place, rival->search);
}

// The other placement that scores best: flipped, turned, shifted by up to an eighth of the picture,
// or scaled by up to a third along one axis or both.
static Rival find_rival(const FbOutlines *outlines, const FbEdgeField *edges, FbRect place) {
  Contest contest = {outlines, edges, place};
  int count = 0;
  for (int n = 2; n <= 8; n++) {
    const FbOrientation way = fb_orientation(n);
    contest.rivals[count++] =
        (Rival){{way.from_right ? -1 : 1, way.from_bottom ? -1 : 1, way.transposed, 2, 1},
                way.transposed    ? FB_ALIGNMENT_TURNED
                : way.from_bottom ? FB_ALIGNMENT_UPSIDE_DOWN
                                  : FB_ALIGNMENT_MIRRORED};
  }
  contest.rivals[count++] = (Rival){{1, 1, false, 24, 1}, FB_ALIGNMENT_SHIFTED};
  for (int k = -7; k <= 7; k++)
    for (int axes = 1; k != 0 && axes <= 3; axes++) {
      const float zoom = powf(1.04F, (float)k);
      contest.rivals[count++] =
          (Rival){{axes & 1 ? zoom : 1, axes & 2 ? zoom : 1, false, 20, 2}, FB_ALIGNMENT_SCALED};
    }
  fb_parallel_tiles((FbRect){0, 0, count, 1}, (FbSize){1, 1}, score_rival, &contest, NULL, NULL);
  Rival best = {0};
  for (int i = 0; i < count; i++)
    best = contest.rivals[i].score > best.score ? contest.rivals[i] : best;
  return best;
}

// On three phones' photos, no rival beat the true placement, and after a crop by 5% or more the
// best one scored at least 1.2 times as much. tests/depth/photo.c holds both.
bool fb_alignment_is_best(const FbOutlines *outlines, const FbEdgeField *edges, FbRect place) {
  const float score = best_score(outlines, edges, place, in_place);
  return outlines->complexity < SIMPLEST || isnan(score) ||
         (score > chance_score && find_rival(outlines, edges, place).score < 1.1F * score);
}

FbAlignment fb_alignment_judge(const FbOutlines *outlines, const FbEdgeField *edges, FbRect place) {
  const float score = best_score(outlines, edges, place, in_place);
  if (outlines->complexity < SIMPLEST || isnan(score))
    return FB_ALIGNMENT_UNKNOWN;
  const bool same_shape = fb_shapes_match(outlines->size, (FbSize){place.width, place.height});
  if (same_shape && score > sure_score)
    return FB_ALIGNMENT_GOOD;
  // A map that leaves out a subject's hair fits a little better when it is enlarged, and is right
  // as it is.
  const bool scene = outlines->complexity >= LIKE_A_SCENE;
  const Rival rival = find_rival(outlines, edges, place);
  if (rival.score > (scene ? good_score : 2 * good_score) &&
      rival.score > MAX(score + chance_score, same_shape ? 1.7F * score : 0))
    return rival.fault;
  if (score > 2 * chance_score)
    return FB_ALIGNMENT_GOOD;
  if (!edges->photographic)
    return FB_ALIGNMENT_UNKNOWN;
  return scene && score < chance_score ? FB_ALIGNMENT_UNRELATED : FB_ALIGNMENT_WEAK;
}
