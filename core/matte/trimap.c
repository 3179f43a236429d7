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

// In texels. The skirt only carries the prior on, for the filters that reach out of the band.
enum { LONGEST_RAY = 6, INNER_BAND = 6, OUTER_BAND = 20, SKIRT = 4 };

// As fractions of the scene's range of 1/z. An 8-bit map's levels are 0.004 apart, and a floor that
// spans a map of 100 texels rises by 0.01 for each. Below the lowest edge, the two sides' blur or
// color differ too little for a matte to show.
static const float flat_step = 0.015F, lowest_edge = 0.05F;

typedef struct {
  float near, far; // equal, for a texel that is on no edge
  float distance;  // to the outline
  int32_t seed;    // the closest texel that is on an outline, or −1
} Texel;

typedef struct {
  FbSize size;
  const float *given; // 1/z
  float *values;      // the same without hair
  float *trust;
  float flat, lowest; // the two fractions above, as values
  bool *steep, *junctions;
  Texel *texels;
  FbMatte *matte;
  GArray *queue; // of the texels in the band, some of them twice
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
static bool find_detail(const Trimap *self) {
  enum { REACH = 6 };
  const int width = self->size.width;
  const float *v = self->given, each = fb_matte_constants.detail;
  bool found = false;
  for (int y = 1; y < self->size.height - 1; y++)
    for (int x = 1, i = y * width + 1; x < width - 1; x++, i++) {
      if (v[i] - self->flat <= MAX(MAX(v[i - 1], v[i + 1]), MAX(v[i - width], v[i + width])))
        continue;
      const FbRect around = texels_around(self, x, y, REACH);
      for (int j = around.y; j < fb_rect_bottom(around); j++)
        for (int at = j * width + around.x, end = at + around.width; at < end; at++)
          self->trust[at] += each;
      found = true;
    }
  for (int i = 0; found && i < width * self->size.height; i++)
    self->trust[i] = CLAMP(self->trust[i] - 2 * each, 0, 1);
  return found;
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

static void mark_steep(FbRect rows, FbScratch *scratch, void *data) {
  const Trimap *self = data;
  const int width = self->size.width;
  for (int y = rows.y; y < fb_rect_bottom(rows); y++) {
    const float *row = self->values + (ptrdiff_t)y * width;
    const float *above = y > 0 ? row - width : row;
    const float *below = y + 1 < self->size.height ? row + width : row;
    for (int x = 0; x < width; x++) {
      const float across =
          MAX(fabsf(row[MAX(x - 1, 0)] - row[x]), fabsf(row[MIN(x + 1, width - 1)] - row[x]));
      const float down = MAX(fabsf(above[x] - row[x]), fabsf(below[x] - row[x]));
      self->steep[y * width + x] = MAX(across, down) > self->flat;
      self->texels[y * width + x] = (Texel){row[x], row[x], INFINITY, -1};
    }
  }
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

static void find_sides(FbRect rows, FbScratch *scratch, void *data) {
  const Trimap *self = data;
  for (int y = rows.y; y < fb_rect_bottom(rows); y++)
    for (int x = 0, i = y * self->size.width; x < self->size.width; x++, i++)
      if (self->steep[i])
        self->texels[i] = cast_rays(self, x, y);
}

static inline float map_alpha(const Trimap *self, int i) {
  return (self->values[i] - self->texels[i].far) / (self->texels[i].near - self->texels[i].far);
}

// ---- 3. The outline

// A plane, however steep, takes many equal steps. An edge takes most of its height in a few.
static void find_outline(const Trimap *self) {
  for (int y = 0, i = 0; y < self->size.height; y++)
    for (int x = 0; x < self->size.width; x++, i++) {
      Texel *texel = &self->texels[i];
      // A low outline under hair must not cut that off from the tall one that it grows on.
      if (texel->near - texel->far < self->lowest * (self->trust[i] > 0 ? 5 : 1))
        continue;
      const float to_middle = (texel->near + texel->far) / 2 - self->values[i];
      for (int direction = 0; direction < 4; direction++) {
        const int next = step_from(self->size, x, y, direction, 1);
        const float step = next < 0 ? 0 : self->values[next] - self->values[i];
        if (fabsf(step) > 0.14F * (texel->near - texel->far) && (step > 0) == (to_middle >= 0) &&
            fabsf(step) >= fabsf(to_middle))
          texel->distance = MIN(texel->distance, to_middle / step);
      }
      if (isfinite(texel->distance)) {
        texel->seed = i;
        g_array_append_val(self->queue, i);
      }
    }
}

// ---- 4. The band

static inline bool seed_is_near(const Trimap *self, int seed) {
  return map_alpha(self, seed) > 0.5F;
}

// An outline needs a seed on both sides, or the one side's would spread across it. In a narrow
// notch the rays from one side find nothing flat, so that takes the other's surfaces.
static void pair_seeds(const Trimap *self) {
  const int width = self->size.width;
  for (unsigned at = 0, count = self->queue->len; at < count; at++) {
    const int seed = g_array_index(self->queue, int, at);
    const Texel own = self->texels[seed];
    for (int direction = 0; direction < 4; direction++) {
      const int next = step_from(self->size, seed % width, seed / width, direction, 1);
      if (next < 0 || self->texels[next].seed >= 0 ||
          (self->values[next] > (own.near + own.far) / 2) == seed_is_near(self, seed))
        continue;
      self->texels[next] = (Texel){own.near, own.far, 1 - own.distance, next};
      g_array_append_val(self->queue, next);
    }
  }
}

// Each texel offers its seed to its neighbors, which keep the closest (Danielsson's propagation).
static void grow_band(const Trimap *self) {
  const int width = self->size.width;
  for (unsigned at = 0; at < self->queue->len; at++) {
    const int i = g_array_index(self->queue, int, at), seed = self->texels[i].seed;
    const int x = i % width, y = i / width, from_x = x - seed % width, from_y = y - seed / width;
    const float reach = (seed_is_near(self, seed) ? INNER_BAND : OUTER_BAND) + SKIRT;
    for (int direction = 0; direction < 4; direction++) {
      const int next = step_from(self->size, x, y, direction, 1);
      const int dx = from_x + steps[direction][0], dy = from_y + steps[direction][1];
      const float distance = self->texels[seed].distance + sqrtf((float)(dx * dx + dy * dy));
      if (next < 0 || self->texels[next].seed == next || distance > reach ||
          distance >= self->texels[next].distance)
        continue;
      self->texels[next].distance = distance;
      self->texels[next].seed = seed;
      g_array_append_val(self->queue, next);
    }
  }
}

// A surface may be near at one outline and far at another. Where their bands meet on it, the prior
// jumps although the depth does not. So does the near side, where one thin thing runs into another.
static bool is_on_seam(const Trimap *self, int i) {
  const int seed = self->texels[i].seed;
  for (int direction = 0; direction < 8; direction++) {
    const int next =
        step_from(self->size, i % self->size.width, i / self->size.width, direction, 1);
    const int other = next < 0 ? -1 : self->texels[next].seed;
    if (other < 0)
      continue;
    if (seed_is_near(self, seed) == seed_is_near(self, other)) {
      const float step = fabsf(self->texels[i].near - self->texels[next].near);
      if (seed_is_near(self, seed) && self->trust[i] == 0 &&
          step > 2 * self->lowest + fabsf(self->values[i] - self->values[next]))
        return true;
      continue;
    }
    // On one outline, the near texel's surface is the far one's near side too.
    const Texel *back = &self->texels[seed_is_near(self, seed) ? seed : other];
    const Texel *front = &self->texels[seed_is_near(self, seed) ? other : seed];
    if (back->near < (front->near + front->far) / 2 || front->far > (back->near + back->far) / 2)
      return true;
  }
  return false;
}

// The nearest flat surface close by that lies between two others: 0 for none, and up to 1 as it
// approaches the near one. Bumps and dents on a single outline can look like a seam, but have none.
static float middle_surface(const Trimap *self, int i) {
  const int width = self->size.width;
  const FbRect around = texels_around(self, i % width, i / width, 8);
  float near = 0, far = INFINITY, middle = 0;
  for (int pass = 0; pass < 2; pass++)
    for (int y = around.y; y < fb_rect_bottom(around); y++)
      for (int at = y * width + around.x, end = at + around.width; at < end; at++) {
        const int seed = self->texels[at].seed;
        near = seed < 0 ? near : fmaxf(near, self->texels[seed].near);
        far = seed < 0 ? far : fminf(far, self->texels[seed].far);
        if (pass == 1 && !self->steep[at] && self->values[at] < near - self->lowest &&
            self->values[at] > far + self->lowest)
          middle = fmaxf(middle, (self->values[at] - far) / (near - far));
      }
  return middle;
}

// ---- 5. The prior

static void write_texel(const Trimap *self, const FbMatte *matte, int i) {
  const FbMatteConstants *k = &fb_matte_constants;
  const Texel texel = self->texels[i], seed = self->texels[texel.seed];
  const bool is_near = seed_is_near(self, texel.seed);
  const float band = is_near ? INNER_BAND : OUTER_BAND;
  const float near = is_near ? texel.near : seed.near, far = is_near ? seed.far : texel.far;
  const float alpha =
      near > far ? CLAMP((self->given[i] - far) / (near - far), 0, 1) : (float)is_near;

  // All doubt fades out over the last third of the band, so that its end cannot show.
  const float doubt = CLAMP(3 * (1 - texel.distance / band), 0, 1);
  const float depth = (is_near ? texel.distance : -texel.distance) - k->shift;
  const float logistic = 1 / (1 + expf(-depth / k->uncertainty));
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
  const float middle = is_on_seam(self, i) ? middle_surface(self, i) : 0;
  self->junctions[i] = middle > 0.45F;
  if (texel.distance < band && near - far > self->lowest / 2 && middle == 0) {
    fb_plane(matte->sides, FB_SIDE_NEAR)[i] = near;
    fb_plane(matte->sides, FB_SIDE_FAR)[i] = far;
  }
}

// A round thing falls away steeply at its outline, so the depths that the rays found there vary
// from texel to texel, which would show as patches of blur. Each becomes the mean of those around
// it that are on the same surface.
//
// Where three surfaces meet, two color models cannot tell them apart, so the map's own depth holds.
static void smooth_sides(FbRect rows, FbScratch *scratch, void *data) {
  const Trimap *self = data;
  const float *const sides[] = {fb_plane(self->matte->sides, 0), fb_plane(self->matte->sides, 1)};
  for (int i = rows.y * rows.width; i < fb_rect_bottom(rows) * rows.width; i++) {
    const float gap = sides[FB_SIDE_NEAR][i] - sides[FB_SIDE_FAR][i];
    if (gap == 0)
      continue;
    const int reach = self->texels[i].distance < 6 ? 2 : 0;
    const FbRect around = texels_around(self, i % rows.width, i / rows.width, reach);
    float sums[2] = {0}, counts[2] = {0};
    bool at_junction = false;
    for (int y = around.y; y < fb_rect_bottom(around); y++)
      for (int at = y * rows.width + around.x, end = at + around.width; at < end; at++)
        for (int side = 0; side < 2; side++) {
          const float counts_in =
              sides[FB_SIDE_NEAR][at] > 0 && fabsf(sides[side][at] - sides[side][i]) < 0.3F * gap;
          sums[side] += counts_in * sides[side][at];
          counts[side] += counts_in;
          at_junction |= self->junctions[at];
        }
    at_junction = at_junction && self->trust[i] == 0;
    self->texels[i].near = at_junction ? 0 : sums[FB_SIDE_NEAR] / counts[FB_SIDE_NEAR];
    self->texels[i].far = at_junction ? 0 : sums[FB_SIDE_FAR] / counts[FB_SIDE_FAR];
  }
}

static void write_priors(FbRect rows, FbScratch *scratch, void *data) {
  const Trimap *self = data;
  for (int i = rows.y * rows.width; i < fb_rect_bottom(rows) * rows.width; i++)
    if (self->texels[i].seed >= 0)
      write_texel(self, self->matte, i);
}

bool fb_trimap_init(FbMatte *matte, const FbJob *job, const FbDepth *depth, bool *found,
                    GError **error) {
  const FbSize size = fb_depth_texels(depth);
  const size_t count = (size_t)size.width * (size_t)size.height;
  g_autofree float *given = fb_depth_read_texels(depth, job->cancellable, error);
  if (!given)
    return false;
  g_autofree float *values = g_memdup2(given, count * sizeof *given);
  g_autofree float *trust = g_new0(float, count);
  g_autofree bool *steep = g_new(bool, count);
  g_autofree bool *junctions = g_new0(bool, count);
  g_autofree Texel *texels = g_new(Texel, count);
  g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(int));
  const float scale = fb_depth_span(depth);
  Trimap self = {size,      given,  values, trust, flat_step * scale, lowest_edge * scale, steep,
                 junctions, texels, matte,  queue};
  const FbRect whole = fb_rect_of_size(size);
  const FbSize rows = {size.width, 16};
  GCancellable *cancellable = job->cancellable;
  if (!fb_parallel_tiles(whole, rows, mark_steep, &self, cancellable, error) ||
      (find_detail(&self) &&
       (!fb_parallel_tiles(whole, rows, shave, &self, cancellable, error) ||
        !fb_parallel_tiles(whole, rows, mark_steep, &self, cancellable, error))) ||
      !fb_parallel_tiles(whole, rows, find_sides, &self, cancellable, error))
    return false;
  find_outline(&self);
  *found = queue->len > 0;
  if (!*found)
    return true;
  pair_seeds(&self);
  grow_band(&self);
  if (!fb_planes_init(&matte->sides, size, 2, error) ||
      !fb_planes_init(&matte->priors, size, FB_N_PRIORS, error) ||
      !fb_parallel_tiles(whole, rows, write_priors, &self, cancellable, error) ||
      !fb_parallel_tiles(whole, rows, smooth_sides, &self, cancellable, error))
    return false;
  float *nears = fb_plane(matte->sides, FB_SIDE_NEAR), *fars = fb_plane(matte->sides, FB_SIDE_FAR);
  for (size_t i = 0; i < count; i++)
    if (nears[i] > 0) {
      nears[i] = texels[i].near;
      fars[i] = texels[i].far;
    }
  matte->tolerance = self.flat / 2;
  return true;
}

bool fb_trimap_is_unknown(const FbMatte *matte, FbSize size, FbRect rect) {
  const FbRect texels = fb_samples_under(rect, size, matte->sides.size);
  for (int y = texels.y; y < fb_rect_bottom(texels); y++) {
    const float *near =
        fb_plane(matte->sides, FB_SIDE_NEAR) + (ptrdiff_t)y * matte->sides.size.width;
    for (int x = texels.x; x < fb_rect_right(texels); x++)
      if (near[x] > 0)
        return true;
  }
  return false;
}
