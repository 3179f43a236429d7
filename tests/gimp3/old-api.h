// SPDX-License-Identifier: GPL-3.0-or-later
// Included before each file of the test plug-ins, so that the tests written for GIMP 2.10 run in
// GIMP 3 as they are: 2.10's calls, which take and return numbers, and its way to be a plug-in.
// A macro is not expanded within itself, so most of these call the function of the same name.
#pragma once

#include <libgimp/gimp.h>
#include <stdint.h>

// NULL for -1, 0, or what has been deleted. These are `void *`, to suit every kind of item.
#define IMAGE(id) ((void *)gimp_image_get_by_id(id))
#define ITEM(id) ((void *)gimp_item_get_by_id(id))

// The number of an image or item; -1 for NULL.
int32_t old_id(void *object);
// Frees an array of images or items that ends with NULL, and returns their numbers.
int32_t *old_take_ids(void *objects, int *count);

typedef struct {
  double r, g, b, a;
} GimpRGB;

int32_t old_channel_new(int32_t image, const char *name, int width, int height, double opacity,
                        const GimpRGB *color);

typedef enum {
  GIMP_PDB_INT32,
  GIMP_PDB_STRING,
  GIMP_PDB_IMAGE,
  GIMP_PDB_DRAWABLE,
  GIMP_PDB_STATUS,
  GIMP_PDB_END,
} GimpPDBArgType;

typedef struct {
  GimpPDBArgType type;
  const char *name, *description;
} GimpParamDef;

typedef struct {
  GimpPDBArgType type;
  union {
    int32_t d_drawable;
    GimpPDBStatusType d_status;
  } data;
} GimpParam;

typedef struct {
  void (*query_proc)(void);
  void (*run_proc)(const char *name, int n_arguments, const GimpParam *arguments, int *n_results,
                   GimpParam **results);
} GimpPlugInInfo;

// One procedure, of a run mode and then images and drawables.
void old_install_procedure(const char *name, int n_arguments, const GimpParamDef *arguments);
int old_main(const GimpPlugInInfo *info, int argc, char **argv);
// Calls a filter. Returns the status and the drawable.
GimpParam *old_run_filter(const char *name, int32_t image, int32_t drawable, int32_t depth,
                          const char *words);
// Returns the message if the call fails, and else NULL.
const char *old_run_on_image(const char *name, int32_t image);
const char *old_pdb_error(void);

int32_t old_file_load(const char *path);
gboolean old_file_save(int32_t image, const char *path);
int32_t old_first(void *objects);

// clang-format off
#undef MAIN
#define MAIN() int main(int argc, char **argv) { return old_main(&PLUG_IN_INFO, argc, argv); }
#define gimp_main old_main
#define gimp_install_procedure(name, blurb, help, by, copyright, date, label, types, kind, n, n_out, in, out) \
  old_install_procedure(name, n, in)
#define gimp_run_procedure(name, count, t0, mode, t1, image, t2, drawable, t3, depth, t4, words, end) \
  old_run_filter(name, image, drawable, depth, words)
#define gimp_destroy_params(params, count)     ((void)(count), g_free(params))
#define gimp_get_pdb_error                     old_pdb_error

#define GIMP_PRECISION_U8_GAMMA                GIMP_PRECISION_U8_NON_LINEAR
#define GIMP_PRECISION_U16_GAMMA               GIMP_PRECISION_U16_NON_LINEAR
#define GIMP_PRECISION_FLOAT_GAMMA             GIMP_PRECISION_FLOAT_NON_LINEAR
#define GIMP_PRECISION_DOUBLE_GAMMA            GIMP_PRECISION_DOUBLE_NON_LINEAR

#define gimp_plugin_enable_precision()         ((void)0)
#define gimp_plugin_set_pdb_error_handler(h)   gimp_plug_in_set_pdb_error_handler(gimp_get_plug_in(), h)

