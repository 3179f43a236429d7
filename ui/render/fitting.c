// SPDX-License-Identifier: GPL-3.0-or-later
// A further sphere is fitted on the coarse grid on which objects are found.
//
// 1. Each cell gets a worth: what is gained or lost if the sphere takes it in. That depends on the
//    object that it belongs to, and on the color that the other spheres have given it already.
// 2. For a trial center, a histogram of worth over distance, correlated with the profile of the
// soft
//    edge, rates every radius at once.
// 3. The trial centers are the click, and a lattice of points on the object.
#include "ui/render/fitting.h"

#include "ui/aiming.h"
#include "ui/render/grid.h"

// Missing a cell that is wanted is this many times as bad as taking in another, as for the main
// sphere.
static const float cost_of_missing = 4;

typedef struct {
  FbJob job; // at the grid's size, and without the new sphere
  const FbDepth *depth;
  int count;    // of cells
  bool *object; // the one that was clicked
  float *worth;
} Fitting;

static bool *find_object(Fitting *fitting, const FbClick *click) {
  const FbSubjectQuery query = {fitting->job.view.layer, fb_depth_info(fitting->depth)->fov,
                                .clicked = click != NULL, .x = click ? click->x : 0,
                                .y = click ? click->y : 0};
  return fb_subject_region(fitting->depth, &query, &fitting->job.view.size);
}

static FbClick pixel_of(FbSize layer, double x, double y) {
  return (FbClick){(int)(x * layer.width / 100), (int)(y * layer.height / 100)};
}

static FbPicture *read_coverage(const Fitting *fitting) {
  FbSettings settings = *fitting->job.settings;
  settings.output = FB_OUTPUT_MASK;
  fb_settings_reset(&settings, fb_filter_find_key(settings.filter, "invert"));
  FbJob job = fitting->job;
  job.settings = &settings;
  g_autoptr(FbStage) graph = fb_render_graph(&job, NULL);
  g_autoptr(FbPicture) mask = fb_picture_new(fb_format_named("Y float", NULL), job.view.size,
                                             fb_rect_of_size(job.view.size), NULL);
  return graph && mask && fb_encode(graph, mask, job.cancellable, NULL) ? g_steal_pointer(&mask)
                                                                        : NULL;
}

// The objects that the main sphere and those of `also` were fitted to. NULL if the main one was
// placed by hand, for then nothing tells what it is meant to hold.
static bool *find_wanted(Fitting *fitting, const FbOrder *order) {
  const FbCircles *also = &fb_spread(fitting->job.settings)->also;
  const FbAiming *aiming = &order->aiming;
  bool *wanted = fb_aiming_is_by_hand(order)
                     ? NULL
                     : find_object(fitting, aiming->clicked ? &aiming->click : NULL);
  for (int k = 0; wanted && k < also->count; k++) {
    const FbClick click = pixel_of(fitting->job.view.layer, also->items[k].x, also->items[k].y);
    g_autofree bool *object = find_object(fitting, &click);
    for (int i = 0; object && i < fitting->count; i++)
      wanted[i] |= object[i];
  }
  return wanted;
}

// By how much the surface folds inwards at a cell, along a row or a column, in radians.
static double crease_at(const FbGrid *z, double focal, int x, int y) {
  enum { ARM = 2 };
  double sharpest = 0;
  for (int upright = 0; upright < 2; upright++) {
    const int dx = upright ? 0 : ARM, dy = ARM - dx;
    if (x < dx || y < dy || x + dx >= z->area.width || y + dy >= z->area.height)
      continue;
    const double here = fb_grid_at(z, x, y), span = ARM * here / focal;
    const double turn = atan((here - fb_grid_at(z, x - dx, y - dy)) / span) -
                        atan((fb_grid_at(z, x + dx, y + dy) - here) / span);
    sharpest = fmax(sharpest, turn);
  }
  return sharpest;
}

