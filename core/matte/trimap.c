// SPDX-License-Identifier: GPL-3.0-or-later
// A soft trimap from the edges of a depth map.
//
// 1. Where the map itself shows hair, that is shaved off, to leave the surfaces on both sides.
// 2. A texel on a steep slope lies between two surfaces. Rays from it find the closest flat ones,
//    above it and below it, and its place between those is the map's own alpha.
// 3. An outline runs where that alpha crosses a half.
// 4. A distance transform grows the outline into the unknown band, in which each texel has a near
//    and a far surface: its own, and the one across the closest outline.
// 5. The signed distance becomes a prior. Hair reaches far out, so the band does too.
#include "core/matte/private.h"

#include <stdatomic.h>

// In texels. The skirt only carries the prior on, for the filters that reach out of the band.
enum { LONGEST_RAY = 6, SLOPE_REACH = 4, INNER_BAND = 6, OUTER_BAND = 20, SKIRT = 4 };

// As a fraction of the scene's range of 1/z. An 8-bit map's levels are 0.004 apart, and a floor
// that spans a map of 100 texels rises by 0.01 for each.
static const float flat_step = 0.015F;

typedef struct {
  float near, far; // equal, for a texel that is on no edge
  float distance;  // to the outline
  int32_t seed;    // the closest texel that is on an outline, or −1
} Texel;

// Which side of its outline a texel is on.
enum { OFF_BAND, ON_NEAR, ON_FAR };

// Each step runs on all threads, and writes only what no other texel reads in that step.
typedef struct {
  FbSize size;
  const float *given; // 1/z
  float flat, lowest; // the fraction above and FB_LOWEST_OUTLINE, as values
  FbMatte *matte;
  atomic_bool has_detail, has_outline;
  Texel *texels;
  float *values; // the given ones without hair
  float *trust;
  float *rough[2]; // the matte's sides, before they are smoothed
  bool *steep, *outline, *junctions;
  uint8_t *seeds, *band; // a side: of the seeds alone, and of all that they reach
} Trimap;

static const int steps[8][2] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};

// The texel `count` steps from (x, y), or −1 past the border.
static inline int step_from(FbSize size, int x, int y, int direction, int count) {
  x += count * steps[direction][0];
  y += count * steps[direction][1];
  return (unsigned)x < (unsigned)size.width && (unsigned)y < (unsigned)size.height
             ? y * size.width + x
             : -1;
}

static FbRect texels_around(const Trimap *self, int x, int y, int reach) {
  return fb_rect_intersect(fb_rect_grow((FbRect){x, y, 1, 1}, reach, reach),
                           fb_rect_of_size(self->size));
}

// ---- 1. Hair that the map itself shows

// A map that is the mean of a finer one shows hair as a scatter of peaks, one texel each. The alpha
// of such a map is to be believed, once there are several.
static void find_detail(Trimap *self, FbRect rows) {
  enum { REACH = 6 };
  const int width = self->size.width;
  const float *v = self->given, each = fb_matte_constants.detail;
  const FbRect searched = fb_rect_intersect(fb_rect_grow(rows, 0, REACH),
                                            fb_rect_grow(fb_rect_of_size(self->size), -1, -1));
  bool found = false;
  memset(self->trust + (ptrdiff_t)rows.y * width, 0, sizeof(float) * (size_t)(rows.height * width));
  for (int y = searched.y; y < fb_rect_bottom(searched); y++)
    for (int x = 1, i = y * width + 1; x < width - 1; x++, i++) {
      if (v[i] - self->flat <= v[i - 1] ||
          v[i] - self->flat <= MAX(v[i + 1], MAX(v[i - width], v[i + width])))
        continue;
      const FbRect around = fb_rect_intersect(texels_around(self, x, y, REACH), rows);
      for (int j = around.y; j < fb_rect_bottom(around); j++)
        for (int at = j * width + around.x, end = at + around.width; at < end; at++)
          self->trust[at] += each;
      found = true;
    }
  if (!found)
    return;
  for (int i = rows.y * width; i < fb_rect_bottom(rows) * width; i++)
    self->trust[i] = CLAMP(self->trust[i] - 2 * each, 0, 1);
  self->has_detail = true;
}

