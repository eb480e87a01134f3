// SPDX-License-Identifier: GPL-2.0
/* --log: what the window shows, as a JSON object a line, for scripts that drive it. */
#include <stdio.h>

#include "tools/lib/util/escape.h"
#include "tools/viewer/model/words.h"
#include "tools/viewer/window/window.h"

#define TRACKS_MAX	100

static void put_string(const char *before, const char *text)
{
	g_autofree char *json = g_malloc(ESCAPED_MAX(strlen(text)));

	printf("%s%.*s", before, (int)(json_put_string(json, text, strlen(text)) - json), json);
}

/* On the screen. */
static void put_box(const char *name, GtkWidget *widget, GdkRectangle box)
{
	GtkWidget *frame = gtk_widget_get_toplevel(widget);
	int x, y;

	gdk_window_get_origin(gtk_widget_get_window(frame), &x, &y);
	gtk_widget_translate_coordinates(widget, frame, box.x, box.y, &box.x, &box.y);
	printf(",\"%s\":[%d,%d,%d,%d]", name, x + box.x, y + box.y, box.width, box.height);
}

static void put_first_row(const char *name, GtkWidget *list)
{
	g_autoptr(GtkTreePath) path = gtk_tree_path_new_first();
	GdkRectangle box;

	gtk_tree_view_get_background_area(GTK_TREE_VIEW(list), path, NULL, &box);
	box.width = gtk_widget_get_allocated_width(list);
	put_box(name, list, box);
}

static void put_kinds(struct window *w)
{
	const struct kinds *kinds = &w->timeline->kinds;

	for (u32 i = 0; i < kinds->all->len; i++) {
		put_string(i ? ",[" : ",\"kinds\":[[", kind_at(kinds, i)->name);
		printf(",%llu,%s]", kind_at(kinds, i)->count, w->view->hidden[i] ? "false" : "true");
	}
	putchar(']');
}

static void put_texts(struct window *w)
{
	g_autofree char *line = w->view->selected.lane ? spot_text(w->timeline, w->view->selected) : NULL;

	put_string(",\"line\":", line ?: "");
	put_string(",\"errors\":", w->timeline->errors ?: "");
	put_string(",\"message\":", gtk_label_get_text(GTK_LABEL(w->message)));
	put_string(",\"hovered\":", w->hovered ?: "");
}

static void put_graphs(struct window *w)
{
	const struct layout *at = &w->at;

	put_string(",\"subject\":", at->panel_count ? w->timeline->rows[w->view->subject].name : "");
	printf(",\"graphs\":[");
	for (const struct panel *panel = at->panels; panel < at->panels + at->panel_count; panel++) {
		put_string(panel == at->panels ? "{\"name\":" : ",{\"name\":", graph_names[panel->graph]);
		printf(",\"low\":%.12g,\"high\":%.12g", panel->low, panel->high);
		put_box("box", w->canvas, (GdkRectangle){ at->left, panel->top, at->width, panel->height });
		putchar('}');
	}
	putchar(']');
}

static void put_list(struct window *w)
{
	GtkWidget *area;
	int height;
	u32 count;
	const struct spot *lines = list_lines(w, &count, &area, &height);

	printf(",\"list\":[");
	for (u32 i = 0; i < count; i++) {
		g_autofree char *line = spot_text(w->timeline, lines[i]);

		put_string(i ? "," : "", line);
	}
	putchar(']');
	put_box("list_box", area, (GdkRectangle){ 0, height, gtk_widget_get_allocated_width(area), height });
}

static gboolean put_field(GtkTreeModel *model, GtkTreePath *path, GtkTreeIter *iter, void *count)
{
	g_autofree char *name = NULL;
	g_autofree char *value = NULL;

	gtk_tree_model_get(model, iter, 0, &name, 1, &value, -1);
	put_string((*(int *)count)++ ? ",[" : "[", name);
	put_string(",", value);
	printf(",%d]", gtk_tree_path_get_depth(path));
	return false;
}

static void put_fields(struct window *w)
{
	printf(",\"fields\":[");
	gtk_tree_model_foreach(gtk_tree_view_get_model(GTK_TREE_VIEW(w->field_tree)), put_field,
			       &(int){ 0 });
	putchar(']');
}

static void begin(struct window *w)
{
	printf("{\"ms\":%.1f", (double)(g_get_monotonic_time() - w->started) / 1000);
}

static void end(void)
{
	puts("}");
	fflush(stdout);
}

void log_progress(struct window *w)
{
	if (!w->options->log)
		return;
	begin(w);
	printf(",\"progress\":%.3f", gtk_progress_bar_get_fraction(GTK_PROGRESS_BAR(w->progress)));
	end();
}

void log_picture(struct window *w, gint64 took)
{
	const struct layout *at = &w->at;
	const struct view *view = w->view;

	if (!w->options->log)
		return;
	/* Input has not been dealt with until the search that it started has ended. */
	if (!w->inquiry.idle)
		w->redraws = w->redraws_asked;
	begin(w);
	printf(",\"draw_ms\":%.2f,\"redraws\":%u", (double)took / 1000, w->redraws);
	printf(",\"from\":%lld,\"to\":%lld,\"top\":%u,\"rows\":%u", view->from,
	       view_end(view), at->first, at->rows);
	printf(",\"tracks\":[");
	for (u32 i = 0; i < MIN(at->rows, TRACKS_MAX); i++)
		put_string(i ? "," : "", w->timeline->rows[view->order[at->first + i]].name);
	putchar(']');
	put_kinds(w);
	put_texts(w);
	put_graphs(w);
	put_list(w);
	put_fields(w);
	put_box("marks_box", w->canvas, (GdkRectangle){ at->left, at->top, at->width, at->height });
	put_first_row("kind_box", w->kind_list);
	put_first_row("finding_box", w->finding_list);
	end();
}
