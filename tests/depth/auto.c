// SPDX-License-Identifier: GPL-3.0-or-later
// Scenes of known depth, saved as each kind of ordinary depth file.
#include "core/base/sort.h"
#include "core/depth/source/map.h"
#include "tests/depth/writers.h"
#include "tests/scene/scene.h"

typedef enum { METERS, MILLIMETERS, DISPARITY, REVERSED_Z, Z_BUFFER, NEARNESS, FARNESS } Measure;

typedef struct {
  const char *name;
  Measure measure;
  float white;         // for nearness and farness, which are stretched to fill 0 to this
  const char *storage; // an encoding, or a color scale
  FbDepthType type;
  enum { AS_IS, JPEG, HOLES, HALF_EXR } extra;
  bool keeps_sky;
} Kind;

static const Kind kinds[] = {
    {"Depth Anything", NEARNESS, 255, "R'G'B' u8", FB_DEPTH_INVERSE, .keeps_sky = true},
    {"Depth Anything in color", NEARNESS, 255, "Spectral", FB_DEPTH_INVERSE, .keeps_sky = true},
    {"MiDaS preview", NEARNESS, 255, "inferno", FB_DEPTH_INVERSE},
    {"MiDaS 16-bit", NEARNESS, 65535, "Y' u16", FB_DEPTH_INVERSE},
    {"MiDaS PFM", NEARNESS, 2700, "Y float", FB_DEPTH_INVERSE},
    {"Depth Pro", NEARNESS, 255, "turbo", FB_DEPTH_INVERSE, JPEG},
    {"Marigold", FARNESS, 65535, "Y' u16", FB_DEPTH_LINEAR},
    {"Android", FARNESS, 255, "R'G'B' u8", FB_DEPTH_LINEAR, JPEG},
    {"mist", FARNESS, 1, "Y float", FB_DEPTH_LINEAR},
    {"ARKit", MILLIMETERS, 0, "Y' u16", FB_DEPTH_DISTANCE},
    {"Kinect", MILLIMETERS, 0, "Y' u16", FB_DEPTH_DISTANCE, HOLES},
    {"half EXR", METERS, 0, "Y float", FB_DEPTH_DISTANCE, HALF_EXR, true},
    {"stereo", DISPARITY, 0, "Y float", FB_DEPTH_RECIPROCAL, HOLES},
    {"reversed Z", REVERSED_Z, 0, "Y float", FB_DEPTH_RECIPROCAL, .keeps_sky = true},
    {"Z buffer", Z_BUFFER, 0, "Y float", FB_DEPTH_INVERSE, .keeps_sky = true},
};

static float measure(const Kind *kind, float z, float nearest, float farthest, bool has_sky) {
  const float least = has_sky ? 0 : 1 / farthest;
  switch (kind->measure) {
  case METERS: return MIN(z, 65504);
  case MILLIMETERS: return MIN(z, 20) * 1000;
  case DISPARITY: return 90 / z;
  case REVERSED_Z: return 0.05F / z;
  case Z_BUFFER: return 1 - 0.03F / z;
  case NEARNESS: return kind->white * (1 / z - least) / (1 / nearest - least);
  default: return kind->white * (MIN(z, farthest) - nearest) / (farthest - nearest);
  }
}

static Grid *measure_all(const Kind *kind, const Grid *z) {
  float nearest = INFINITY, farthest = 0;
  bool has_sky = false;
  EACH_CELL(z, x, y) {
    nearest = MIN(nearest, AT(z, x, y));
    farthest = MAX(farthest, isinf(AT(z, x, y)) ? 0 : AT(z, x, y));
    has_sky |= isinf(AT(z, x, y));
  }
  Grid *values = grid_new(z->size.width, z->size.height);
  EACH_CELL(z, x, y) {
    const bool shadow = x > 0 && AT(z, x, y) > 1.2F * AT(z, x - 1, y);
    const bool hole = kind->extra == HOLES && (shadow || g_test_rand_int_range(0, 200) == 0);
    const float mark = kind->measure == DISPARITY ? INFINITY : 0;
    AT(values, x, y) = hole ? mark : measure(kind, AT(z, x, y), nearest, farthest, has_sky);
  }
  return values;
}

static FbPicture *save_as(const Kind *kind, const Grid *z) {
  g_autoptr(Grid) values = measure_all(kind, z);
  if (kind->extra == HALF_EXR)
    return through_file(exr_of(values, (ExrKind){{"B", "G", "R"}, -1, .half = true}));
  g_autoptr(FbPicture) picture = strchr(kind->storage, ' ')
                                     ? stored_picture(kind->storage, values)
                                     : colored_picture(kind->storage, values);
  return kind->extra == JPEG ? through_file(jpeg_of(picture, 90)) : g_steal_pointer(&picture);
}

// The keys that auto reports give the same z, but for the sky that only auto finds.
static void check_explicit_keys(const FbPicture *map, const FbDepth *depth, const Grid *z) {
  FbSettings named = fb_settings_defaults(&fb_color_spread);
  fb_depth_name_reading(depth, &named);
  g_assert_cmpint(named.depth.type, !=, FB_DEPTH_AUTO);
  g_autofree char *words = fb_settings_format(&named, fb_ruler_of_layer(z->size));
  g_autoptr(Grid) again = z_of((Call){words, {map}});
  EACH_CELL(z, x, y)
  g_assert_cmpfloat(AT(again, x, y), ==, AT(z, x, y));
}