// There, a texel that is not part of a solid surface takes the farthest depth around it.
static void shave(FbRect rows, FbScratch *scratch, void *data) {
  const Trimap *self = data;
  const int width = self->size.width;
  for (int i = rows.y * width; i < fb_rect_bottom(rows) * width; i++) {
    if (self->trust[i] == 0 || !self->steep[i])
      continue;
    const FbRect around = texels_around(self, i % width, i / width, 4);
    float lowest = self->given[i], solid = 0;
    for (int y = around.y; y < fb_rect_bottom(around); y++)
      for (int at = y * width + around.x, end = at + around.width; at < end; at++) {
        lowest = MIN(lowest, self->given[at]);
        solid = MAX(solid, self->steep[at] ? 0 : self->given[at]);
      }
    const bool beside_solid =
        solid > lowest + self->lowest && self->given[i] > lowest + 0.75F * (solid - lowest);
    self->values[i] = beside_solid ? MIN(self->given[i], solid + self->flat) : lowest;
  }
}

// ---- 2. The surfaces on both sides of a slope

static inline bool is_steep(float own, float left, float right, float above, float below,
                            float flat) {
  return (fabsf(left - own) > flat) | (fabsf(right - own) > flat) | (fabsf(above - own) > flat) |
         (fabsf(below - own) > flat);
}

static void mark_slopes(const Trimap *self, const float *values, FbRect rows) {
  const int width = self->size.width, last = width - 1;
  const float flat = self->flat;
  for (int y = rows.y; y < fb_rect_bottom(rows); y++) {
    const float *row = values + (ptrdiff_t)y * width;
    const float *above = y > 0 ? row - width : row;
    const float *below = y + 1 < self->size.height ? row + width : row;
    bool *restrict steep = self->steep + (ptrdiff_t)y * width;
    for (int x = 1; x < last; x++)
      steep[x] = is_steep(row[x], row[x - 1], row[x + 1], above[x], below[x], flat);
    for (int x = 0; x <= last; x += MAX(last, 1))
      steep[x] =
          is_steep(row[x], row[MAX(x - 1, 0)], row[MIN(x + 1, last)], above[x], below[x], flat);
  }
}

static void survey_given(FbRect rows, FbScratch *scratch, void *data) {
  Trimap *self = data;
  const ptrdiff_t first = (ptrdiff_t)rows.y * rows.width;
  memcpy(self->values + first, self->given + first,
         sizeof(float) * (size_t)(rows.height * rows.width));
  mark_slopes(self, self->given, rows);
  find_detail(self, rows);
}

static void survey_shaved(FbRect rows, FbScratch *scratch, void *data) {
  const Trimap *self = data;
  mark_slopes(self, self->values, rows);
}

// What the rays have found on one side, counted from the texel's own value.
typedef struct {
  float height, score; // of the flat surface whose height over its squared distance is greatest
  float ridge;         // of the highest texel within two steps, for what is too thin to be flat
} Finding;

// A stem or a small hole rises from `base` only to `top`, because it does not fill its texels. If
// that is most of the way to some surface in sight, it is taken for a part of that. A hole need get
// only halfway, as little else can be seen through one.
static float beyond_ridge(const Trimap *self, int x, int y, float base, float top) {
  float height = 1;
  for (int direction = 0; direction < 8; direction++)
    for (int count = 3; count <= 4 * LONGEST_RAY; count += 3) {
      const int i = step_from(self->size, x, y, direction, count);
      const float times = i < 0 || self->steep[i] ? 0 : (self->values[i] - base) / (top - base);
      height = times < (top < base ? 2 : 1.4F) ? MAX(height, times) : height;
    }
  return base + (top - base) * height;
}

