// SPDX-License-Identifier: GPL-3.0-or-later
// GIMP 3's calls, which take and return objects, on GIMP 2.10, whose calls take and return numbers.
// An object here is a pointer that holds the number and points at nothing. So, as in GIMP 3, none
// is ever freed, and two are equal if they stand for the same thing.
#pragma once

#include <libgimp/gimp.h>
#include <stdint.h>

// 2.10 has a GimpDrawable already, for its old tile interface. A pointer to that serves as well.
typedef struct GimpChannel GimpChannel;
typedef struct GimpImage GimpImage;
typedef struct GimpItem GimpItem;
typedef struct GimpLayer GimpLayer;
typedef struct GimpLayerMask GimpLayerMask;
typedef struct GimpPDB GimpPDB;
typedef struct GimpPlugIn GimpPlugIn;
typedef struct GimpSelection GimpSelection;

#define GIMP_CHANNEL(object) ((GimpChannel *)(object))
#define GIMP_DRAWABLE(object) ((GimpDrawable *)(object))
#define GIMP_ITEM(object) ((GimpItem *)(object))
#define GIMP_LAYER(object) ((GimpLayer *)(object))
#define GIMP_LAYER_MASK(object) ((GimpLayerMask *)(object))

// GIMP's numbers start at 1, and it says -1 for none.
static inline void *fb_object_of_number(int32_t id) {
  return id > 0 ? GINT_TO_POINTER(id) : NULL;
}

static inline int32_t fb_number_of_object(const void *object) {
  return object ? GPOINTER_TO_INT(object) : -1;
}

// Each type has its own functions, so that a wrong type fails to compile here as it does on GIMP 3.
static inline GimpImage *gimp_image_get_by_id(int32_t id) {
  return fb_object_of_number(id);
}

static inline GimpItem *gimp_item_get_by_id(int32_t id) {
  return fb_object_of_number(id);
}

static inline GimpLayer *fb_layer_object(int32_t id) {
  return fb_object_of_number(id);
}

static inline GimpLayerMask *fb_mask_object(int32_t id) {
  return fb_object_of_number(id);
}

static inline GimpSelection *fb_selection_object(int32_t id) {
  return fb_object_of_number(id);
}

static inline int32_t gimp_image_get_id(const GimpImage *image) {
  return fb_number_of_object(image);
}

static inline int32_t gimp_item_get_id(const GimpItem *item) {
  return fb_number_of_object(item);
}

static inline int32_t fb_drawable_number(const GimpDrawable *drawable) {
  return fb_number_of_object(drawable);
}

static inline int32_t fb_layer_number(const GimpLayer *layer) {
  return fb_number_of_object(layer);
}

static inline int32_t fb_mask_number(const GimpLayerMask *mask) {
  return fb_number_of_object(mask);
}

static inline int32_t fb_channel_number(const GimpChannel *channel) {
  return fb_number_of_object(channel);
}

// These are the calls that 2.10 lacks.
GimpPlugIn *gimp_get_plug_in(void);
GimpPDBErrorHandler gimp_plug_in_get_pdb_error_handler(GimpPlugIn *plug_in);
void gimp_plug_in_set_pdb_error_handler(GimpPlugIn *plug_in, GimpPDBErrorHandler handler);
GimpPDB *gimp_get_pdb(void);
GimpPDBStatusType gimp_pdb_get_last_status(GimpPDB *pdb);
const char *gimp_pdb_get_last_error(GimpPDB *pdb);
gboolean gimp_export_comment(void);
const void *gimp_parasite_get_data(const GimpParasite *parasite, uint32_t *size);
GimpImage **gimp_get_images(void);
GFile *gimp_image_get_file(GimpImage *image);
gboolean gimp_image_policy_rotate(GimpImage *image, gboolean interactive);
// 2.10 has one active layer or channel at most. So these return no more than one, and of those that
// they are given, they select the first.
GimpLayer **gimp_image_get_selected_layers(GimpImage *image);
GimpChannel **gimp_image_get_selected_channels(GimpImage *image);
gboolean gimp_image_set_selected_layers(GimpImage *image, const GimpLayer **layers);
gboolean gimp_image_set_selected_channels(GimpImage *image, const GimpChannel **channels);

// These stand in for calls whose names 2.10 has, with arguments or results of another form.
GimpChannel *fb_compat_channel_new(GimpImage *image, const char *name, int width, int height,
                                   double opacity, GeglColor *color);
GimpImage *fb_compat_file_load(GimpRunMode mode, GFile *file);
GimpChannel **fb_compat_image_get_channels(GimpImage *image);
GimpLayer **fb_compat_image_get_layers(GimpImage *image);
gboolean fb_compat_image_insert_channel(GimpImage *image, GimpChannel *channel, GimpChannel *parent,
                                        int position);
gboolean fb_compat_image_insert_layer(GimpImage *image, GimpLayer *layer, GimpLayer *parent,
                                      int position);
GimpItem **fb_compat_item_get_children(GimpItem *item);
GBytes *fb_compat_progress_get_window_handle(void);