#define gimp_image_list(count)                 old_take_ids(gimp_get_images(), count)
#define gimp_image_new_with_precision(...)     old_id(gimp_image_new_with_precision(__VA_ARGS__))
#define gimp_image_duplicate(i)                old_id(gimp_image_duplicate(IMAGE(i)))
#define gimp_image_delete(i)                   gimp_image_delete(IMAGE(i))
#define gimp_image_width(i)                    gimp_image_get_width(IMAGE(i))
#define gimp_image_height(i)                   gimp_image_get_height(IMAGE(i))
#define gimp_image_base_type(i)                gimp_image_get_base_type(IMAGE(i))
#define gimp_image_get_precision(i)            gimp_image_get_precision(IMAGE(i))
#define gimp_image_set_color_profile(i, p)     gimp_image_set_color_profile(IMAGE(i), p)

#define gimp_image_get_layers(i, count)        old_take_ids(gimp_image_get_layers(IMAGE(i)), count)
#define gimp_image_get_channels(i, count)      old_take_ids(gimp_image_get_channels(IMAGE(i)), count)
#define gimp_image_get_item_position(i, d)     gimp_image_get_item_position(IMAGE(i), ITEM(d))
#define gimp_image_insert_layer(i, d, p, at)   gimp_image_insert_layer(IMAGE(i), ITEM(d), ITEM(p), at)
#define gimp_image_insert_channel(i, d, p, at) gimp_image_insert_channel(IMAGE(i), ITEM(d), ITEM(p), at)
#define gimp_image_remove_layer(i, d)          gimp_image_remove_layer(IMAGE(i), ITEM(d))
#define gimp_image_set_active_layer(i, d)      gimp_image_set_selected_layers(IMAGE(i), (const GimpLayer *[]){ITEM(d), NULL})
#define gimp_image_get_selection(i)            old_id(gimp_image_get_selection(IMAGE(i)))
#define gimp_image_convert_rgb(i)              gimp_image_convert_rgb(IMAGE(i))
#define gimp_selection_none(i)                 gimp_selection_none(IMAGE(i))

#define gimp_item_is_layer(d)                  gimp_item_id_is_layer(d)
#define gimp_item_get_image(d)                 old_id(gimp_item_get_image(ITEM(d)))
#define gimp_item_get_parent(d)                old_id(gimp_item_get_parent(ITEM(d)))
#define gimp_item_get_name(d)                  gimp_item_get_name(ITEM(d))
#define gimp_item_set_name(d, name)            gimp_item_set_name(ITEM(d), name)
#define gimp_item_get_visible(d)               gimp_item_get_visible(ITEM(d))
#define gimp_item_set_visible(d, on)           gimp_item_set_visible(ITEM(d), on)
#define gimp_item_set_lock_content(d, on)      gimp_item_set_lock_content(ITEM(d), on)

#define gimp_drawable_width(d)                 gimp_drawable_get_width(ITEM(d))
#define gimp_drawable_height(d)                gimp_drawable_get_height(ITEM(d))
#define gimp_drawable_offsets(d, x, y)         gimp_drawable_get_offsets(ITEM(d), x, y)
#define gimp_drawable_is_indexed(d)            gimp_drawable_is_indexed(ITEM(d))
#define gimp_drawable_get_format(d)            gimp_drawable_get_format(ITEM(d))
#define gimp_drawable_get_buffer(d)            gimp_drawable_get_buffer(ITEM(d))
#define gimp_drawable_get_shadow_buffer(d)     gimp_drawable_get_shadow_buffer(ITEM(d))
#define gimp_drawable_merge_shadow(d, undo)    gimp_drawable_merge_shadow(ITEM(d), undo)
#define gimp_drawable_update(d, ...)           gimp_drawable_update(ITEM(d), __VA_ARGS__)

