// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/preview/brush-bar.h"

typedef struct {
  FbCanvas *canvas;
  GtkWidget *tools[FB_TOOL_BACKGROUND + 1], *size, *clear;
  bool refreshing;
} BrushBar;

// The slider is logarithmic.
static const double size_ratio = (double)FB_BRUSH_LARGEST / FB_BRUSH_SMALLEST;

void fb_brush_bar_refresh(GtkWidget *bar) {
  BrushBar *self = fb_widget_state(bar);
  const FbBrush *brush = &self->canvas->brush;
  const FbOrder *order = &self->canvas->model->order;
  self->refreshing = true;
  gtk_widget_set_visible(bar, fb_order_has_distances(order));
  for (FbTool tool = FB_TOOL_SUBJECT; tool <= FB_TOOL_BACKGROUND; tool++)
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->tools[tool]), tool == brush->tool);
  gtk_widget_set_visible(self->size, brush->tool != FB_TOOL_NONE);
  gtk_range_set_value(GTK_RANGE(self->size),
                      log(brush->size / FB_BRUSH_SMALLEST) / log(size_ratio));
  gtk_widget_set_visible(self->clear, brush->tool != FB_TOOL_NONE || order->settings.depth.strokes);
  gtk_widget_set_sensitive(self->clear, order->settings.depth.strokes != NULL);
  self->refreshing = false;
}

static void toggle_tool(BrushBar *self, GtkWidget *button) {
  const FbTool tool = button == self->tools[FB_TOOL_SUBJECT] ? FB_TOOL_SUBJECT : FB_TOOL_BACKGROUND;
  if (!self->refreshing)
    fb_brush_set_tool(self->canvas, gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(button))
                                        ? tool
                                        : FB_TOOL_NONE);
}

static void resize_brush(BrushBar *self) {
  if (!self->refreshing)
    fb_brush_set_size(self->canvas,
                      FB_BRUSH_SMALLEST *
                          pow(size_ratio, gtk_range_get_value(GTK_RANGE(self->size))));
}

static void clear_strokes(FbModel *model) {
  fb_model_reset(model, fb_model_key(model, "depth-strokes"));
}

// A paintbrush, in the color of the text. Icon themes have none that can be relied on.
static gboolean draw_brush_icon(GtkWidget *icon, cairo_t *cr) {
  GtkStyleContext *style = gtk_widget_get_style_context(icon);
  GdkRGBA color;
  gtk_style_context_get_color(style, gtk_style_context_get_state(style), &color);
  gdk_cairo_set_source_rgba(cr, &color);
  cairo_move_to(cr, 15, 1);
  cairo_curve_to(cr, 16, 2, 11, 9, 8.8, 10.4);
  cairo_line_to(cr, 6.1, 7.9);
  cairo_curve_to(cr, 7.5, 5.5, 14, 0, 15, 1);
  cairo_move_to(cr, 5.2, 9);
  cairo_line_to(cr, 7.7, 11.4);
  cairo_curve_to(cr, 7.5, 15, 3, 15.8, 0, 14.5);
  cairo_curve_to(cr, 3, 13, 1, 9.5, 5.2, 9);
  cairo_fill(cr);
  return GDK_EVENT_STOP;
}

static GtkWidget *tool_new(BrushBar *self, const char *name, const char *label, const char *help) {
  GtkWidget *button =
      g_object_new(GTK_TYPE_TOGGLE_BUTTON, "name", name, "focus-on-click", FALSE, NULL);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
  GtkWidget *icon = g_object_new(GTK_TYPE_IMAGE, "width-request", 16, "height-request", 16,
                                 "valign", GTK_ALIGN_CENTER, NULL);
  g_signal_connect(icon, "draw", G_CALLBACK(draw_brush_icon), NULL);
  gtk_container_add(GTK_CONTAINER(box), icon);
  gtk_container_add(GTK_CONTAINER(box), gtk_label_new(label));
  gtk_container_add(GTK_CONTAINER(button), box);
  fb_widget_describe(button, label, help);
  fb_on(button, "toggled", toggle_tool, self);
  return button;
}

GtkWidget *fb_brush_bar_new(FbCanvas *canvas) {
  GtkWidget *bar = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *tools = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  BrushBar *self = fb_widget_attach(bar, sizeof *self);
  *self = (BrushBar){canvas, .size = fb_slider_new(0.05, 0.2),
                     .clear = fb_icon_button(GTK_TYPE_BUTTON, "user-trash-symbolic",
                                             _("Clear all brush strokes"))};
  self->tools[FB_TOOL_SUBJECT] =
      tool_new(self, "brush-subject", _("Subject"),
               _("A brush that corrects the depth: paint over what belongs to the subject."));
  self->tools[FB_TOOL_BACKGROUND] =
      tool_new(self, "brush-background", _("Background"),
               _("A brush that corrects the depth: paint over what belongs to the background."));
  g_object_set(self->size, "name", "brush-size", "width-request", 72, "hexpand", FALSE,
               "focus-on-click", FALSE, NULL);
  fb_widget_describe(self->size, _("Brush size"), _("The size of the brush. Or press [ and ]."));
  gtk_widget_set_name(self->clear, "clear-strokes");
  fb_on(self->size, "value-changed", resize_brush, self);
  fb_on(self->clear, "clicked", clear_strokes, canvas->model);

  fb_widget_add_class(tools, "linked");
  gtk_container_add(GTK_CONTAINER(tools), self->tools[FB_TOOL_SUBJECT]);
  gtk_container_add(GTK_CONTAINER(tools), self->tools[FB_TOOL_BACKGROUND]);
  gtk_container_add(GTK_CONTAINER(tools), self->clear);
  gtk_container_add(GTK_CONTAINER(bar), tools);
  gtk_container_add(GTK_CONTAINER(bar), self->size);
  fb_widget_show_on_demand(bar);
  return bar;
}