// clang-format off
#define gimp_channel_new(...)                   fb_compat_channel_new(__VA_ARGS__)
#define gimp_file_load(...)                     fb_compat_file_load(__VA_ARGS__)
#define gimp_image_get_channels(i)              fb_compat_image_get_channels(i)
#define gimp_image_get_layers(i)                fb_compat_image_get_layers(i)
#define gimp_image_insert_channel(...)          fb_compat_image_insert_channel(__VA_ARGS__)
#define gimp_image_insert_layer(...)            fb_compat_image_insert_layer(__VA_ARGS__)
#define gimp_item_get_children(t)               fb_compat_item_get_children(t)
#define gimp_progress_get_window_handle()       fb_compat_progress_get_window_handle()

// The rest differ only in taking numbers. A macro is not expanded within itself, so most of them
// call 2.10's function of the same name.
#define gimp_display_new(i)                     gimp_display_new(gimp_image_get_id(i))
#define gimp_selection_bounds(i, ...)           gimp_selection_bounds(gimp_image_get_id(i), __VA_ARGS__)
#define gimp_selection_is_empty(i)              gimp_selection_is_empty(gimp_image_get_id(i))

#define gimp_image_convert_rgb(i)               gimp_image_convert_rgb(gimp_image_get_id(i))
#define gimp_image_delete(i)                    gimp_image_delete(gimp_image_get_id(i))
#define gimp_image_duplicate(i) \
  gimp_image_get_by_id(gimp_image_duplicate(gimp_image_get_id(i)))
#define gimp_image_get_base_type(i)             gimp_image_base_type(gimp_image_get_id(i))
#define gimp_image_get_color_profile(i)         gimp_image_get_color_profile(gimp_image_get_id(i))
#define gimp_image_get_default_new_layer_mode(i) \
  gimp_image_get_default_new_layer_mode(gimp_image_get_id(i))
#define gimp_image_get_floating_sel(i) \
  fb_layer_object(gimp_image_get_floating_sel(gimp_image_get_id(i)))
#define gimp_image_get_height(i)                gimp_image_height(gimp_image_get_id(i))
#define gimp_image_get_item_position(i, t) \
  gimp_image_get_item_position(gimp_image_get_id(i), gimp_item_get_id(t))
#define gimp_image_get_layer_by_name(i, name) \
  fb_layer_object(gimp_image_get_layer_by_name(gimp_image_get_id(i), name))
#define gimp_image_get_metadata(i)              gimp_image_get_metadata(gimp_image_get_id(i))
#define gimp_image_get_name(i)                  gimp_image_get_name(gimp_image_get_id(i))
#define gimp_image_get_precision(i)             gimp_image_get_precision(gimp_image_get_id(i))
#define gimp_image_get_resolution(i, ...) \
  gimp_image_get_resolution(gimp_image_get_id(i), __VA_ARGS__)
#define gimp_image_get_selection(i) \
  fb_selection_object(gimp_image_get_selection(gimp_image_get_id(i)))
#define gimp_image_get_width(i)                 gimp_image_width(gimp_image_get_id(i))
#define gimp_image_new_with_precision(...) \
  gimp_image_get_by_id(gimp_image_new_with_precision(__VA_ARGS__))
#define gimp_image_remove_channel(i, c) \
  gimp_image_remove_channel(gimp_image_get_id(i), fb_channel_number(c))
#define gimp_image_remove_layer(i, l) \
  gimp_image_remove_layer(gimp_image_get_id(i), fb_layer_number(l))
#define gimp_image_resize(i, ...)               gimp_image_resize(gimp_image_get_id(i), __VA_ARGS__)
#define gimp_image_select_item(i, how, t) \
  gimp_image_select_item(gimp_image_get_id(i), how, gimp_item_get_id(t))
#define gimp_image_set_color_profile(i, profile) \
  gimp_image_set_color_profile(gimp_image_get_id(i), profile)
#define gimp_image_set_resolution(i, ...) \
  gimp_image_set_resolution(gimp_image_get_id(i), __VA_ARGS__)
#define gimp_image_undo_disable(i)              gimp_image_undo_disable(gimp_image_get_id(i))
#define gimp_image_undo_enable(i)               gimp_image_undo_enable(gimp_image_get_id(i))
#define gimp_image_undo_group_end(i)            gimp_image_undo_group_end(gimp_image_get_id(i))
#define gimp_image_undo_group_start(i)          gimp_image_undo_group_start(gimp_image_get_id(i))

#define gimp_item_attach_parasite(t, parasite) \
  gimp_item_attach_parasite(gimp_item_get_id(t), parasite)
#define gimp_item_delete(t)                     gimp_item_delete(gimp_item_get_id(t))
#define gimp_item_get_color_tag(t)              gimp_item_get_color_tag(gimp_item_get_id(t))
#define gimp_item_get_image(t) \
  gimp_image_get_by_id(gimp_item_get_image(gimp_item_get_id(t)))
