// SPDX-License-Identifier: GPL-3.0-or-later
// Color Spread's spheres on the picture: adding, fitting, handles, outlines and the readout.
#include "tests/canvas/hand.h"

static const FbSpreadSettings *spread_of(const Rig *rig) {
  return fb_spread(&rig->model->order.settings);
}

static FbSpot moved(FbSpot spot, double dx, double dy) {
  return (FbSpot){spot.x + dx, spot.y + dy};
}

// Clear of the handles, which are level with a sphere's center or above it.
static bool has_color(const Rig *rig, RigBall ball) {
  const int reach = ball.radius * 6 / 10;
  const bool left = rig_is_colored(rig, ball.x - reach, ball.y + reach);
  g_assert_cmpint(left, ==, rig_is_colored(rig, ball.x + reach, ball.y - reach));
  return left;
}

static void test_add_and_take_away(void) {
  for (int surface = 0; surface < 2; surface++) {
    g_autoptr(Rig) rig = hand_open(&fb_color_spread, surface ? "path=surface" : "");
    hand_click(rig, GDK_SHIFT_MASK, rig_small_ball.x - 10, rig_small_ball.y);
    g_assert_true(has_color(rig, rig_large_ball) && has_color(rig, rig_small_ball));
    g_assert_false(rig_is_colored(rig, rig_small_ball.x, rig_small_ball.y + 50));
    hand_click(rig, GDK_CONTROL_MASK, rig_large_ball.x + 20, rig_large_ball.y);
    g_assert_true(!has_color(rig, rig_large_ball) && has_color(rig, rig_small_ball));
    fb_model_undo(rig->model);
    fb_model_undo(rig->model);
    rig_settle(rig);
    g_assert_false(fb_model_can_undo(rig->model) || has_color(rig, rig_small_ball));
    fb_model_redo(rig->model);
    rig_settle(rig);
    g_assert_true(has_color(rig, rig_large_ball) && has_color(rig, rig_small_ball));
  }
}

static void test_a_drag_overrules_the_fit(void) {
  g_autoptr(Rig) rig = hand_open(&fb_color_spread, "");
  hand_drag(rig, GDK_CONTROL_MASK, (FbSpot){104.5, 160.5}, (FbSpot){124.5, 160.5});
  g_autofree char *text =
      fb_key_format(fb_model_key(rig->model, "except"), &rig->model->order.settings);
  g_assert_cmpstr(text, ==, "26.1,53.5,5");
  fb_model_undo(rig->model);
  g_assert_cmpint(spread_of(rig)->except.count, ==, 0);
}

static Rig *open_flat(const char *words) {
  Rig *rig = rig_new();
  rig_add(rig, 1, "photo", rig_photo(400, 300));
  rig_open(rig, &fb_color_spread, words);
  rig_pointer(rig, GDK_ENTER_NOTIFY, 0, 2, 2);
  return rig;
}

static void test_drag_size_and_delete(void) {
  g_autoptr(Rig) rig = open_flat("units=pixels radius=60 fade=30");
  hand_click(rig, GDK_SHIFT_MASK, 60.5, 60.5);
  hand_drag(rig, GDK_SHIFT_MASK, (FbSpot){60.5, 240.5}, (FbSpot){85.5, 240.5});
  hand_click(rig, GDK_CONTROL_MASK, 340.5, 240.5);
  rig_assert_words(rig, "units=pixels radius=60 fade=30 also='15.1,20.2,40;15.1,80.2,25' "
                        "except='85.1,80.2,40'");

  rig_drag(rig, hand_find(rig, FB_MARK_PLUS, 0), (FbSpot){100.5, 45.5});
  const FbSpot edge = hand_find(rig, FB_MARK_RADIUS, 1);
  g_assert_cmpfloat(fb_spots_apart(edge, (FbSpot){140.5, 45.5}), <, 0.5);
  rig_drag(rig, edge, moved(edge, -10, 0));
  g_assert_cmpfloat_with_epsilon(spread_of(rig)->also.items[0].radius.value, 30, 0.2);
  const FbSpot fade = hand_find(rig, FB_MARK_FADE, 0);
  g_assert_cmpfloat(fb_spots_apart(fade, (FbSpot){290.5, 150.5}), <, 0.5);
  rig_drag(rig, fade, moved(fade, 12, 0));
  g_assert_cmpfloat_with_epsilon(spread_of(rig)->fade.value, 42, 0.2);
  rig_key(rig, GDK_KEY_PRESS, GDK_KEY_Delete); // the main sphere stays

  g_assert_true(isnan(hand_find(rig, FB_MARK_DELETE, 0).x));
  rig_tap(rig, 100.5, 45.5);
  rig_key(rig, GDK_KEY_PRESS, GDK_KEY_Delete);
  rig_key(rig, GDK_KEY_PRESS, GDK_KEY_Delete); // nothing is chosen now
  rig_tap(rig, 340.5, 240.5);
  const FbSpot cross = hand_find(rig, FB_MARK_DELETE, 0);
  rig_tap(rig, cross.x, cross.y);
  rig_assert_words(rig, "units=pixels radius=60 fade=42 also='15.1,80.2,25'");
}

