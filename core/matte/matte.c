// SPDX-License-Identifier: GPL-3.0-or-later
// A matte as stages. A view is worked out in blocks, as tiles ask for them, and only the blocks on
// an outline take any time or memory.
#include "core/matte/private.h"

bool fb_planes_init(FbPlanes *planes, FbSize size, int count, GError **error) {
  const size_t bytes = sizeof(float) * (size_t)count * (size_t)size.width * (size_t)size.height;
  *planes = (FbPlanes){size, fb_alloc(bytes, error)};
  return planes->values != NULL;
}

static void matte_clear(void *data) {
  const FbMatte *matte = data;
  fb_free(matte->sides.values);
  fb_free(matte->priors.values);
  fb_free(matte->models.values);
  fb_free(matte->means.values);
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
  if (!fb_trimap_init(matte, job, depth, error) ||
      (matte->sides.values && !fb_color_models_init(matte, job, error)))
    return NULL;
  fb_memo_keep(job->memo, "matte", key, matte, matte_unref);
  return g_steal_pointer(&matte);
}

// ---- Blocks

enum {
  SIDE = FB_PATCH_SIDE,
  SIDE_SHIFT = 6,
  PIECES = SIDE / FB_PIECE, // in a row
  BUDGET = 14000000,        // bytes: the rows of 24 MP that a wide blur reads at a time
};

typedef struct {
  float near_z[FB_PIECE];
  uint8_t shares[4 * FB_PIECE];
} Piece;

// Even on an outline, few pixels are mixed. The others have one z, and no shares.
typedef struct {
  float z[SIDE][SIDE];  // the far side's
  uint8_t mixed[SIDE];  // for each row, a bit for each piece that has a mixed pixel
  uint16_t first[SIDE]; // of each row's pieces
  Piece pieces[];
} Block;

// The one stage that the others read. It fills no tiles itself.
typedef struct {
  FbStage stage; // inputs: the map's own z, and the picture, which is premultiplied and extended
  const FbDepth *depth; // the first input keeps it
  FbMatte *matte;
  FbView view;
  FbBlocks blocks; // their marks are a bit for each square of 8 × 8 that has a mixed pixel
} Blocks;

// Where a block's columns, or its rows, lie on the grid of texels.
typedef struct {
  int own[SIDE];
  int around[2][SIDE];   // the texels whose middles are before and after each
  float fractions[SIDE]; // of the way between those
} TexelAxis;

static void locate_texels(int first, int pixels, int texels, TexelAxis *axis) {
  const double scale = (double)texels / pixels;
  for (int i = 0; i < SIDE; i++) {
    const double place = (MIN(first + i, pixels - 1) + 0.5) * scale;
    const int after = (int)(place + 0.5);
    axis->own[i] = (int)place;
    axis->around[0][i] = MAX(after - 1, 0);
    axis->around[1][i] = MIN(after, texels - 1);
    axis->fractions[i] = (float)(place + 0.5 - after);
  }
}

// A block in the making.
typedef struct {
  const FbMatte *matte;
  FbRect rect;
  TexelAxis x, y;
  FbRect area;            // of the patch: the bounds of the unknown band
  uint64_t outside[SIDE]; // for each row, a bit for each pixel that is not in that band
  float z[2][SIDE][SIDE + FB_ROW_SLACK]; // by side
  uint8_t mixed[SIDE];
} BlockDraft;

static const float *row_of_side(const FbMatte *matte, int side, int y) {
  return fb_plane(matte->sides, side) + (ptrdiff_t)y * matte->sides.size.width;
}

static void pick_texels(const float *row, const int texels[SIDE], float values[SIDE]) {
  for (int i = 0; i < SIDE; i++)
    values[i] = row[texels[i]];
}

static void find_band(BlockDraft *draft) {
  const uint64_t all = fb_bit_run(0, draft->rect.width);
  uint64_t band = 0;
  draft->area = (FbRect){0};
  for (int j = 0; j < draft->rect.height; j++) {
    if (j == 0 || draft->y.own[j] != draft->y.own[j - 1]) {
      const float *near = row_of_side(draft->matte, FB_SIDE_NEAR, draft->y.own[j]);
      band = 0;
      for (int i = 0; i < draft->rect.width; i++)
        band |= (uint64_t)(near[draft->x.own[i]] > 0) << i;
    }
    draft->outside[j] = all & ~band;
    if (band) {
      const int left = __builtin_ctzll(band), right = SIDE - __builtin_clzll(band);
      draft->area = fb_rect_union(
          draft->area, (FbRect){FB_PATCH_MARGIN + left, FB_PATCH_MARGIN + j, right - left, 1});
    }
  }
}

