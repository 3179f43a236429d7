// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/scene/bvh.h"

G_STATIC_ASSERT(FB_LANES == 4);

#define STACK_SIZE 256

typedef struct {
  FbVec sides[2][3]; // low and high, along each axis
  int children[4];   // a node's index, or the complement of a leaf's
} Node;

typedef struct {
  FbVec corner[3], edge1[3], edge2[3];
  unsigned triangles[4];
} Leaf;

typedef struct {
  V3 low, high;
  unsigned triangle;
} Box;

typedef struct {
  Box *boxes;
  unsigned count;
} Group;

static const Box empty_box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void grow(Box *box, V3 low, V3 high) {
  box->low = vec_min(box->low, low);
  box->high = vec_max(box->high, high);
}

// Cuts a group across the middle of its longest side, and returns the far part.
static Group split(Group *group) {
  if (group->count <= 4)
    return (Group){0};
  Box *boxes = group->boxes, span = empty_box;
  for (unsigned i = 0; i < group->count; i++)
    grow(&span, boxes[i].low + boxes[i].high, boxes[i].low + boxes[i].high);
  const V3 size = span.high - span.low;
  int axis = size[1] > size[0];
  if (size[2] > size[axis])
    axis = 2;
  const float middle = span.low[axis] + size[axis] / 2;
  unsigned kept = 0;
  for (unsigned i = 0; i < group->count; i++)
    if (boxes[i].low[axis] + boxes[i].high[axis] < middle) {
      const Box box = boxes[i];
      boxes[i] = boxes[kept];
      boxes[kept++] = box;
    }
  if (kept == 0 || group->count <= 8)
    kept = group->count / 2;
  const Group rest = {boxes + kept, group->count - kept};
  group->count = kept;
  return rest;
}

static int add_leaf(Bvh *bvh, const Mesh *mesh, Group group) {
  Leaf leaf = {0};
  for (unsigned lane = 0; lane < group.count; lane++) {
    const unsigned triangle = leaf.triangles[lane] = group.boxes[lane].triangle;
    for (int axis = 0; axis < 3; axis++) {
      const float corner = mesh_corner(mesh, triangle, 0)->position[axis];
      leaf.corner[axis][lane] = corner;
      leaf.edge1[axis][lane] = mesh_corner(mesh, triangle, 1)->position[axis] - corner;
      leaf.edge2[axis][lane] = mesh_corner(mesh, triangle, 2)->position[axis] - corner;
    }
  }
  g_array_append_val(bvh->leaves, leaf);
  return ~(int)(bvh->leaves->len - 1);
}

// Parts too large for a leaf join `groups`, whose order is that of the nodes.
static void add_node(Bvh *bvh, const Mesh *mesh, GArray *groups) {
  Group parts[4] = {g_array_index(groups, Group, bvh->nodes->len)};
  parts[2] = split(&parts[0]);
  parts[1] = split(&parts[0]);
  parts[3] = split(&parts[2]);
  Node node = {0};
  for (int lane = 0; lane < 4; lane++) {
    Box bounds = empty_box;
    for (unsigned i = 0; i < parts[lane].count; i++)
      grow(&bounds, parts[lane].boxes[i].low, parts[lane].boxes[i].high);
    for (int axis = 0; axis < 3; axis++) {
      node.sides[0][axis][lane] = bounds.low[axis];
      node.sides[1][axis][lane] = bounds.high[axis];
    }
    if (parts[lane].count > 4) {
      node.children[lane] = (int)groups->len;
      g_array_append_val(groups, parts[lane]);
    } else if (parts[lane].count > 0) {
      node.children[lane] = add_leaf(bvh, mesh, parts[lane]);
    }
  }
  g_array_append_val(bvh->nodes, node);
}

