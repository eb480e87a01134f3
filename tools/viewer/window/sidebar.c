// SPDX-License-Identifier: GPL-2.0
/* The findings, the event selector, which is the window's legend too, and the fields. */
#include "tools/viewer/model/focus.h"
#include "tools/viewer/model/units.h"
#include "tools/viewer/window/window.h"

#define TEXT_SCALE	0.9
#define WIDTH_MIN	200

GtkCellRenderer *small_text_new(void)
{
	return g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "scale", TEXT_SCALE, "ypad", 0, NULL);
}

static u32 row_number(GtkTreeModel *model, GtkTreeIter *iter)
{
	u32 number;

	gtk_tree_model_get(model, iter, 0, &number, -1);
	return number;
}

static void set_symbol(struct window *w, GtkCellRenderer *cell, const struct kind *kind)
{
	int size = SYMBOL_WIDTH, scale = gtk_widget_get_scale_factor(w->frame);
	cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size * scale,
							    size * scale);
	cairo_t *cr;

	cairo_surface_set_device_scale(image, scale, scale);
	cr = cairo_create(image);
	paint_box(cr, 0, 0, size, size, theme->paper);
	paint_symbol(cr, kind, w->view->by_track, size / 2.0, size / 2.0);
	cairo_destroy(cr);
	g_object_set(cell, "surface", image, NULL);
	cairo_surface_destroy(image);
}

/* The model holds only numbers: each cell is filled from the view as it is drawn. */
static void fill_kind(GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
		      GtkTreeIter *iter, void *data)
{
	struct window *w = data;
	const struct kind *kind = kind_at(&w->timeline->kinds, row_number(model, iter));
	char count[UNITS_TEXT_MAX];

	if (GTK_IS_CELL_RENDERER_TOGGLE(cell))
		g_object_set(cell, "active", !w->view->hidden[kind->number], NULL);
	else if (GTK_IS_CELL_RENDERER_PIXBUF(cell))
		set_symbol(w, cell, kind);
	else if (gtk_tree_view_column_get_expand(column))
		g_object_set(cell, "text", kind->name, NULL);
	else
		g_object_set(cell, "text", count_text(count, kind->count), NULL);
}

static void fill_heading(GtkTreeViewColumn *column G_GNUC_UNUSED, GtkCellRenderer *cell,
			 GtkTreeModel *model, GtkTreeIter *iter, void *data)
{
	const struct kinds *kinds = &((struct window *)data)->timeline->kinds;

	g_object_set(cell, "text", kind_heading(kinds, row_number(model, iter)), NULL);
}

static void fill_finding(GtkTreeViewColumn *column G_GNUC_UNUSED, GtkCellRenderer *cell,
			 GtkTreeModel *model, GtkTreeIter *iter, void *data)
{
	g_autofree char *text = NULL;
	const struct timeline *timeline = ((struct window *)data)->timeline;
	u32 number = row_number(model, iter);

	if (number < timeline->notes->len) {
		const struct note *note = &g_array_index(timeline->notes, struct note, number);

		text = g_markup_printf_escaped("<b>%s</b>  %s", severity_name(note->severity),
					       note->text);
	} else if (number) {
		text = g_strdup_printf("<i>“fieldtrace summary” lists %zu more.</i>",
				       timeline->findings - number);
	}
	g_object_set(cell, "markup", text ?: "<i>None.</i>", NULL);
}

static void on_kind(struct window *w, GtkTreePath *path)
{
	w->view->hidden[*gtk_tree_path_get_indices(path)] ^= true;
	window_done_with_list(w);
}

static void on_finding(struct window *w, GtkTreePath *path)
{
	u32 number = *gtk_tree_path_get_indices(path);
	const struct note *note;

	if (number >= w->timeline->notes->len)
		return;
	note = &g_array_index(w->timeline->notes, struct note, number);
	w->view->graphs = w->view->graphs ?: ALL_GRAPHS;
	focus_on_note(w->view, note, w->at.rows);
	window_say(w, "%s", note->text);
	window_done_with_list(w);
}

static GtkWidget *numbers_new(struct window *w, u32 count, GCallback on_click)
{
	g_autoptr(GtkListStore) model = gtk_list_store_new(1, G_TYPE_UINT);
	GtkWidget *list;

	for (u32 i = 0; i < count; i++)
		gtk_list_store_insert_with_values(model, NULL, -1, 0, i, -1);
	list = g_object_new(GTK_TYPE_TREE_VIEW, "model", model, "headers-visible", false,
			    "activate-on-single-click", true, "enable-search", false, NULL);
	g_signal_connect_swapped(list, "row-activated", on_click, w);
	return list;
}

static void add_column(struct window *w, GtkWidget *list, GtkCellRenderer *cell,
		       GtkTreeCellDataFunc fill, bool expand)
{
	GtkTreeViewColumn *column = gtk_tree_view_column_new();

	gtk_tree_view_column_pack_start(column, cell, true);
	gtk_tree_view_column_set_expand(column, expand);
	gtk_tree_view_column_set_cell_data_func(column, cell, fill, w, NULL);
	gtk_tree_view_append_column(GTK_TREE_VIEW(list), column);
}