// Returns whether it ends on a flat surface that is level with its start.
static bool cast_ray(const Trimap *self, int x, int y, int direction, Finding found[2]) {
  const float own = self->values[y * self->size.width + x];
  for (int count = 1; count <= LONGEST_RAY; count++) {
    const int i = step_from(self->size, x, y, direction, count);
    if (i < 0)
      break;
    const float height = fabsf(self->values[i] - own);
    Finding *side = &found[self->values[i] > own ? FB_SIDE_NEAR : FB_SIDE_FAR];
    // A ray that runs level along a ridge has left this slope.
    if (count > 2 && height < 3 * self->flat && self->trust[i] == 0)
      break;
    if (count <= 2)
      side->ridge = MAX(side->ridge, height);
    if (self->steep[i])
      continue;
    if (height <= self->flat * 1.5F)
      return count <= 2;
    const float score = height / (float)(count * count * (direction < 4 ? 1 : 2));
    if (score > side->score)
      *side = (Finding){height, score, side->ridge};
    break;
  }
  return false;
}

static Texel cast_rays(const Trimap *self, int x, int y) {
  const float own = self->values[y * self->size.width + x];
  Finding found[2] = {0};
  bool on_plateau = false;
  for (int direction = 0; direction < 8; direction++)
    on_plateau |= cast_ray(self, x, y, direction, found);
  const Finding up = found[FB_SIDE_NEAR], down = found[FB_SIDE_FAR];
  if (on_plateau || (up.score == 0 && down.score == 0))
    return (Texel){up.score > down.score ? own + up.height : own,
                   up.score > down.score ? own : own - down.height, INFINITY, -1};
  if (up.score == 0)
    return (Texel){beyond_ridge(self, x, y, own - down.height, own + up.ridge), own - down.height,
                   INFINITY, -1};
  return (Texel){own + up.height,
                 down.score > 0 ? own - down.height
                                : beyond_ridge(self, x, y, own + up.height, own - down.ridge),
                 INFINITY, -1};
}

// ---- 3. The outline

// How far it is to where the map's alpha crosses a half, if that is before the next texel. A plane,
// however steep, takes many equal steps. An edge takes most of its height in a few.
static float distance_to_crossing(const Trimap *self, int x, int y, Texel texel) {
  const int i = y * self->size.width + x;
  const float height = texel.near - texel.far;
  const float to_middle = (texel.near + texel.far) / 2 - self->values[i];
  float distance = INFINITY;
  // A low outline under hair must not cut that off from the tall one that it grows on.
  if (height < self->lowest * (self->trust[i] > 0 ? 5 : 1))
    return distance;
  for (int direction = 0; direction < 4; direction++) {
    const int next = step_from(self->size, x, y, direction, 1);
    const float step = next < 0 ? 0 : self->values[next] - self->values[i];
    if (fabsf(step) > 0.14F * height && (step > 0) == (to_middle >= 0) &&
        fabsf(step) >= fabsf(to_middle))
      distance = MIN(distance, to_middle / step);
  }
  return distance;
}

static void find_outline(FbRect rows, FbScratch *scratch, void *data) {
  Trimap *self = data;
  bool found = false;
  for (int y = rows.y; y < fb_rect_bottom(rows); y++)
    for (int x = 0, i = y * rows.width; x < rows.width; x++, i++) {
      Texel texel = {self->values[i], self->values[i], INFINITY, -1};
      if (self->steep[i]) {
        texel = cast_rays(self, x, y);
        texel.distance = distance_to_crossing(self, x, y, texel);
      }
      self->texels[i] = texel;
      self->outline[i] = texel.distance < INFINITY;
      found |= self->outline[i];
    }
  if (found)
    self->has_outline = true;
}

// ---- 4. The band

static inline uint8_t side_of_value(float value, Texel edge) {
  return (value - edge.far) / (edge.near - edge.far) > 0.5F ? ON_NEAR : ON_FAR;
}

// An outline needs a seed on both sides, or the one side's would spread across it. In a narrow
// notch the rays from one side find nothing flat, so that takes the other's surfaces.
static bool pair_with_neighbor(const Trimap *self, int x, int y) {
  static const int in_reading_order[] = {3, 1, 0, 2};
  const int i = y * self->size.width + x;
  for (int k = 0; k < 4; k++) {
    const int next = step_from(self->size, x, y, in_reading_order[k], 1);
    if (next < 0 || !self->outline[next])
      continue;
    const Texel edge = self->texels[next];
    if (side_of_value(self->values[i], edge) != side_of_value(self->values[next], edge)) {
      self->texels[i] = (Texel){edge.near, edge.far, 1 - edge.distance, -1};
      return true;
    }
  }
  return false;
}