Bvh bvh_new(const Mesh *mesh) {
  const unsigned count = mesh->triangles->len;
  g_autofree Box *boxes = g_new(Box, count);
  for (unsigned i = 0; i < count; i++) {
    boxes[i] = (Box){empty_box.low, empty_box.high, i};
    for (int corner = 0; corner < 3; corner++) {
      const V3 position = mesh_corner(mesh, i, corner)->position;
      grow(&boxes[i], position, position);
    }
  }
  Bvh bvh = {g_array_new(FALSE, FALSE, sizeof(Node)), g_array_new(FALSE, FALSE, sizeof(Leaf))};
  g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(Group));
  g_array_append_vals(groups, &(Group){boxes, count}, 1);
  while (bvh.nodes->len < groups->len)
    add_node(&bvh, mesh, groups);
  return bvh;
}

void bvh_clear(Bvh *bvh) {
  g_array_unref(bvh->nodes);
  g_array_unref(bvh->leaves);
}

// One ray, in every lane.
typedef struct {
  FbVec from[3], along[3], inverse[3];
  int backward[3];
} Probe;

FB_INLINE FbVec dot_lanes(const FbVec a[3], const FbVec b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

FB_INLINE void cross_lanes(FbVec out[3], const FbVec a[3], const FbVec b[3]) {
  out[0] = a[1] * b[2] - a[2] * b[1];
  out[1] = a[2] * b[0] - a[0] * b[2];
  out[2] = a[0] * b[1] - a[1] * b[0];
}

// Möller and Trumbore's test, with a margin so that no ray slips between two triangles.
static void hit_leaf(const Leaf *leaf, const Probe *probe, Hit *hit) {
  const FbVec offset[3] = {probe->from[0] - leaf->corner[0], probe->from[1] - leaf->corner[1],
                           probe->from[2] - leaf->corner[2]};
  FbVec p[3], q[3];
  cross_lanes(p, probe->along, leaf->edge2);
  cross_lanes(q, offset, leaf->edge1);
  const FbVec scale = 1 / dot_lanes(leaf->edge1, p), distance = dot_lanes(leaf->edge2, q) * scale;
  const FbVec u = dot_lanes(offset, p) * scale, v = dot_lanes(probe->along, q) * scale;
  const FbInts inside = (u > -1e-4f) & (v > -1e-4f) & (u + v < 1.0001f) & (distance > 0);
  if (!vec_any(inside))
    return;
  for (int lane = 0; lane < 4; lane++)
    if (inside[lane] && distance[lane] < hit->distance)
      *hit = (Hit){distance[lane], leaf->triangles[lane], u[lane], v[lane]};
}

FB_INLINE FbInts hit_boxes(const Node *node, const Probe *probe, float limit) {
  FbVec enter = {0}, leave = vec_splat(limit);
  FB_UNROLL
  for (int axis = 0; axis < 3; axis++) {
    const int first = probe->backward[axis];
    enter = vec_max((node->sides[first][axis] - probe->from[axis]) * probe->inverse[axis], enter);
    leave = vec_min((node->sides[!first][axis] - probe->from[axis]) * probe->inverse[axis], leave);
  }
  return enter <= leave;
}

bool bvh_trace(const Bvh *bvh, Ray ray, float limit, Hit *hit) {
  Probe probe;
  for (int axis = 0; axis < 3; axis++) {
    probe.from[axis] = vec_splat(ray.from[axis]);
    probe.along[axis] = vec_splat(ray.along[axis]);
    probe.inverse[axis] = 1 / probe.along[axis];
    probe.backward[axis] = probe.inverse[axis][0] < 0;
  }
  hit->distance = limit;
  int stack[STACK_SIZE], top = 0;
  stack[top++] = 0;
  while (top > 0) {
    const int index = stack[--top];
    if (index < 0) {
      hit_leaf(&g_array_index(bvh->leaves, Leaf, ~index), &probe, hit);
      continue;
    }
    const Node *node = &g_array_index(bvh->nodes, Node, index);
    const FbInts entered = hit_boxes(node, &probe, hit->distance);
    FB_UNROLL
    for (int lane = 3; lane >= 0; lane--) {
      stack[top] = node->children[lane];
      top += entered[lane] & 1;
    }
  }
  return hit->distance < limit;
}