static GtkWidget *panel_new(const char *title, GtkWidget *list, GtkWidget **head)
{
	GtkWidget *panel = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
	GtkWidget *scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "overlay-scrolling", false, NULL);

	*head = g_object_new(GTK_TYPE_BOX, "spacing", 4, "margin", 4, NULL);
	gtk_container_add(GTK_CONTAINER(*head),
			  g_object_new(GTK_TYPE_LABEL, "label", title, "use-markup", true, "xalign",
				       0.0, "hexpand", true, NULL));
	gtk_container_add(GTK_CONTAINER(scroller), list);
	gtk_container_add(GTK_CONTAINER(panel), *head);
	gtk_box_pack_start(GTK_BOX(panel), scroller, true, true, 0);
	return panel;
}

static GtkWidget *link_new(struct window *w, const char *label, action *act, int way)
{
	g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
	GtkWidget *button = button_new(w, label, act, way);

	gtk_css_provider_load_from_data(style, "* { min-height: 0; padding: 0 6px; }", -1, NULL);
	gtk_style_context_add_provider(gtk_widget_get_style_context(button), GTK_STYLE_PROVIDER(style),
				       GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
	return button;
}

static GtkWidget *selector_new(struct window *w)
{
	GtkWidget *list = numbers_new(w, w->timeline->kinds.all->len, G_CALLBACK(on_kind));
	GtkCellRenderer *name = small_text_new(), *count = small_text_new();
	GtkWidget *head, *panel = panel_new("<b>Events</b>", list, &head);

	g_object_set(name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
	g_object_set(count, "xalign", 1.0, NULL);
	gtk_tree_selection_set_mode(gtk_tree_view_get_selection(GTK_TREE_VIEW(list)),
				    GTK_SELECTION_NONE);
	add_column(w, list, g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "scale", 0.75, "ypad", 0, NULL),
		   fill_heading, false);
	add_column(w, list, g_object_new(GTK_TYPE_CELL_RENDERER_TOGGLE, "mode",
					 GTK_CELL_RENDERER_MODE_INERT, "ypad", 0, NULL), fill_kind, false);
	add_column(w, list, gtk_cell_renderer_pixbuf_new(), fill_kind, false);
	add_column(w, list, name, fill_kind, true);
	add_column(w, list, count, fill_kind, false);
	gtk_container_add(GTK_CONTAINER(head), link_new(w, "All", act_show_kinds, 1));
	gtk_container_add(GTK_CONTAINER(head), link_new(w, "None", act_show_kinds, -1));
	w->kind_list = list;
	return panel;
}

/* GTK wraps a cell's text only to a width that it is given. */
static void wrap_findings(GtkWidget *list, const GdkRectangle *box, GtkCellRenderer *cell)
{
	int width = MAX(box->width - 12, WIDTH_MIN / 2), old;

	g_object_get(cell, "wrap-width", &old, NULL);
	if (width == old)
		return;
	g_object_set(cell, "wrap-width", width, NULL);
	gtk_tree_view_column_queue_resize(gtk_tree_view_get_column(GTK_TREE_VIEW(list), 0));
}

static GtkWidget *findings_new(struct window *w)
{
	GtkCellRenderer *cell = small_text_new();
	u32 count = w->timeline->notes->len;
	GtkWidget *head, *panel;

	w->finding_list = numbers_new(w, count + (!count || count < w->timeline->findings),
				      G_CALLBACK(on_finding));
	g_object_set(cell, "wrap-mode", PANGO_WRAP_WORD_CHAR, "wrap-width", WIDTH_MIN, "ypad", 3, NULL);
	add_column(w, w->finding_list, cell, fill_finding, true);
	g_signal_connect(w->finding_list, "size-allocate", G_CALLBACK(wrap_findings), cell);
	panel = panel_new("<b>Findings</b>", w->finding_list, &head);
	g_object_set(gtk_widget_get_parent(w->finding_list), "hscrollbar-policy", GTK_POLICY_EXTERNAL,
		     NULL);
	return panel;
}

GtkWidget *sidebar_new(struct window *w, int height)
{
	GtkWidget *sidebar = g_object_new(GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL,
					  "width-request", WIDTH_MIN, "position", height * 3 / 10, NULL);
	GtkWidget *lower = g_object_new(GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL,
					"position", height * 3 / 10, NULL);
	GtkWidget *head;

	gtk_paned_pack1(GTK_PANED(sidebar), findings_new(w), false, true);
	gtk_paned_pack2(GTK_PANED(sidebar), lower, true, true);
	gtk_paned_pack1(GTK_PANED(lower), selector_new(w), false, true);
	gtk_paned_pack2(GTK_PANED(lower), panel_new("<b>Fields</b>", fields_new(w), &head), true, true);
	return sidebar;
}