static void sow_seeds(FbRect rows, FbScratch *scratch, void *data) {
  const Trimap *self = data;
  const int count = self->size.width * self->size.height, width = rows.width;
  const bool *outline = self->outline;
  for (int y = rows.y; y < fb_rect_bottom(rows); y++)
    for (int x = 0, i = y * width; x < width; x++, i++) {
      const bool beside = outline[MAX(i - 1, 0)] | outline[MIN(i + 1, count - 1)] |
                          outline[MAX(i - width, 0)] | outline[MIN(i + width, count - 1)];
      self->seeds[i] = outline[i] || (beside && pair_with_neighbor(self, x, y))
                           ? side_of_value(self->values[i], self->texels[i])
                           : OFF_BAND;
    }
}

// A tile's window has room for the tile, the margin from which seeds can reach it, and a border.
enum { BAND_REACH = OUTER_BAND + SKIRT, WINDOW_WIDTH = 256, BAND_TILE = 128 };

typedef struct {
  float distance; // below 0 for what no seed may enter
  int8_t dx, dy;  // from its seed
  bool queued;
} Reached;

typedef struct {
  FbRect window;
  Reached *cells;               // in rows of WINDOW_WIDTH
  int *queue, length, capacity; // a ring, which holds no cell twice
} Wave;

static Wave start_wave(const Trimap *self, FbRect tile, FbScratch *scratch) {
  const FbRect inner =
      fb_rect_intersect(fb_rect_grow(tile, BAND_REACH, BAND_REACH), fb_rect_of_size(self->size));
  const FbRect window = fb_rect_grow(inner, 1, 1);
  const int count = WINDOW_WIDTH * window.height;
  Wave wave = {window, fb_scratch_new(scratch, Reached, count), fb_scratch_new(scratch, int, count),
               .capacity = count};
  for (int j = 0; j < window.height; j++) {
    Reached *row = wave.cells + j * WINDOW_WIDTH;
    const bool inside = fb_rect_has_row(inner, window.y + j);
    for (int i = 0; i < window.width; i++)
      row[i] = (Reached){inside ? INFINITY : -1};
    row[0].distance = row[window.width - 1].distance = -1;
    for (int i = 1; inside && i <= inner.width; i++)
      if (self->seeds[(window.y + j) * self->size.width + window.x + i] != OFF_BAND) {
        row[i].distance = -1;
        wave.queue[wave.length++] = j * WINDOW_WIDTH + i;
      }
  }
  return wave;
}

// Each texel offers its seed to its neighbors, which keep the closest (Danielsson's propagation).
static void spread_wave(const Trimap *self, FbRect tile, Wave wave) {
  for (int head = 0, tail = wave.length; head != tail;
       head = head + 1 < wave.capacity ? head + 1 : 0) {
    const int at = wave.queue[head];
    const int x = wave.window.x + at % WINDOW_WIDTH, y = wave.window.y + at / WINDOW_WIDTH;
    const Reached from = wave.cells[at];
    wave.cells[at].queued = false;
    // In the margin it goes on only while the tile is within reach.
    const int outside = MAX(MAX(tile.x - x, x + 1 - fb_rect_right(tile)),
                            MAX(tile.y - y, y + 1 - fb_rect_bottom(tile)));
    const int seed = (y - from.dy) * self->size.width + x - from.dx;
    const float reach = (self->seeds[seed] == ON_NEAR ? INNER_BAND : OUTER_BAND) + SKIRT;
    const float start = self->texels[seed].distance;
    if (from.distance + (float)outside > BAND_REACH + 2)
      continue;
    for (int direction = 0; direction < 4; direction++) {
      const int next = at + steps[direction][1] * WINDOW_WIDTH + steps[direction][0];
      const int dx = from.dx + steps[direction][0], dy = from.dy + steps[direction][1];
      const float distance = start + sqrtf((float)(dx * dx + dy * dy));
      if (distance >= wave.cells[next].distance || distance > reach)
        continue;
      if (!wave.cells[next].queued) {
        wave.queue[tail] = next;
        tail = tail + 1 < wave.capacity ? tail + 1 : 0;
      }
      wave.cells[next] = (Reached){distance, (int8_t)dx, (int8_t)dy, true};
    }
  }
}