static void read_colors(const Blocks *self, FbScratch *scratch, FbPatch *patch, FbRect area) {
  const unsigned mark = fb_scratch_mark(scratch);
  const FbTile picture =
      fb_stage_read(self->stage.inputs[1], scratch,
                    (FbRect){patch->x + area.x, patch->y + area.y, area.width, area.height});
  for (int y = area.y; y < fb_rect_bottom(area); y++)
    fb_matte_kernels()->take_colors(fb_tile_row(&picture, patch->y + y), patch, area.x, y,
                                    area.width);
  fb_scratch_release(scratch, mark);
}

// Brings one side from the row above to row `j`, or to the `first` row from nothing.
static void pick_side(const BlockDraft *draft, int side, int j, bool first, FbSideRow *sides) {
  const TexelAxis *x = &draft->x, *y = &draft->y;
  if (first || y->own[j] != y->own[j - 1]) {
    pick_texels(row_of_side(draft->matte, side, y->own[j]), x->own, sides->own[side]);
    memset(sides->own[side] + draft->rect.width, 0,
           sizeof(float) * (size_t)(SIDE - draft->rect.width));
  }
  float(*corners)[2][SIDE] = sides->corners[side];
  for (int k = 0; k < 2; k++) {
    if (!first && y->around[k][j] == y->around[k][j - 1])
      continue;
    if (!first && k == 0 && y->around[0][j] == y->around[1][j - 1])
      memcpy(corners[0], corners[1], sizeof corners[0]);
    else
      for (int i = 0; i < 2; i++)
        pick_texels(row_of_side(draft->matte, side, y->around[k][j]), x->around[i], corners[k][i]);
  }
}

// Gives each pixel its two depths. Returns whether any differs from the map's own.
static bool assign_sides(BlockDraft *draft, FbPatch *patch) {
  FbSideRow sides = {.across = draft->x.fractions, .tolerance = draft->matte->tolerance};
  const int first = draft->area.y - FB_PATCH_MARGIN;
  bool changed = false;
  memset(draft->mixed, 0, sizeof draft->mixed);
  for (int j = first; j < first + draft->area.height; j++) {
    for (int side = 0; side < 2; side++)
      pick_side(draft, side, j, j == first, &sides);
    sides.down = draft->y.fractions[j];
    const unsigned found = fb_matte_kernels()->assign_depths(
        patch, &sides, FB_PATCH_MARGIN + j, draft->z[FB_SIDE_FAR][j], draft->z[FB_SIDE_NEAR][j]);
    draft->mixed[j] = (uint8_t)found;
    changed |= found != 0;
  }
  return changed;
}

static Block *finish_block(const BlockDraft *draft, FbScratch *scratch, FbPatch *patch,
                           uint64_t *marks) {
  int count = 0;
  FbRect mixed = {0};
  for (int j = 0; j < SIDE; j++)
    for (unsigned bits = draft->mixed[j]; bits; bits &= bits - 1, count++) {
      const int x = FB_PATCH_MARGIN + FB_PIECE * __builtin_ctz(bits);
      mixed = fb_rect_union(mixed, (FbRect){x, FB_PATCH_MARGIN + j, FB_PIECE, 1});
    }
  if (count > 0)
    fb_patch_stretch(patch, scratch, draft->matte->means, FB_N_MEANS, 2, mixed, patch->means);
  Block *block = g_atomic_rc_box_alloc(sizeof *block + sizeof(Piece) * (size_t)count);
  memcpy(block->mixed, draft->mixed, sizeof block->mixed);
  Piece *piece = block->pieces;
  for (int j = 0; j < SIDE; j++) {
    memcpy(block->z[j], draft->z[FB_SIDE_FAR][j], sizeof block->z[j]);
    block->first[j] = (uint16_t)(piece - block->pieces);
    *marks |= (uint64_t)draft->mixed[j] << j / FB_PIECE * PIECES;
    for (unsigned bits = draft->mixed[j]; bits; bits &= bits - 1, piece++) {
      const int x = FB_PIECE * __builtin_ctz(bits);
      memcpy(piece->near_z, draft->z[FB_SIDE_NEAR][j] + x, sizeof piece->near_z);
      fb_matte_kernels()->split(&fb_matte_constants, patch, FB_PATCH_MARGIN + x,
                                FB_PATCH_MARGIN + j, piece->shares);
    }
  }
  return block;
}

