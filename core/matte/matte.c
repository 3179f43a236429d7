// SPDX-License-Identifier: GPL-3.0-or-later
// A matte as stages. A view is worked out in blocks, as tiles ask for them, and only the blocks on
// an outline take any time or memory.
#include "core/matte/private.h"

bool fb_planes_init(FbPlanes *planes, FbSize size, int count, GError **error) {
  // Upsampling reads a pair of values, even of a plane that is one wide.
  const size_t bytes =
      sizeof(float) * ((size_t)count * (size_t)size.width * (size_t)size.height + 1);
  *planes = (FbPlanes){size, fb_alloc(bytes, error)};
  return planes->values && memset(planes->values, 0, bytes);
}

static void matte_clear(void *data) {
  const FbMatte *matte = data;
  fb_free(matte->sides.values);
  fb_free(matte->priors.values);
  fb_free(matte->models.values);
}

static void matte_unref(void *matte) {
  g_atomic_rc_box_release_full(matte, matte_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbMatte, matte_unref)

// A map without outlines gives a matte without planes.
static FbMatte *matte_get(const FbJob *job, const FbDepth *depth, GError **error) {
  g_autofree char *key = fb_depth_key(depth);
  g_autoptr(FbMatte) matte = fb_memo_find(job->memo, "matte", key);
  if (matte)
    return g_steal_pointer(&matte);
  matte = g_atomic_rc_box_new0(FbMatte);
  bool found = false;
  if (!fb_trimap_init(matte, job, depth, &found, error) ||
      (found && !fb_color_models_init(matte, job, error)))
    return NULL;
  fb_memo_keep(job->memo, "matte", key, matte, matte_unref);
  return g_steal_pointer(&matte);
}

// ---- Blocks

enum { SIDE = 64, MOST_BLOCKS = 512 }; // 25 MB

typedef struct {
  float z[2][SIDE * SIDE]; // by side
  uint8_t shares[4 * SIDE * SIDE + 4 * FB_ROW_SLACK];
  bool mixed; // some pixel is
} Block;

// The one stage that the others read. It fills no tiles itself.
typedef struct {
  FbStage stage; // inputs: the map's own z, and the picture, which is premultiplied and extended
  FbMatte *matte;
  FbSize size;
  int columns;
  FbBlockCache *blocks;
} Blocks;

// The near side's 1/z at a place on the grid: bilinear, among the texels that are on the surface of
// the `closest`.
static float interpolate_near(const FbMatte *matte, float x, float y, float closest, float gap) {
  const FbSize size = matte->sides.size;
  const int left = (int)(x + 0.5F) - 1, top = (int)(y + 0.5F) - 1;
  const float across = x - 0.5F - (float)left, down = y - 0.5F - (float)top;
  float sum = 0;
  for (int i = 0; i < 4; i++) {
    const float value =
        fb_plane(matte->sides, FB_SIDE_NEAR)[CLAMP(top + i / 2, 0, size.height - 1) * size.width +
                                             CLAMP(left + i % 2, 0, size.width - 1)];
    sum += (i % 2 ? across : 1 - across) * (i / 2 ? down : 1 - down) *
           (value > 0 && fabsf(value - closest) < 0.3F * gap ? value : closest);
  }
  return sum;
}

// Gives each pixel of a row of the block its two depths, and makes alpha 0 unless it is mixed.
// `texels` are the pixels' columns on the grid. Returns whether it differs from the map's `own` z.
static bool assign_depths(const Blocks *self, const FbPatch *patch, FbRect row, const int *texels,
                          const float *own, Block *block) {
  const FbMatte *matte = self->matte;
  const FbSize grid = matte->sides.size;
  const float across = (float)grid.width / (float)self->size.width;
  const float down = (float)grid.height / (float)self->size.height;
  const ptrdiff_t start =
      (ptrdiff_t)grid.width * fb_nearest_sample(row.y, self->size.height, grid.height);
  const float *nears = fb_plane(matte->sides, FB_SIDE_NEAR) + start;
  const float *fars = fb_plane(matte->sides, FB_SIDE_FAR) + start;
  const int at = (row.y - patch->rect.y) * patch->stride + row.x - patch->rect.x;
  const float *odds = patch->priors[FB_PRIOR_MIXED] + at;
  float *alphas = patch->alpha + at;
  bool changed = false;
  for (int x = 0, i = row.y % SIDE * SIDE; x < row.width; x++, i++) {
    const float near = nears[texels[x]], far = fars[texels[x]], z = own[x], alpha = alphas[x];
    const bool shows_near = near > 0 && alpha > 0.002F, shows_far = near > 0 && alpha < 0.998F;
    float near_z = z, far_z = z;
    if (shows_far && fabsf(1 / z - far) >= matte->tolerance)
      far_z = 1 / far;
    if (shows_near) {
      // Right at its outline, the near side's own depth is too noisy to use.
      const float smooth = interpolate_near(matte, ((float)(row.x + x) + 0.5F) * across,
                                            ((float)row.y + 0.5F) * down, near, near - far);
      const float agreement = 2 - 2 * fabsf(1 / z - smooth) / matte->tolerance;
      const float kept = CLAMP(agreement, 0, 1) * MAX(1 - 8 * odds[x], 0);
      near_z = 1 / (smooth + kept * (1 / z - smooth));
    }
    block->z[FB_SIDE_NEAR][i] = shows_near ? near_z : far_z;
    block->z[FB_SIDE_FAR][i] = shows_far ? far_z : near_z;
    alphas[x] = shows_near && shows_far ? alpha : 0;
    block->mixed |= shows_near && shows_far;
    changed |= shows_near || far_z != z;
  }
  return changed;
}

static void store_shares(const FbPatch *patch, FbRect rect, Block *block) {
  for (int y = 0; y < rect.height; y++) {
    const int at = (rect.y + y - patch->rect.y) * patch->stride + rect.x - patch->rect.x;
    uint8_t *shares = block->shares + (ptrdiff_t)4 * SIDE * y;
    for (int x = 0; x < rect.width; x++)
      for (int c = 0; c < 4; c++)
        shares[4 * x + c] =
            (uint8_t)((c < 3 ? patch->colors[c] : patch->alpha)[at + x] * 255 + 0.5F);
  }
}

static FbRect block_rect(const Blocks *self, int number) {
  return fb_rect_intersect(
      (FbRect){number % self->columns * SIDE, number / self->columns * SIDE, SIDE, SIDE},
      fb_rect_of_size(self->size));
}

// NULL where the map's own z holds.
static void *make_matte_block(const void *data, int number, FbScratch *scratch) {
  const Blocks *self = data;
  const FbRect rect = block_rect(self, number);
  if (!fb_trimap_is_unknown(self->matte, self->size, rect))
    return NULL;
  const int margin = fb_patch_margin(self->matte, self->size);
  FbPatch patch =
      fb_patch_new(scratch, self->matte, self->size, fb_rect_grow(rect, margin, margin));
  const FbTile picture =
      fb_stage_read(self->stage.inputs[1], scratch,
                    (FbRect){patch.rect.x, patch.rect.y, patch.stride, patch.rect.height});
  for (int y = 0; y < patch.rect.height; y++)
    fb_matte_kernels()->take_colors(fb_tile_row(&picture, patch.rect.y + y), &patch,
                                    y * patch.stride, patch.stride);
  fb_patch_estimate(&patch, scratch, self->matte, self->size);

  const FbTile own = fb_stage_read(self->stage.inputs[0], scratch, rect);
  Block *block = memset(fb_scratch_new(scratch, Block, 1), 0, sizeof *block);
  int texels[SIDE];
  for (int x = 0; x < rect.width; x++)
    texels[x] = fb_nearest_sample(rect.x + x, self->size.width, self->matte->sides.size.width);
  bool changed = false;
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    changed |= assign_depths(self, &patch, (FbRect){rect.x, y, rect.width, 1}, texels,
                             fb_tile_row(&own, y), block);
  if (!changed)
    return NULL;
  if (block->mixed) {
    fb_patch_split(&patch, scratch, self->matte, self->size);
    store_shares(&patch, rect, block);
  }
  return g_atomic_rc_box_dup(sizeof *block, block);
}

static void blocks_clear(FbStage *stage) {
  fb_block_cache_unref(((Blocks *)stage)->blocks);
  matte_unref(((Blocks *)stage)->matte);
}

// Steps through the blocks that `rect` touches, in reading order.
typedef struct {
  const Blocks *blocks;
  FbRect rect;
  int step;
  FbRect part;  // of `rect`
  Block *block; // that holds it, or NULL
} Visit;

static bool visit_next(Visit *visit, FbScratch *scratch) {
  const FbRect rect = visit->rect;
  const int left = rect.x / SIDE, columns = (fb_rect_right(rect) - 1) / SIDE + 1 - left;
  const int row = rect.y / SIDE + visit->step / columns;
  const int number = row * visit->blocks->columns + left + visit->step++ % columns;
  g_clear_pointer(&visit->block, g_atomic_rc_box_release);
  if (row * SIDE >= fb_rect_bottom(rect))
    return false;
  visit->part = fb_rect_intersect(block_rect(visit->blocks, number), rect);
  visit->block =
      fb_block_cache_get(visit->blocks->blocks, number, make_matte_block, visit->blocks, scratch);
  return true;
}

// ---- The stages

typedef struct {
  FbDepthStage stage;
  int side;
} SheetStage;

// The map's own z is slow to read on an outline, so it is read only where no block has it.
static void sheet_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Blocks *blocks = (const Blocks *)stage->inputs[0];
  FbRect plain = {0};
  for (Visit visit = {blocks, tile->rect}; visit_next(&visit, scratch);) {
    const FbRect part = visit.part;
    if (!visit.block)
      plain = fb_rect_union(plain, part);
    if (!fb_rect_is_empty(plain) &&
        (visit.block || fb_rect_right(part) == fb_rect_right(tile->rect))) {
      const FbTile own = fb_tile_part(tile, plain);
      fb_stage_fill(blocks->stage.inputs[0], scratch, &own);
      plain = (FbRect){0};
    }
    for (int y = part.y; visit.block && y < fb_rect_bottom(part); y++)
      memcpy(fb_tile_at(tile, part.x, y),
             &visit.block->z[((const SheetStage *)stage)->side][y % SIDE * SIDE + part.x % SIDE],
             sizeof(float) * (size_t)part.width);
  }
}