static void grow_band(FbRect tile, FbScratch *scratch, void *data) {
  const Trimap *self = data;
  const int width = self->size.width;
  const Wave wave = start_wave(self, tile, scratch);
  spread_wave(self, tile, wave);
  for (int y = tile.y; y < fb_rect_bottom(tile); y++) {
    const Reached *cell = wave.cells + (y - wave.window.y) * WINDOW_WIDTH + tile.x - wave.window.x;
    for (int i = y * width + tile.x, end = i + tile.width; i < end; i++, cell++) {
      const int seed = i - cell->dy * width - cell->dx;
      self->band[i] = self->seeds[seed];
      if (self->band[i] != OFF_BAND)
        self->texels[i].seed = seed;
      if (seed != i)
        self->texels[i].distance = cell->distance;
    }
  }
}

// A surface may be near at one outline and far at another. Where their bands meet on it, the prior
// jumps although the depth does not. So does the near side, where one thin thing runs into another.
static bool is_on_seam(const Trimap *self, int x, int y) {
  const int i = y * self->size.width + x, seed = self->texels[i].seed;
  const bool is_near = self->band[i] == ON_NEAR;
  for (int direction = 0; direction < 8; direction++) {
    const int next = step_from(self->size, x, y, direction, 1);
    if (next < 0 || self->band[next] == OFF_BAND)
      continue;
    if (self->band[next] == self->band[i]) {
      if (is_near && self->trust[i] == 0 &&
          fabsf(self->texels[i].near - self->texels[next].near) >
              2 * self->lowest + fabsf(self->values[i] - self->values[next]))
        return true;
      continue;
    }
    // On one outline, the near texel's surface is the far one's near side too.
    const Texel *back = &self->texels[is_near ? seed : self->texels[next].seed];
    const Texel *front = &self->texels[is_near ? self->texels[next].seed : seed];
    if (back->near < (front->near + front->far) / 2 || front->far > (back->near + back->far) / 2)
      return true;
  }
  return false;
}

// The nearest flat surface close by that lies between two others: 0 for none, and up to 1 as it
// approaches the near one. Bumps and dents on a single outline can look like a seam, but have none.
static float middle_surface(const Trimap *self, int x, int y) {
  const int width = self->size.width;
  const FbRect around = texels_around(self, x, y, 8);
  float near = 0, far = INFINITY;
  for (int j = around.y; j < fb_rect_bottom(around); j++)
    for (int at = j * width + around.x, end = at + around.width; at < end; at++)
      if (self->band[at] != OFF_BAND) {
        const Texel *seed = &self->texels[self->texels[at].seed];
        near = MAX(near, seed->near);
        far = MIN(far, seed->far);
      }
  const float limit = near - self->lowest;
  float highest = 0;
  for (int j = around.y; j < fb_rect_bottom(around); j++)
    for (int at = j * width + around.x, end = at + around.width; at < end; at++) {
      const float flat = self->values[at] * (float)(!self->steep[at] & (self->values[at] < limit));
      highest = MAX(highest, flat);
    }
  return highest > far + self->lowest ? (highest - far) / (near - far) : 0;
}

// ---- 5. The prior