// NULL where the map's own z holds.
static void *make_matte_block(const void *data, int number, FbScratch *scratch, uint64_t *marks) {
  const Blocks *self = data;
  const FbSize size = self->view.size, grid = self->matte->sides.size;
  const FbRect rect = fb_rect_intersect((FbRect){number % self->blocks.columns * SIDE,
                                                 number / self->blocks.columns * SIDE, SIDE, SIDE},
                                        fb_rect_of_size(size));
  if (fb_rect_is_empty(fb_trimap_unknown(self->matte, fb_samples_under(rect, size, grid))))
    return NULL;
  BlockDraft *draft = fb_scratch_new(scratch, BlockDraft, 1);
  draft->matte = self->matte;
  draft->rect = rect;
  locate_texels(rect.x, size.width, grid.width, &draft->x);
  locate_texels(rect.y, size.height, grid.height, &draft->y);
  find_band(draft);
  if (fb_rect_is_empty(draft->area))
    return NULL;
  FbPatch *patch = fb_patch_new(scratch, self->matte, size, rect.x, rect.y);
  read_colors(self, scratch, patch, fb_patch_reads(patch, draft->area));
  fb_patch_estimate(patch, scratch, draft->area, false);

  // In the band, alpha says which side a pixel is on, so the map need not work that out.
  fb_depth_read_some(self->depth, scratch, self->view, rect, draft->outside,
                     draft->z[FB_SIDE_FAR][0], SIDE + FB_ROW_SLACK);
  return assign_sides(draft, patch) ? finish_block(draft, scratch, patch, marks) : NULL;
}

static void blocks_clear(FbStage *stage) {
  fb_block_store_unref(((Blocks *)stage)->blocks.store);
  matte_unref(((Blocks *)stage)->matte);
}

// Steps through the blocks that a rectangle touches, in reading order.
typedef struct {
  const FbBlocks *blocks;
  FbRect rect, which;
  int step;
  int x, y;    // of the block
  FbRect part; // of `rect`, that it holds
} Visit;

static Visit visit_of(const FbStage *reader, FbRect rect, bool only_marks) {
  const Visit visit = {&((const Blocks *)reader->inputs[0])->blocks, rect,
                       fb_squares_of(rect, SIDE_SHIFT)};
  fb_blocks_share_out(visit.blocks, visit.which, only_marks);
  return visit;
}

static bool visit_next(Visit *visit) {
  if (visit->step >= visit->which.width * visit->which.height)
    return false;
  visit->x = visit->which.x + visit->step % visit->which.width;
  visit->y = visit->which.y + visit->step++ / visit->which.width;
  visit->part =
      fb_rect_intersect((FbRect){visit->x * SIDE, visit->y * SIDE, SIDE, SIDE}, visit->rect);
  return true;
}

// ---- The stages

typedef struct {
  FbDepthStage stage;
  int side;
} SheetStage;

static void copy_sheet(const Block *block, int side, const FbTile *part) {
  for (int y = part->rect.y; y < fb_rect_bottom(part->rect); y++) {
    const float *z = block->z[y % SIDE];
    float near[SIDE];
    if (side == FB_SIDE_NEAR && block->mixed[y % SIDE]) {
      const Piece *piece = block->pieces + block->first[y % SIDE];
      z = memcpy(near, z, sizeof near);
      for (unsigned bits = block->mixed[y % SIDE]; bits; bits &= bits - 1, piece++)
        memcpy(near + FB_PIECE * __builtin_ctz(bits), piece->near_z, sizeof piece->near_z);
    }
    memcpy(fb_tile_row(part, y), z + part->rect.x % SIDE, fb_tile_row_bytes(part));
  }
}

// The map's own z is slow to read on an outline, so it is read only where no block has it.
static void sheet_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  FbRect plain = {0};
  for (Visit visit = visit_of(stage, tile->rect, false); visit_next(&visit);) {
    Block *block = fb_blocks_get(visit.blocks, visit.x, visit.y, scratch);
    if (!block)
      plain = fb_rect_union(plain, visit.part);
    if (!fb_rect_is_empty(plain) &&
        (block || fb_rect_right(visit.part) == fb_rect_right(tile->rect))) {
      const FbTile own = fb_tile_part(tile, plain);
      fb_stage_fill(stage->inputs[0]->inputs[0], scratch, &own);
      plain = (FbRect){0};
    }
    if (block) {
      const FbTile part = fb_tile_part(tile, visit.part);
      copy_sheet(block, ((const SheetStage *)stage)->side, &part);
      g_atomic_rc_box_release(block);
    }
  }
}