static void check_kinds(const Grid *truth) {
  for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
    g_test_message("%s, %d × %d", kind->name, truth->size.width, truth->size.height);
    g_autoptr(FbPicture) map = save_as(kind, truth);
    g_autoptr(FbDepth) depth = prepare((Call){"", {map}, .unattended = true});
    const FbDepthInfo *info = fb_depth_info(depth);
    g_assert_cmpint(info->type, ==, kind->type);
    g_assert_cmpint(info->invert, ==, kind->measure == Z_BUFFER);
    g_autoptr(Grid) z = read_all(depth, truth->size);
    EACH_CELL(z, x, y)
    if (kind->keeps_sky && isinf(AT(truth, x, y)))
      g_assert_true(isinf(AT(z, x, y)));
    check_explicit_keys(map, depth, z);
  }
}

// The whole, an upright crop and a wide one.
static void check_scene(const Grid *z) {
  const int width = z->size.width, height = z->size.height;
  const FbRect parts[] = {{0, 0, width, height},
                          {width / 4, 0, width / 2, height},
                          {0, height / 3, width, 2 * height / 3}};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    const FbSize size = fb_size_within((FbSize){parts[i].width, parts[i].height}, 256);
    g_autoptr(Grid) part = grid_resample(z, parts[i], size);
    check_kinds(part);
  }
}

static void test_pond(void) {
  const FbSize size = {256, 170};
  g_auto(Scene) scene = {0};
  g_assert_true(scene_render(&scene, size, SCENE_DRAFT, NULL));
  g_autoptr(Grid) z = z_of((Call){SCENE_DEPTH_SETTINGS, {scene.depth}});
  check_scene(z);
}

// Planes are a · x + b · y + c · z = 1, and balls x, y, z and a radius. Both lists end with zeros.
typedef struct {
  float planes[6][3], balls[5][4];
} Shapes;

static float trace(const Shapes *shapes, float u, float v) {
  float z = INFINITY;
  for (const float(*p)[3] = shapes->planes; (*p)[0] != 0 || (*p)[1] != 0 || (*p)[2] != 0; p++)
    z = MIN(z, 1 / MAX((*p)[0] * u + (*p)[1] * v + (*p)[2], 1e-9F));
  for (const float(*ball)[4] = shapes->balls; (*ball)[3] > 0; ball++) {
    const float *c = *ball, a = u * u + v * v + 1, b = u * c[0] + v * c[1] + c[2];
    const float square = b * b - a * (c[0] * c[0] + c[1] * c[1] + c[2] * c[2] - c[3] * c[3]);
    z = square > 0 ? MIN(z, (b - sqrtf(square)) / a) : z;
  }
  return z;
}

static void test_shapes(const void *shapes) {
  g_autoptr(Grid) z = grid_new(256, 192);
  EACH_CELL(z, x, y)
  AT(z, x, y) = trace(shapes, ((float)x - 127.5F) / 200, ((float)y - 95.5F) / 200);
  check_scene(z);
}

static void test_real_scene(const void *name) {
  g_autoptr(FbPicture) map = real_picture(name);
  if (!map)
    return;
  g_autoptr(Grid) z = z_of((Call){"depth-scale=0.001", {map}});
  check_scene(z);
}

static void test_doubt_is_admitted(void) {
  g_autoptr(Grid) ramp = grid_new(256, 100);
  EACH_CELL(ramp, x, y)
  AT(ramp, x, y) = (float)x;
  g_autoptr(FbPicture) map = stored_picture("Y' u8", ramp);
  assert_refused((Call){"", {map}, .unattended = true}, "depth-type");
  g_autoptr(FbMemo) memo = fb_memo_new();
  g_autoptr(FbDepth) guess = prepare((Call){"", {map}, .memo = memo});
  g_autoptr(FbDepth) swapped = prepare((Call){"depth-invert=true", {map}, .memo = memo});
  g_assert_true(fb_depth_info(guess)->guessed);
  assert_z(fb_depth_at(guess, 0, 0), fb_depth_at(swapped, 255, 0), 1e-6);
  g_assert_cmpstr(fb_depth_info(guess)->summary, !=, fb_depth_info(swapped)->summary);
}

static void test_sorting(void) {
  enum { COUNT = 1001 };
  float values[COUNT];
  for (int i = 0; i < COUNT; i++)
    values[i * 37 % COUNT] = sinhf((float)(i - 500) / 9);
  fb_sort_floats(values, COUNT);
  for (int i = 0; i < COUNT; i++)
    g_assert_cmpfloat(values[i], ==, sinhf((float)(i - 500) / 9));
}

int main(int argc, char **argv) {
  static const Shapes portrait = {{{0.07F, 0, 0.33F}},
                                  {{0, -0.12F, 1, 0.15F}, {0, 0.4F, 1.1F, 0.36F}}};
  static const Shapes from_above = {
      {{0, 0, 0.5F}},
      {{0.1F, -0.4F, 1.8F, 0.2F}, {-0.3F, 0.3F, 1.85F, 0.25F}, {0.8F, 0.2F, 1.9F, 0.2F}}};
  static const Shapes corridor = {
      {{0, 0.7F, 0}, {0, -1, 0}, {0.9F, 0, 0}, {-0.8F, 0, 0}, {0, 0, 0.1F}}};
  test_init(&argc, &argv);
  g_test_add_func("/auto/pond", test_pond);
  g_test_add_data_func("/auto/portrait", &portrait, test_shapes);
  g_test_add_data_func("/auto/from-above", &from_above, test_shapes);
  g_test_add_data_func("/auto/corridor", &corridor, test_shapes);
  g_test_add_data_func("/auto/desk", "tum/depth.png", test_real_scene);
  g_test_add_data_func("/auto/floor", "pcl-kinect/depth.tiff", test_real_scene);
  g_test_add_data_func("/auto/pug", "iphone-pug/depth.png", test_real_scene);
  g_test_add_func("/auto/doubt-is-admitted", test_doubt_is_admitted);
  g_test_add_func("/auto/sorting", test_sorting);
  return g_test_run();
}