static FbDepthBounds sheet_bounds(const FbStage *stage, FbRect rect) {
  const Blocks *blocks = (const Blocks *)stage->inputs[0];
  const FbPlanes sides = blocks->matte->sides;
  const FbRect texels =
      fb_rect_intersect(fb_rect_grow(fb_samples_under(rect, blocks->size, sides.size), 1, 1),
                        fb_rect_of_size(sides.size));
  FbDepthBounds bounds = fb_depth_stage_bounds(blocks->stage.inputs[0], rect);
  for (int y = texels.y; y < fb_rect_bottom(texels); y++)
    for (int x = texels.x, i = y * sides.size.width + x; x < fb_rect_right(texels); x++, i++) {
      const float near = fb_plane(sides, FB_SIDE_NEAR)[i], far = fb_plane(sides, FB_SIDE_FAR)[i];
      if (near == 0)
        continue;
      bounds.nearest = MIN(bounds.nearest, 1 / near);
      bounds.farthest = MAX(bounds.farthest, 1 / (far > 0 ? far : near));
      bounds.sky = bounds.sky || far == 0;
    }
  return bounds;
}

static FbStage *sheet_stage(FbStage *blocks, int side) {
  static const FbStageClass class = {.fill = sheet_fill};
  SheetStage *self = fb_stage_new(SheetStage, &class, fb_stage_ref(blocks));
  self->stage.bounds = sheet_bounds;
  self->side = side;
  return &self->stage.stage;
}

