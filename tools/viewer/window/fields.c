// SPDX-License-Identifier: GPL-2.0
/* The selected event's fields as a tree, with a branch for each header that has a name. */
#include "tools/viewer/model/words.h"
#include "tools/viewer/window/window.h"

enum { NAME, VALUE };

struct filler {
	GtkTreeStore *store;
	const char *group;	/* of the last field */
	GtkTreeIter branch;
};

static void add_field(void *context, const char *group, const char *name, const char *value)
{
	struct filler *filler = context;

	if (group && group != filler->group)
		gtk_tree_store_insert_with_values(filler->store, &filler->branch, NULL, -1, NAME, group,
						  VALUE, "", -1);
	filler->group = group;
	gtk_tree_store_insert_with_values(filler->store, NULL, group ? &filler->branch : NULL, -1,
					  NAME, name, VALUE, value, -1);
}

void fields_show(struct window *w, struct spot spot)
{
	GtkTreeView *tree = GTK_TREE_VIEW(w->field_tree);
	struct filler filler = { .store = GTK_TREE_STORE(gtk_tree_view_get_model(tree)) };

	gtk_tree_store_clear(filler.store);
	if (spot.lane)
		spot_fields(w->timeline, spot, add_field, &filler);
	gtk_tree_view_expand_all(tree);
	gtk_tree_view_columns_autosize(tree);
}

/* A click names the field to chase, or to search for anomalies. */
static void on_field(struct window *w, GtkTreePath *path)
{
	g_autofree char *name = NULL;
	GtkTreeModel *model = gtk_tree_view_get_model(GTK_TREE_VIEW(w->field_tree));
	GtkTreeIter iter;

	if (!gtk_tree_model_get_iter(model, &iter, path) || gtk_tree_model_iter_has_child(model, &iter))
		return;
	gtk_tree_model_get(model, &iter, NAME, &name, -1);
	gtk_entry_set_text(GTK_ENTRY(w->field), name);
	window_done_with_list(w);
}

GtkWidget *fields_new(struct window *w)
{
	g_autoptr(GtkTreeStore) store = gtk_tree_store_new(2, G_TYPE_STRING, G_TYPE_STRING);

	w->field_tree = g_object_new(GTK_TYPE_TREE_VIEW, "model", store, "headers-visible", false,
				     "activate-on-single-click", true, "enable-search", false,
				     "show-expanders", false, "level-indentation", 14, NULL);
	for (int i = NAME; i <= VALUE; i++)
		gtk_tree_view_insert_column_with_attributes(GTK_TREE_VIEW(w->field_tree), -1, NULL,
							    small_text_new(), "text", i, NULL);
	g_signal_connect_swapped(w->field_tree, "row-activated", G_CALLBACK(on_field), w);
	return w->field_tree;
}