#define gimp_channel_new(...)                  old_channel_new(__VA_ARGS__)
#define gimp_layer_new(i, ...)                 old_id(gimp_layer_new(IMAGE(i), __VA_ARGS__))
#define gimp_layer_copy(d)                     old_id(gimp_layer_copy(ITEM(d)))
#define gimp_layer_get_opacity(d)              gimp_layer_get_opacity(ITEM(d))
#define gimp_layer_set_opacity(d, opacity)     gimp_layer_set_opacity(ITEM(d), opacity)
#define gimp_layer_set_offsets(d, x, y)        gimp_layer_set_offsets(ITEM(d), x, y)

#define gimp_file_load(mode, path, raw)        old_file_load(path)
#define gimp_file_save(mode, i, d, path, raw)  old_file_save(i, path)
#define gimp_image_clean_all(i)                gimp_image_clean_all(IMAGE(i))
#define gimp_image_is_valid(i)                 gimp_image_id_is_valid(i)
#define gimp_image_is_dirty(i)                 gimp_image_is_dirty(IMAGE(i))
#define gimp_image_convert_indexed(i, ...)     gimp_image_convert_indexed(IMAGE(i), __VA_ARGS__)
#define gimp_image_convert_precision(i, p)     gimp_image_convert_precision(IMAGE(i), p)
#define gimp_image_get_active_drawable(i)      old_first(gimp_image_get_selected_drawables(IMAGE(i)))
#define gimp_image_get_active_layer(i)         old_first(gimp_image_get_selected_layers(IMAGE(i)))
#define gimp_image_get_effective_color_profile(i) gimp_image_get_effective_color_profile(IMAGE(i))
#define gimp_image_lower_item(i, d)            gimp_image_lower_item(IMAGE(i), ITEM(d))
#define gimp_image_reorder_item(i, d, p, at)   gimp_image_reorder_item(IMAGE(i), ITEM(d), ITEM(p), at)
#define gimp_image_select_ellipse(i, ...)      gimp_image_select_ellipse(IMAGE(i), __VA_ARGS__)
#define gimp_image_select_rectangle(i, ...)    gimp_image_select_rectangle(IMAGE(i), __VA_ARGS__)
#define gimp_image_scale(i, ...)               gimp_image_scale(IMAGE(i), __VA_ARGS__)
#define gimp_item_attach_parasite(d, parasite) gimp_item_attach_parasite(ITEM(d), parasite)
#define gimp_layer_get_mask(d)                 old_id(gimp_layer_get_mask(ITEM(d)))
#define gimp_layer_get_mode(d)                 gimp_layer_get_mode(ITEM(d))
#define gimp_selection_feather(i, radius)      gimp_selection_feather(IMAGE(i), radius)
#define gimp_drawable_bpp(d)                   gimp_drawable_get_bpp(ITEM(d))
#define gimp_drawable_fill(d, with)            gimp_drawable_fill(ITEM(d), with)
#define gimp_item_is_text_layer(d)             gimp_item_id_is_text_layer(d)
#define gimp_layer_add_mask(d, mask)           gimp_layer_add_mask(ITEM(d), ITEM(mask))
#define gimp_layer_create_mask(d, kind)        old_id(gimp_layer_create_mask(ITEM(d), kind))
#define gimp_layer_set_mode(d, mode)           gimp_layer_set_mode(ITEM(d), mode)
#define gimp_layer_new_from_drawable(d, i)     old_id(gimp_layer_new_from_drawable(ITEM(d), IMAGE(i)))
#define gimp_layer_group_new(i)                old_id(gimp_group_layer_new(IMAGE(i), NULL))
#define gimp_layer_set_apply_mask(d, on)       gimp_layer_set_apply_mask(ITEM(d), on)
#define gimp_layer_set_lock_alpha(d, on)       gimp_layer_set_lock_alpha(ITEM(d), on)
#define gimp_text_layer_set_text(d, text)      gimp_text_layer_set_text(ITEM(d), text)
#define gimp_text_layer_new(i, text, font, size, unit) \
  old_id(gimp_text_layer_new(IMAGE(i), text, gimp_context_get_font(), size, gimp_unit_pixel()))
// clang-format on