static void shares_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  for (Visit visit = {(const Blocks *)stage->inputs[0], tile->rect}; visit_next(&visit, scratch);) {
    const FbTile part = fb_tile_part(tile, visit.part);
    if (!visit.block)
      fb_tile_clear(&part);
    for (int y = part.rect.y; visit.block && y < fb_rect_bottom(part.rect); y++)
      fb_codec_kernels()->bytes_to_floats(
          &visit.block->shares[(ptrdiff_t)4 * (y % SIDE * SIDE + part.rect.x % SIDE)],
          fb_tile_row(&part, y), 4 * part.rect.width);
  }
}

static bool shares_are_blank(const FbStage *stage, FbScratch *scratch, FbRect rect) {
  bool blank = true;
  for (Visit visit = {(const Blocks *)stage->inputs[0], rect}; visit_next(&visit, scratch);)
    blank = blank && !(visit.block && visit.block->mixed);
  return blank;
}

bool fb_sheets_init(FbSheets *sheets, const FbJob *job, const FbDepth *depth, GError **error) {
  static const FbStageClass blocks_class = {.clear = blocks_clear};
  static const FbStageClass shares_class = {.fill = shares_fill, .is_blank = shares_are_blank};
  *sheets = (FbSheets){fb_depth_stage(depth, job->view)};
  const FbDepthEdges edges = job->settings->depth.edges;
  if (edges == FB_EDGES_HARD || (edges == FB_EDGES_AUTO && !fb_depth_info(depth)->soft_edges))
    return true;
  g_autoptr(FbMatte) matte = matte_get(job, depth, error);
  if (!matte || !matte->models.values)
    return matte != NULL;

  const FbSize size = job->view.size;
  FbStage *picture = fb_source_stage(job, job->inputs->picture, "picture", FB_PREMULTIPLIED, error);
  if (!picture)
    return false;
  Blocks *self = fb_stage_new(Blocks, &blocks_class, sheets->z,
                              fb_edge_stage(picture, fb_rect_of_size(size), FB_EDGE_EXTEND));
  g_autoptr(FbStage) blocks = &self->stage;
  blocks->tile_size = (FbSize){8 * SIDE, SIDE};
  self->matte = g_steal_pointer(&matte);
  self->size = size;
  self->columns = (size.width - 1) / SIDE + 1;
  // Sliders and the frames of an animation use the same blocks again.
  g_autofree char *of_depth = fb_depth_key(depth);
  g_autofree char *key = g_strdup_printf("%d %d %s", size.width, size.height, of_depth);
  const char *slot = fb_view_is_scaled(job->view) ? "matte-view" : "matte-blocks";
  self->blocks = fb_memo_find(job->memo, slot, key);
  if (!self->blocks) {
    self->blocks = fb_block_cache_new(self->columns * ((size.height - 1) / SIDE + 1), MOST_BLOCKS);
    fb_memo_keep(job->memo, slot, key, self->blocks, fb_block_cache_unref);
  }
  *sheets = (FbSheets){sheet_stage(blocks, FB_SIDE_FAR), sheet_stage(blocks, FB_SIDE_NEAR),
                       fb_stage_new(FbStage, &shares_class, fb_stage_ref(blocks))};
  sheets->shares->channels = 4;
  return true;
}

void fb_sheets_clear(FbSheets *sheets) {
  fb_stage_unref(sheets->z);
  fb_stage_unref(sheets->near_z);
  fb_stage_unref(sheets->shares);
}