// Makes the object the part of `whole` that was clicked, by the minima rule: things are seen to
// meet along concave creases, as a dog and its cushion do. A flood from the click may go only two
// cells into a crease, so as to reach its middle.
//
// Source: Donald Hoffman and Whitman Richards, "Parts of recognition", 1984.
static void keep_clicked_part(const Fitting *fitting, const bool *whole, int start) {
  const double least_crease = 20 * G_PI / 180;
  const FbView view = fitting->job.view;
  const int width = view.size.width;
  g_autoptr(FbGrid) z = fb_grid_read(fb_depth_stage(fitting->depth, view), view,
                                     fb_rect_of_size(view.size), fitting->job.cancellable, NULL);
  if (!z)
    return;
  const double focal = fb_focal_length(view.size, fb_depth_info(fitting->depth)->fov);
  g_autofree int *queue = g_new(int, fitting->count);
  g_autofree int *steps_left = g_new0(int, fitting->count); // from 1; 0 where it has not come
  enum { UNHINDERED = 4 };
  steps_left[queue[0] = start] = UNHINDERED;
  int length = 1;
  for (int next = 0; next < length; next++) {
    const int cell = queue[next], x = cell % width, y = cell / width;
    const int beside[] = {x > 0 ? cell - 1 : cell, x < width - 1 ? cell + 1 : cell,
                          y > 0 ? cell - width : cell,
                          y < view.size.height - 1 ? cell + width : cell};
    for (int side = 0; side < 4 && steps_left[cell] > 1; side++) {
      const int other = beside[side];
      if (steps_left[other] || !(whole[other] || fitting->object[other]))
        continue;
      const bool free = steps_left[cell] == UNHINDERED &&
                        crease_at(z, focal, other % width, other / width) < least_crease;
      steps_left[queue[length++] = other] = steps_left[cell] - !free;
    }
  }
  // A flood that gets nowhere began on a crease, or in noise.
  for (int i = 0; i < fitting->count && length > 4 * UNHINDERED * UNHINDERED; i++)
    fitting->object[i] = steps_left[i] > 0;
}

// Is the object one of several that are wanted, and clear of the others?
static bool stands_apart(const Fitting *fitting, const bool *wanted) {
  const int width = fitting->job.view.size.width;
  bool others = false;
  for (int i = width; i < fitting->count - width; i++) {
    const bool *object = fitting->object + i;
    if (!wanted[i] || *object)
      continue;
    if (object[-1] || object[1] || object[-width] || object[width])
      return false;
    others = true;
  }
  return others;
}

static bool weigh_cells(Fitting *fitting, const FbOrder *order, int clicked, bool except) {
  // This much counts even where nothing changes at present, so that a sphere holds all of its
  // object, and is no larger than it need be.
  const float least_change = 0.02F;
  g_autoptr(FbPicture) mask = read_coverage(fitting);
  if (!mask)
    return false;
  const float *coverage = (const float *)mask->pixels;
  g_autofree bool *wanted = except ? find_wanted(fitting, order) : NULL;
  if (wanted && wanted[clicked] && !stands_apart(fitting, wanted))
    keep_clicked_part(fitting, wanted, clicked);
  // What is wanted counts most: the object to be added, or what is known to be kept.
  const float gain = wanted ? 1 : cost_of_missing, loss = wanted ? cost_of_missing : 1;
  for (int i = 0; i < fitting->count; i++) {
    const float change = except ? coverage[i] : 1 - coverage[i];
    if (fitting->object[i])
      fitting->worth[i] = fmaxf(change, least_change) * gain;
    else if (wanted && !wanted[i]) // color has spilled here too, and may as well go
      fitting->worth[i] = change / 2 - least_change / 4;
    else
      fitting->worth[i] = -fmaxf(change, least_change) * loss;
  }
  return true;
}

enum { BINS = 256 };

// Lengths are in bins. `most` gets the worth that the radius holds.
static double best_radius(const float histogram[BINS], double noise, double fade, float *most) {
  // Noise is mostly between a quarter and three quarters of its length.
  float profile[2 * BINS] = {0};
  for (int bin = 0; bin < 2 * BINS; bin++)
    for (int quarters = 1; quarters <= 3; quarters++) {
      const double beyond = bin - BINS + 0.5 + noise * quarters / 4;
      profile[bin] += beyond <= 0 ? 1 / 3.0 : beyond < fade ? (1 - beyond / fade) / 3 : 0;
    }
  float held[BINS] = {0};
  const int end = MAX(BINS - (int)fade, 2);
  *most = -INFINITY;
  for (int radius = 1; radius < end; radius++) {
    for (int bin = 0; bin < BINS; bin++)
      held[radius] += histogram[bin] * profile[bin - radius + BINS];
    *most = fmaxf(*most, held[radius]);
  }
  // Of the radii that are within 0.5% of the best, the middle one has room on both sides.
  const float enough = *most - 0.005F * fabsf(*most);
  int first = 1;
  while (held[first] < enough)
    first++;
  int last = first;
  while (last + 1 < end && held[last + 1] >= enough)
    last++;
  return (first + last) / 2.0;
}