static void test_limits(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "photo", rig_photo(400, 300));
  rig_add(rig, 1, "depth", rig_depth(400, 300));
  g_autoptr(GString) words = g_string_new("center-x=25 except=");
  for (int i = 0; i < FB_MAX_CIRCLES; i++)
    g_string_append_printf(words, "%d,90,1;", 3 * i);
  rig_open(rig, &fb_color_spread, words->str);
  hand_click(rig, GDK_CONTROL_MASK, 300, 100);
  g_assert_nonnull(strstr(rig->model->notice, "no room"));
  hand_click(rig, GDK_SHIFT_MASK, 300, 5);
  g_assert_nonnull(strstr(rig->model->notice, "sky"));
  hand_click(rig, GDK_SHIFT_MASK, 300, 100);
  g_assert_null(rig->model->notice);
  rig_drag(rig, hand_find(rig, FB_MARK_PLUS, 0), (FbSpot){300, 5});
  rig_assert_says(rig, "problem", NULL);
  g_assert_cmpint(spread_of(rig)->also.count, ==, 1);
}

// Returns the length of the lines, all of whose points must be at `distance` from the center.
static double assert_ring_at(const Rig *rig, const FbRing *ring, double distance) {
  const FbSphere *sphere = &rig->model->frame->sphere;
  double length = 0;
  for (unsigned i = 0; i < ring->lines->len; i++) {
    const GArray *line = ring->lines->pdata[i];
    const FbSpot *points = &g_array_index(line, FbSpot, 0);
    for (unsigned k = 0; k < line->len; k++) {
      g_assert_cmpfloat(points[k].y, >, 240); // on the floor or the foot of the wall, not the ball
      g_assert_cmpfloat_with_epsilon(
          fb_sphere_distance_at(sphere, (int)points[k].x, (int)points[k].y), distance, 0.06);
      length += k > 0 ? fb_spots_apart(points[k - 1], points[k]) : 0;
    }
  }
  return length;
}

static void test_outlines_lie_on_surfaces(void) {
  for (int surface = 0; surface < 2; surface++) {
    g_autoptr(Rig) rig = hand_open(&fb_color_spread, "center-y=90 units=scene radius=0.8 fade=0.4");
    fb_model_set(rig->model, "path", surface ? "surface" : "straight");
    rig_settle(rig);
    const FbSphereOutline *outline =
        &g_array_index(rig->model->frame->outlines, FbSphereOutline, 0);
    // On the floor it is an ellipse, some 67 pixels by 31.
    g_assert_cmpfloat_with_epsilon(assert_ring_at(rig, &outline->edge, 0.8), 158, 10);
    g_assert_cmpfloat_with_epsilon(assert_ring_at(rig, &outline->fade, 1.2), 237, 15);
    const FbSpot point = g_array_index((GArray *)outline->edge.lines->pdata[0], FbSpot, 0);
    const uint32_t marked = rig_color_at(rig, (int)point.x, (int)point.y);
    rig->canvas->hovering = false;
    g_assert_cmphex(rig_color_at(rig, (int)point.x, (int)point.y), !=, marked);
  }
}

static void test_no_outline_on_a_silhouette(void) {
  g_autoptr(Rig) rig = hand_open(&fb_color_spread, "center-x=42 units=scene radius=0.8");
  const FbSphereOutline *outline = &g_array_index(rig->model->frame->outlines, FbSphereOutline, 0);
  g_assert_cmpuint(outline->edge.lines->len, ==, 0);
  g_assert_cmpfloat_with_epsilon(hand_find(rig, FB_MARK_RADIUS, 0).x, 244.5, 2);
}

// The wall on the right is twice as far as the center, which is a focal length of 313.9 pixels.
static void test_readout(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "photo", rig_photo(400, 300));
  rig_add(rig, 1, "depth", rig_depth(400, 300));
  rig_open(rig, &fb_color_spread, "center-x=25 depth-scale=0.00001");
  rig_pointer(rig, GDK_ENTER_NOTIFY, 0, 100.5, 250.5);
  rig_assert_says(rig, "readout", "From the center: 25.0 %");
  rig_pointer(rig, GDK_MOTION_NOTIFY, 0, 300.5, 200.5);
  rig_assert_says(rig, "readout", "Behind it: 78.5 %");
  fb_model_set(rig->model, "units", "pixels");
  rig_settle(rig);
  rig_assert_says(rig, "readout", "Behind it: 314 px");
  fb_model_set(rig->model, "depth-scale", "1");
  fb_model_set(rig->model, "units", "scene");
  rig_settle(rig);
  rig_assert_says(rig, "readout", "From the camera: 4");
  rig_pointer(rig, GDK_MOTION_NOTIFY, 0, 300.5, 2.5);
  rig_assert_says(rig, "readout", "Sky");
  rig_pointer(rig, GDK_MOTION_NOTIFY, 0, 100.5, 150.5);
  rig_assert_says(rig, "readout", "move the center");
}

int main(int argc, char **argv) {
  rig_init_tests(&argc, &argv);
  g_test_add_func("/spheres/add-and-take-away", test_add_and_take_away);
  g_test_add_func("/spheres/a-drag-overrules-the-fit", test_a_drag_overrules_the_fit);
  g_test_add_func("/spheres/drag-size-and-delete", test_drag_size_and_delete);
  g_test_add_func("/spheres/limits", test_limits);
  g_test_add_func("/spheres/outlines-lie-on-surfaces", test_outlines_lie_on_surfaces);
  g_test_add_func("/spheres/no-outline-on-a-silhouette", test_no_outline_on_a_silhouette);
  g_test_add_func("/spheres/readout", test_readout);
  return rig_run_tests();
}