#define gimp_item_get_lock_content(t)           gimp_item_get_lock_content(gimp_item_get_id(t))
#define gimp_item_get_name(t)                   gimp_item_get_name(gimp_item_get_id(t))
#define gimp_item_get_parasite(t, name)         gimp_item_get_parasite(gimp_item_get_id(t), name)
#define gimp_item_get_parent(t) \
  gimp_item_get_by_id(gimp_item_get_parent(gimp_item_get_id(t)))
#define gimp_item_get_visible(t)                gimp_item_get_visible(gimp_item_get_id(t))
#define gimp_item_id_is_drawable(id)            gimp_item_is_drawable(id)
#define gimp_item_id_is_valid(id)               gimp_item_is_valid(id)
#define gimp_item_is_group(t)                   gimp_item_is_group(gimp_item_get_id(t))
#define gimp_item_is_layer(t)                   gimp_item_is_layer(gimp_item_get_id(t))
#define gimp_item_is_layer_mask(t)              gimp_item_is_layer_mask(gimp_item_get_id(t))
#define gimp_item_set_color_tag(t, tag)         gimp_item_set_color_tag(gimp_item_get_id(t), tag)
#define gimp_item_set_lock_content(t, on)       gimp_item_set_lock_content(gimp_item_get_id(t), on)
#define gimp_item_set_name(t, name)             gimp_item_set_name(gimp_item_get_id(t), name)
#define gimp_item_set_visible(t, on)            gimp_item_set_visible(gimp_item_get_id(t), on)

#define gimp_drawable_get_buffer(d)             gimp_drawable_get_buffer(fb_drawable_number(d))
#define gimp_drawable_get_format(d)             gimp_drawable_get_format(fb_drawable_number(d))
#define gimp_drawable_get_height(d)             gimp_drawable_height(fb_drawable_number(d))
#define gimp_drawable_get_offsets(d, ...) \
  gimp_drawable_offsets(fb_drawable_number(d), __VA_ARGS__)
#define gimp_drawable_get_shadow_buffer(d) \
  gimp_drawable_get_shadow_buffer(fb_drawable_number(d))
#define gimp_drawable_get_thumbnail(d, ...) \
  gimp_drawable_get_thumbnail(fb_drawable_number(d), __VA_ARGS__)
#define gimp_drawable_get_width(d)              gimp_drawable_width(fb_drawable_number(d))
#define gimp_drawable_is_indexed(d)             gimp_drawable_is_indexed(fb_drawable_number(d))
#define gimp_drawable_mask_intersect(d, ...) \
  gimp_drawable_mask_intersect(fb_drawable_number(d), __VA_ARGS__)
#define gimp_drawable_merge_shadow(d, undo) \
  gimp_drawable_merge_shadow(fb_drawable_number(d), undo)
#define gimp_drawable_update(d, ...) \
  gimp_drawable_update(fb_drawable_number(d), __VA_ARGS__)

#define gimp_layer_add_mask(l, m) \
  gimp_layer_add_mask(fb_layer_number(l), fb_mask_number(m))
#define gimp_layer_copy(l) \
  fb_layer_object(gimp_layer_copy(fb_layer_number(l)))
#define gimp_layer_create_mask(l, kind) \
  fb_mask_object(gimp_layer_create_mask(fb_layer_number(l), kind))
#define gimp_layer_from_mask(m) \
  fb_layer_object(gimp_layer_from_mask(fb_mask_number(m)))
#define gimp_layer_get_apply_mask(l)            gimp_layer_get_apply_mask(fb_layer_number(l))
#define gimp_layer_get_lock_alpha(l)            gimp_layer_get_lock_alpha(fb_layer_number(l))
#define gimp_layer_get_mask(l) \
  fb_mask_object(gimp_layer_get_mask(fb_layer_number(l)))
#define gimp_layer_get_mode(l)                  gimp_layer_get_mode(fb_layer_number(l))
#define gimp_layer_get_opacity(l)               gimp_layer_get_opacity(fb_layer_number(l))
#define gimp_layer_is_floating_sel(l)           gimp_layer_is_floating_sel(fb_layer_number(l))
#define gimp_layer_new(i, ...) \
  fb_layer_object(gimp_layer_new(gimp_image_get_id(i), __VA_ARGS__))
#define gimp_layer_new_from_drawable(d, i) \
  fb_layer_object(gimp_layer_new_from_drawable(fb_drawable_number(d), gimp_image_get_id(i)))
#define gimp_layer_new_from_visible(i, i2, name) \
  fb_layer_object(gimp_layer_new_from_visible(gimp_image_get_id(i), gimp_image_get_id(i2), name))
#define gimp_layer_set_apply_mask(l, on)        gimp_layer_set_apply_mask(fb_layer_number(l), on)
#define gimp_layer_set_mode(l, mode)            gimp_layer_set_mode(fb_layer_number(l), mode)
#define gimp_layer_set_offsets(l, ...) \
  gimp_layer_set_offsets(fb_layer_number(l), __VA_ARGS__)
#define gimp_layer_set_opacity(l, opacity)      gimp_layer_set_opacity(fb_layer_number(l), opacity)
// clang-format on