static void write_texel(const Trimap *self, int x, int y) {
  const FbMatte *matte = self->matte;
  const int i = y * self->size.width + x;
  const FbMatteConstants *k = &fb_matte_constants;
  const Texel texel = self->texels[i], seed = self->texels[texel.seed];
  const bool is_near = self->band[i] == ON_NEAR;
  const float band = is_near ? INNER_BAND : OUTER_BAND;
  // Past the outline's own slope, what the rays found belongs to some other slope.
  const float own = texel.distance > SLOPE_REACH ? self->values[i]
                    : is_near                    ? texel.near
                                                 : texel.far;
  const float near = is_near ? own : seed.near, far = is_near ? seed.far : own;
  const float alpha =
      near > far ? CLAMP((self->given[i] - far) / (near - far), 0, 1) : (float)is_near;

  // All doubt fades out over the last third of the band, so that its end cannot show.
  const float doubt = CLAMP(3 * (1 - texel.distance / band), 0, 1);
  const float depth = (is_near ? texel.distance : -texel.distance) - k->shift;
  const float logistic = fabsf(depth) > 25 * k->uncertainty
                             ? (float)(depth > 0)
                             : 1 / (1 + expf(-depth / k->uncertainty));
  const float odds = k->mixed * expf(-texel.distance / (is_near ? k->inward : k->outward)) +
                     (is_near ? 0 : k->stray) + k->partial * alpha * (1 - alpha);
  fb_plane(matte->priors, FB_PRIOR_NEAR)[i] = (float)is_near + doubt * (logistic - (float)is_near);
  fb_plane(matte->priors, FB_PRIOR_MIXED)[i] = doubt * doubt * odds;
  fb_plane(matte->priors, FB_PRIOR_ALPHA)[i] = alpha;
  fb_plane(matte->priors, FB_PRIOR_OUTSIDE)[i] =
      is_near ? 0 : CLAMP(texel.distance / 1.5F - 0.5F, 0, 1) * (1 - self->trust[i]);
  fb_plane(matte->priors, FB_PRIOR_TRUST)[i] = self->trust[i];
  fb_plane(matte->priors, FB_PRIOR_THIN)[i] =
      is_near ? 0 : CLAMP((texel.distance - k->thin_from) / k->thin_over, 0, 1);
  // A low edge in the background must not spoil the subject's outline where it runs into that.
  const float middle = is_on_seam(self, x, y) ? middle_surface(self, x, y) : 0;
  self->junctions[i] = middle > 0.45F;
  if (texel.distance < band && near - far > self->lowest / 2 && middle == 0) {
    self->rough[FB_SIDE_NEAR][i] = near;
    self->rough[FB_SIDE_FAR][i] = far;
  }
}

static void write_priors(FbRect rows, FbScratch *scratch, void *data) {
  const Trimap *self = data;
  const ptrdiff_t first = (ptrdiff_t)rows.y * rows.width;
  const size_t count = (size_t)rows.height * (size_t)rows.width;
  for (int plane = 0; plane < FB_N_PRIORS; plane++)
    memset(fb_plane(self->matte->priors, plane) + first, 0, count * sizeof(float));
  for (int side = 0; side < 2; side++)
    memset(self->rough[side] + first, 0, count * sizeof(float));
  memset(self->junctions + first, 0, count);
  for (int y = rows.y; y < fb_rect_bottom(rows); y++)
    for (int x = 0; x < rows.width; x++)
      if (self->band[y * rows.width + x] != OFF_BAND)
        write_texel(self, x, y);
}

// A round thing falls away steeply at its outline, so the depths that the rays found there vary
// from texel to texel, which would show as patches of blur. Each becomes the mean of those around
// it that are on the same surface.
//
// Where three surfaces meet, two color models cannot tell them apart, so the map's own depth holds.
static void smooth_texel(const Trimap *self, int x, int y, float sides[2]) {
  const int width = self->size.width, i = y * width + x;
  const float *nears = self->rough[FB_SIDE_NEAR], *fars = self->rough[FB_SIDE_FAR];
  const float tolerance = 0.3F * (nears[i] - fars[i]);
  const FbRect around = texels_around(self, x, y, 2);
  float sums[2] = {0};
  int counts[2] = {0};
  bool at_junction = false;
  for (int j = around.y; j < fb_rect_bottom(around); j++)
    for (int at = j * width + around.x, end = at + around.width; at < end; at++) {
      for (int side = 0; side < 2; side++) {
        const float value = self->rough[side][at];
        const int counts_in = (nears[at] > 0) & (fabsf(value - sides[side]) < tolerance);
        sums[side] += (float)counts_in * value;
        counts[side] += counts_in;
      }
      at_junction |= self->junctions[at];
    }
  for (int side = 0; side < 2; side++)
    sides[side] = at_junction && self->trust[i] == 0 ? 0 : sums[side] / (float)counts[side];
}