// Gives `circle` the best radius for its center, and returns the worth that it then holds.
static double size_circle(const Fitting *fitting, FbCircle *circle) {
  const FbView view = fitting->job.view;
  const FbSettings *settings = fitting->job.settings;
  g_auto(FbSphere) sphere = {0};
  if (!fb_sphere_init_at(&sphere, &fitting->job, *circle, NULL))
    return -INFINITY;
  g_autoptr(FbGrid) grid = fb_grid_read(fb_distance_stage(&sphere, view), view,
                                        fb_rect_of_size(view.size), fitting->job.cancellable, NULL);
  if (!grid)
    return -INFINITY;
  const double noise = fb_length_in(fb_spread(settings)->noise, FB_SCENE, sphere.ruler);
  const double fade = fb_length_in(fb_spread(settings)->fade, FB_SCENE, sphere.ruler);
  float reach = fb_view_step(view) / sphere.ruler.pixels_per_scene;
  for (int i = 0; i < fitting->count; i++)
    if (fitting->object[i] && isfinite(grid->values[i]))
      reach = fmaxf(reach, grid->values[i]);
  const double bin_width = (1.5 * reach + noise + fade) / BINS;

  float histogram[BINS] = {0};
  for (int i = 0; i < fitting->count; i++)
    if (grid->values[i] / bin_width < BINS)
      histogram[(int)(grid->values[i] / bin_width)] += fitting->worth[i];
  float most = 0;
  const FbLength radius = {
      bin_width * best_radius(histogram, noise / bin_width, fade / bin_width, &most), FB_SCENE};
  circle->radius = (FbLength){
      fb_round_digits(fb_length_in(radius, settings->units, sphere.ruler), 3), settings->units};
  return most;
}

static FbCircle search_center(const Fitting *fitting, FbCircle clicked) {
  // Each trial along surfaces is a search of the whole picture.
  const int trials = fb_spread(fitting->job.settings)->path == FB_PATH_SURFACE ? 4 : 48;
  const FbSize size = fitting->job.view.size;
  FbCircle best = clicked;
  // The center leaves the click only for a clear gain.
  double most = size_circle(fitting, &best);
  most += 0.03 * fabs(most);
  int area = 0;
  for (int i = 0; i < fitting->count; i++)
    area += fitting->object[i];
  const int step = (int)ceil(sqrt((double)MAX(area, 1) / trials));
  for (int y = step / 2; y < size.height; y += step)
    for (int x = step / 2; x < size.width; x += step) {
      FbCircle trial = {fb_round_digits(100 * (x + 0.5) / size.width, 3),
                        fb_round_digits(100 * (y + 0.5) / size.height, 3)};
      const double held =
          fitting->object[y * size.width + x] ? size_circle(fitting, &trial) : -INFINITY;
      if (held > most)
        most = held, best = trial;
    }
  return best;
}

static FbCircles *circles_of(FbSettings *settings, bool except) {
  return fb_key_field(fb_filter_find_key(settings->filter, except ? "except" : "also"), settings);
}

// `settled` has the spheres that need no fit.
static FbCircle fit_circle(const FbOrder *settled, const FbJob *job, const FbDepth *depth,
                           FbCircle circle, bool except) {
  g_autoptr(FbMemo) memo = job->memo ? fb_memo_new_over(job->memo) : NULL;
  Fitting fitting = {{&settled->settings, job->inputs, job->view, memo, job->cancellable}, depth};
  const FbClick click = pixel_of(job->view.layer, circle.x, circle.y);
  g_autofree bool *object = fitting.object = find_object(&fitting, &click);
  fitting.count = fitting.job.view.size.width * fitting.job.view.size.height;
  g_autofree float *worth = fitting.worth = g_new(float, fitting.count);
  const FbSize size = fitting.job.view.size;
  const FbClick cell = pixel_of(size, CLAMP(circle.x, 0, 99.99), CLAMP(circle.y, 0, 99.99));
  return object && weigh_cells(&fitting, settled, cell.y * size.width + cell.x, except)
             ? search_center(&fitting, circle)
             : circle;
}

void fb_fit_fresh_circles(FbOrder *order, const FbJob *job, const FbDepth *depth) {
  FbOrder settled = *order;
  const int fresh[] = {order->aiming.fresh_also, order->aiming.fresh_except};
  for (int except = 0; except < 2; except++) {
    FbCircles *list = circles_of(&settled.settings, except);
    list->count = MAX(list->count - fresh[except], 0);
  }
  for (int except = 0; except < 2; except++) {
    FbCircles *all = circles_of(&order->settings, except),
              *list = circles_of(&settled.settings, except);
    for (int i = list->count; i < all->count; list->count = ++i)
      all->items[i] = list->items[i] = fit_circle(&settled, job, depth, all->items[i], except);
  }
  fb_aiming_keep_circles(order);
}
