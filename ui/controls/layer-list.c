// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/controls/layer-list.h"

#include <cairo-gobject.h>

enum { ID, MARKUP, THUMBNAIL, ASKED, COLUMNS };

typedef struct {
  FbModel *model;
  GtkComboBox *combo;
  GtkListStore *store;
  int thumbnail_size;
  const char *file; // interned
  bool wants_all;   // the list has been opened
  unsigned loader;
} List;

static int int_at(const List *self, GtkTreeIter *row, int column) {
  int value = 0;
  gtk_tree_model_get(GTK_TREE_MODEL(self->store), row, column, &value, -1);
  return value;
}

static bool find_row(const List *self, int column, int value, GtkTreeIter *row) {
  GtkTreeModel *rows = GTK_TREE_MODEL(self->store);
  for (bool more = gtk_tree_model_get_iter_first(rows, row); more;
       more = gtk_tree_model_iter_next(rows, row))
    if (int_at(self, row, column) == value)
      return true;
  return false;
}

static char *markup_of(const char *name, const char *detail) {
  return detail ? g_markup_printf_escaped("%s\n<span size='small' alpha='70%%'>%s</span>", name,
                                          detail)
                : g_markup_escape_text(name, -1);
}

static void add_row(const List *self, int id, const char *name, const char *detail) {
  g_autofree char *markup = markup_of(name, detail);
  gtk_list_store_insert_with_values(self->store, NULL, -1, ID, id, MARKUP, markup, ASKED, id < 0,
                                    -1);
}

static void add_layers(const List *self, FbListScope scope) {
  const GPtrArray *layers = self->model->document->layers;
  for (unsigned i = 0; i < layers->len; i++) {
    const FbLayer *layer = layers->pdata[i];
    g_autofree char *detail = g_strdup_printf("%d × %d · %s", layer->bounds.width,
                                              layer->bounds.height, layer->image_name);
    if (scope == FB_LIST_EVERYTHING)
      add_row(self, layer->id, layer->name, detail);
    else if (layer->image == fb_model_target(self->model)->image && layer->kind < FB_LAYER_MASK)
      add_row(self, layer->id, layer->name, NULL);
  }
}

static void load_thumbnail(const List *self, GtkTreeIter *row) {
  FbDocument *document = self->model->document;
  const int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self->combo));
  g_autoptr(GdkPixbuf) pixbuf =
      document->thumbnail(document, int_at(self, row, ID), self->thumbnail_size * scale);
  cairo_surface_t *surface =
      pixbuf ? gdk_cairo_surface_create_from_pixbuf(pixbuf, scale, NULL) : NULL;
  gtk_list_store_set(self->store, row, THUMBNAIL, surface, ASKED, TRUE, -1);
  cairo_surface_destroy(surface);
}

// Only when the preview has what it needs, because GIMP answers one question at a time.
static bool next_to_load(const List *self, GtkTreeIter *row) {
  if (!fb_model_is_settled(self->model))
    return false;
  if (gtk_combo_box_get_active_iter(self->combo, row) && !int_at(self, row, ASKED))
    return true;
  return self->wants_all && find_row(self, ASKED, FALSE, row);
}

static gboolean load_next(void *data) {
  List *self = data;
  GtkTreeIter row;
  if (!next_to_load(self, &row)) {
    self->loader = 0;
    return G_SOURCE_REMOVE;
  }
  load_thumbnail(self, &row);
  return G_SOURCE_CONTINUE;
}

static void start_loading(GtkWidget *combo) {
  List *self = fb_widget_state(combo);
  GtkTreeIter row;
  if (!self->loader && next_to_load(self, &row))
    self->loader = g_idle_add_full(G_PRIORITY_LOW, load_next, self, NULL);
}

static void open_list(List *self) {
  self->wants_all = true;
  start_loading(GTK_WIDGET(self->combo));
}

static void stop_loading(List *self) {
  g_clear_handle_id(&self->loader, g_source_remove);
}

static void add_cells(GtkCellLayout *cells, int thumbnail_size) {
  GtkCellRenderer *picture = gtk_cell_renderer_pixbuf_new();
  gtk_cell_renderer_set_fixed_size(picture, thumbnail_size + 6, thumbnail_size);
  gtk_cell_layout_pack_start(cells, picture, FALSE);
  gtk_cell_layout_add_attribute(cells, picture, "surface", THUMBNAIL);
  GtkCellRenderer *text = g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "ellipsize",
                                       PANGO_ELLIPSIZE_MIDDLE, "ypad", 0, NULL);
  gtk_cell_layout_pack_start(cells, text, TRUE);
  gtk_cell_layout_add_attribute(cells, text, "markup", MARKUP);
}

GtkWidget *fb_layer_list_new(FbModel *model, FbListScope scope, const char *nothing) {
  g_autoptr(GtkListStore) store = gtk_list_store_new(COLUMNS, G_TYPE_INT, G_TYPE_STRING,
                                                     CAIRO_GOBJECT_TYPE_SURFACE, G_TYPE_INT);
  GtkWidget *combo = gtk_combo_box_new();
  List *self = fb_widget_attach(combo, sizeof *self);
  *self = (List){model, GTK_COMBO_BOX(combo), store, scope == FB_LIST_EVERYTHING ? 36 : 22};
  add_row(self, FB_NO_LAYER, nothing, NULL);
  add_layers(self, scope);
  gtk_combo_box_set_model(self->combo, GTK_TREE_MODEL(store));
  add_cells(GTK_CELL_LAYOUT(combo), self->thumbnail_size);
  fb_widget_pass_wheel(combo);
  fb_on(combo, "notify::popup-shown", open_list, self);
  fb_on(combo, "destroy", stop_loading, self);
  fb_model_watch(model, start_loading, combo);
  return combo;
}

void fb_layer_list_put(GtkWidget *list, int position, int id, const char *name,
                       const char *detail) {
  const List *self = fb_widget_state(list);
  g_autofree char *markup = markup_of(name, detail);
  GtkTreeIter row;
  if (find_row(self, ID, id, &row))
    gtk_list_store_set(self->store, &row, MARKUP, markup, -1);
  else
    gtk_list_store_insert_with_values(self->store, NULL, position, ID, id, MARKUP, markup, ASKED,
                                      TRUE, -1);
}

void fb_layer_list_remove(GtkWidget *list, int id) {
  const List *self = fb_widget_state(list);
  GtkTreeIter row;
  if (find_row(self, ID, id, &row))
    gtk_list_store_remove(self->store, &row);
}

int fb_layer_list_get(GtkWidget *list) {
  const List *self = fb_widget_state(list);
  GtkTreeIter row;
  return gtk_combo_box_get_active_iter(self->combo, &row) ? int_at(self, &row, ID) : FB_NO_LAYER;
}

static void list_file(List *self, const char *file) {
  self->file = file;
  fb_layer_list_remove(GTK_WIDGET(self->combo), FB_LISTED_FILE);
  if (!file)
    return;
  g_autofree char *name = g_filename_display_basename(file);
  add_row(self, FB_LISTED_FILE, name, _("File, at its own precision"));
}

void fb_layer_list_set(GtkWidget *list, int layer, const char *file) {
  List *self = fb_widget_state(list);
  GtkTreeIter row;
  if (file != self->file)
    list_file(self, file);
  if (find_row(self, ID, file ? FB_LISTED_FILE : layer, &row))
    gtk_combo_box_set_active_iter(self->combo, &row);
}