static void smooth_sides(FbRect rows, FbScratch *scratch, void *data) {
  const Trimap *self = data;
  float *nears = fb_plane(self->matte->sides, FB_SIDE_NEAR);
  float *fars = fb_plane(self->matte->sides, FB_SIDE_FAR);
  for (int y = rows.y; y < fb_rect_bottom(rows); y++)
    for (int x = 0, i = y * rows.width; x < rows.width; x++, i++) {
      float sides[] = {self->rough[FB_SIDE_NEAR][i], self->rough[FB_SIDE_FAR][i]};
      if (sides[FB_SIDE_NEAR] > 0 && self->texels[i].distance < 6)
        smooth_texel(self, x, y, sides);
      nears[i] = sides[FB_SIDE_NEAR];
      fars[i] = sides[FB_SIDE_FAR];
    }
}

// ---- The steps

// One block holds them all, which the caller frees as `texels`.
static bool allocate_planes(Trimap *self, GError **error) {
  const size_t count = (size_t)self->size.width * (size_t)self->size.height;
  float **const floats[] = {&self->values, &self->trust, &self->rough[0], &self->rough[1]};
  self->texels =
      fb_alloc(count * (sizeof(Texel) + G_N_ELEMENTS(floats) * sizeof(float) + 5), error);
  if (!self->texels)
    return false;
  float *next = (float *)(self->texels + count);
  for (size_t i = 0; i < G_N_ELEMENTS(floats); i++, next += count)
    *floats[i] = next;
  self->steep = (bool *)next;
  self->outline = self->steep + count;
  self->junctions = self->outline + count;
  self->seeds = (uint8_t *)(self->junctions + count);
  self->band = self->seeds + count;
  return true;
}

static bool over_rows(Trimap *self, FbTileFunc func, const FbJob *job, GError **error) {
  return fb_parallel_tiles(fb_rect_of_size(self->size), (FbSize){self->size.width, 16}, func, self,
                           job->cancellable, error);
}

static bool make_trimap(Trimap *self, const FbJob *job, GError **error) {
  FbMatte *matte = self->matte;
  if (!over_rows(self, survey_given, job, error) ||
      (self->has_detail &&
       (!over_rows(self, shave, job, error) || !over_rows(self, survey_shaved, job, error))) ||
      !over_rows(self, find_outline, job, error))
    return false;
  return !self->has_outline ||
         (over_rows(self, sow_seeds, job, error) &&
          fb_parallel_tiles(fb_rect_of_size(self->size), (FbSize){BAND_TILE, BAND_TILE / 2},
                            grow_band, self, job->cancellable, error) &&
          fb_planes_init(&matte->priors, self->size, FB_N_PRIORS, error) &&
          over_rows(self, write_priors, job, error) &&
          fb_planes_init(&matte->sides, self->size, 2, error) &&
          over_rows(self, smooth_sides, job, error));
}

bool fb_trimap_init(FbMatte *matte, const FbJob *job, const FbDepth *depth, GError **error) {
  g_autofree float *given = fb_depth_read_texels(depth, job->cancellable, error);
  const float scale = fb_depth_span(depth);
  Trimap self = {fb_depth_texels(depth), given, flat_step * scale, FB_LOWEST_OUTLINE * scale,
                 matte};
  matte->tolerance = self.flat / 2;
  const bool done = given && allocate_planes(&self, error) && make_trimap(&self, job, error);
  fb_free(self.texels);
  return done;
}

FbRect fb_trimap_unknown(const FbMatte *matte, FbRect texels) {
  const FbPlanes sides = matte->sides;
  texels = fb_rect_intersect(texels, fb_rect_of_size(sides.size));
  FbRect bounds = {0};
  for (int y = texels.y; y < fb_rect_bottom(texels); y++) {
    const float *near = fb_plane(sides, FB_SIDE_NEAR) + (ptrdiff_t)y * sides.size.width;
    int left = texels.x, right = fb_rect_right(texels);
    // Most rows have none, which their bits tell faster. No side is ever −0.
    uint32_t any = 0;
    for (int x = left; x < right; x++)
      any |= ((const uint32_t *)near)[x];
    if (!any)
      continue;
    while (near[left] == 0)
      left++;
    while (near[right - 1] == 0)
      right--;
    bounds = fb_rect_union(bounds, (FbRect){left, y, right - left, 1});
  }
  return bounds;
}