static FbDepthBounds sheet_bounds(const FbStage *stage, FbRect rect) {
  const Blocks *blocks = (const Blocks *)stage->inputs[0];
  const FbPlanes sides = blocks->matte->sides;
  const FbRect texels =
      fb_rect_intersect(fb_rect_grow(fb_samples_under(rect, blocks->view.size, sides.size), 1, 1),
                        fb_rect_of_size(sides.size));
  FbDepthBounds bounds = fb_depth_stage_bounds(blocks->stage.inputs[0], rect);
  float highest = 0, lowest = INFINITY;
  for (int y = texels.y; y < fb_rect_bottom(texels); y++)
    for (int x = texels.x, i = y * sides.size.width + x; x < fb_rect_right(texels); x++, i++) {
      const float near = fb_plane(sides, FB_SIDE_NEAR)[i], far = fb_plane(sides, FB_SIDE_FAR)[i];
      if (near == 0)
        continue;
      highest = MAX(highest, near);
      lowest = MIN(lowest, far > 0 ? far : near);
      bounds.sky = bounds.sky || far == 0;
    }
  bounds.nearest = MIN(bounds.nearest, 1 / highest);
  bounds.farthest = MAX(bounds.farthest, 1 / lowest);
  return bounds;
}

static FbStage *sheet_stage(FbStage *blocks, int side) {
  static const FbStageClass class = {.fill = sheet_fill};
  SheetStage *self = fb_stage_new(SheetStage, &class, fb_stage_ref(blocks));
  self->stage.bounds = sheet_bounds;
  self->side = side;
  return &self->stage.stage;
}

static bool shows_mixed(const Visit *visit, FbScratch *scratch) {
  const FbRect part = visit->part;
  const FbRect squares =
      fb_squares_of((FbRect){part.x % SIDE, part.y % SIDE, part.width, part.height}, 3);
  const uint64_t each_row = UINT64_MAX / UINT8_MAX;
  return fb_blocks_marks(visit->blocks, visit->x, visit->y, scratch) &
         fb_bit_run(squares.x, squares.width) * each_row &
         fb_bit_run(PIECES * squares.y, PIECES * squares.height);
}

static void copy_shares(const Block *block, const FbTile *part) {
  for (int y = part->rect.y; y < fb_rect_bottom(part->rect); y++) {
    const Piece *piece = block->pieces + block->first[y % SIDE];
    uint8_t shares[SIDE + FB_ROW_SLACK][4] = {0};
    for (unsigned bits = block->mixed[y % SIDE]; bits; bits &= bits - 1, piece++)
      memcpy(shares + FB_PIECE * __builtin_ctz(bits), piece->shares, sizeof piece->shares);
    fb_codec_kernels()->bytes_to_floats(shares[part->rect.x % SIDE], fb_tile_row(part, y),
                                        4 * part->rect.width);
  }
}

static void shares_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  for (Visit visit = visit_of(stage, tile->rect, true); visit_next(&visit);) {
    const FbTile part = fb_tile_part(tile, visit.part);
    if (shows_mixed(&visit, scratch)) {
      Block *block = fb_blocks_get(visit.blocks, visit.x, visit.y, scratch);
      copy_shares(block, &part);
      g_atomic_rc_box_release(block);
    } else {
      fb_tile_clear(&part);
    }
  }
}

static bool shares_are_blank(const FbStage *stage, FbScratch *scratch, FbRect rect) {
  for (Visit visit = visit_of(stage, rect, true); visit_next(&visit);)
    if (shows_mixed(&visit, scratch))
      return false;
  return true;
}

bool fb_sheets_init(FbSheets *sheets, const FbJob *job, const FbDepth *depth, GError **error) {
  static const FbStageClass blocks_class = {.clear = blocks_clear};
  static const FbStageClass shares_class = {.fill = shares_fill, .is_blank = shares_are_blank};
  *sheets = (FbSheets){fb_depth_stage(depth, job->view)};
  const FbDepthEdges edges = job->settings->depth.edges;
  if (edges == FB_EDGES_HARD || (edges == FB_EDGES_AUTO && !fb_depth_has_soft_edges(depth)))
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
  self->depth = depth;
  self->view = job->view;
  // Sliders and the frames of an animation use the same blocks again.
  g_autofree char *of_depth = fb_depth_key(depth);
  g_autofree char *key = g_strdup_printf("%d %d %s", size.width, size.height, of_depth);
  const char *slot = fb_view_is_scaled(job->view) ? "matte-view" : "matte-blocks";
  const FbRect all = fb_squares_of(fb_rect_of_size(size), SIDE_SHIFT);
  self->blocks = (FbBlocks){fb_memo_find(job->memo, slot, key), all.width, make_matte_block, self};
  if (!self->blocks.store) {
    self->blocks.store = fb_block_store_new(all.width * all.height, BUDGET);
    fb_memo_keep(job->memo, slot, key, self->blocks.store, fb_block_store_unref);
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
