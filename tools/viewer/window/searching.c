// SPDX-License-Identifier: GPL-2.0
/*
 * The actions that search. A search runs while the window is idle, and what
 * was asked of it is done when it ends. The last one is kept, so asking the
 * same again takes no time.
 */
#include "tools/lib/util/util.h"
#include "tools/viewer/model/units.h"
#include "tools/viewer/model/words.h"
#include "tools/viewer/window/window.h"

static gboolean advance(void *data)
{
	struct window *w = data;
	struct inquiry *inquiry = &w->inquiry;

	if (!search_advance(inquiry->search)) {
		window_say(w, "Searching: %llu%%. Escape stops it.",
			   100 * inquiry->search->done / inquiry->search->work);
		return G_SOURCE_CONTINUE;
	}
	inquiry->idle = 0;
	for (; inquiry->times; inquiry->times--)
		inquiry->then(w, inquiry->way);
	window_refresh(w);
	return G_SOURCE_REMOVE;
}

void searching_stop(struct window *w)
{
	g_clear_handle_id(&w->inquiry.idle, g_source_remove);
	search_free(w->inquiry.search);
	g_free(w->inquiry.question);
	w->inquiry = (struct inquiry){};
}

/* Whether the search that is kept or running answers @question. */
static bool is_asked(const struct window *w, const char *question)
{
	return !g_strcmp0(question, w->inquiry.question) && search_fits(w->inquiry.search, w->view);
}

/* Keeps @search in place of the last; if it is NULL, shows and frees @error. */
static bool ask(struct window *w, const char *question, struct search *search, char *error)
{
	searching_stop(w);
	if (!search) {
		window_say(w, "%s", error);
		free(error);
		return false;
	}
	w->inquiry = (struct inquiry){ .search = search, .question = g_strdup(question) };
	return true;
}

static void when_answered(struct window *w, action *then, int way)
{
	struct inquiry *inquiry = &w->inquiry;

	inquiry->times = inquiry->way == way ? inquiry->times + 1 : 1;
	inquiry->then = then;
	inquiry->way = way;
	gtk_widget_grab_focus(w->canvas);
	if (!inquiry->idle && advance(w) == G_SOURCE_CONTINUE)
		inquiry->idle = g_idle_add(advance, w);
}

/* Selects the next match, and returns its place among them all; NULL if there is none. */
static char *go_to_match(struct window *w, int way)
{
	struct match match = search_next(w->inquiry.search, w->view, way < 0);
	char number[UNITS_TEXT_MAX], count[UNITS_TEXT_MAX];

	if (!match.spot.lane)
		return NULL;
	view_go_to(w->view, match.spot, w->at.rows);
	return g_strdup_printf("%s of %s%s", count_text(number, match.number),
			       count_text(count, w->inquiry.search->matches),
			       !match.wrapped ? "" : way > 0 ? ", from the start again" :
							       ", from the end again");
}

static void show_match(struct window *w, int way)
{
	g_autofree char *place = go_to_match(w, way);
	g_autofree char *title = place ? spot_title(w->timeline, w->view->selected) : NULL;

	if (place)
		window_say(w, "Match %s: %s", place, title);
	else
		window_say(w, w->inquiry.search->context ? "Nothing matches." : "There is no alert or loss.");
}

void act_find(struct window *w, int way)
{
	const char *filter = gtk_entry_get_text(GTK_ENTRY(w->search));
	g_autofree char *question = g_strconcat("filter ", filter, NULL);
	char *error = NULL;

	if (!is_asked(w, question)) {
		struct search *search = search_filter(w->view, filter, &error);

		if (!ask(w, question, search, error))
			return;
	}
	when_answered(w, show_match, way);
}

void act_step(struct window *w, int way)
{
	struct spot found = search_neighbour(w->view, way < 0);

	if (!found.lane) {
		window_say(w, "No %s event on this track.", way > 0 ? "later" : "earlier");
		return;
	}
	view_go_to(w->view, found, w->at.rows);
	window_say_selection(w);
}

/* NULL, after asking for one, if there is none. The caller frees it. */
static char *chosen_field(struct window *w)
{
	char *field = g_strstrip(g_strdup(gtk_entry_get_text(GTK_ENTRY(w->field))));

	if (*field)
		return field;
	window_say(w, "Name a field first, such as len or latency, or click one in the tree.");
	gtk_widget_grab_focus(w->field);
	g_free(field);
	return NULL;
}

static void show_anomaly(struct window *w, int way)
{
	g_autofree char *place = go_to_match(w, way);
	const struct search *search = w->inquiry.search;
	struct anomaly found;

	if (!place) {
		window_say(w, anomalies_had_numbers(search) ? "There is no anomaly." :
							      "No event has a number in that field.");
		return;
	}
	found = anomaly_at(search, w->view->selected);
	window_say(w, "Anomaly %s: %.15g is %.1f standard deviations from its track's mean of %.6g",
		   place, found.value, found.deviations, found.mean);
}

void act_anomaly(struct window *w, int way)
{
	g_autofree char *field = chosen_field(w);
	g_autofree char *question = NULL;
	char *error = NULL;
	double limit;

	if (!field)
		return;
	gtk_spin_button_update(GTK_SPIN_BUTTON(w->deviations));
	limit = gtk_spin_button_get_value(GTK_SPIN_BUTTON(w->deviations));
	question = g_strdup_printf("anomaly %g %s", limit, field);
	if (!is_asked(w, question)) {
		struct search *search = search_anomalies(w->view, field, limit, &error);

		if (!ask(w, question, search, error))
			return;
	}
	when_answered(w, show_anomaly, way);
}

static bool can_chase(struct window *w)
{
	if (!w->view->selected.lane)
		window_say(w, "Select an event to chase first.");
	return w->view->selected.lane;
}

void act_chase_kind(struct window *w, G_GNUC_UNUSED int way)
{
	if (!can_chase(w))
		return;
	view_chase_kind(w->view, w->view->selected.lane->key.kind);
	window_say(w, "Tracks with the same kind of event, now at the top: %u", w->view->chased);
}

static void show_chased(struct window *w, G_GNUC_UNUSED int way)
{
	g_autofree bool *rows = search_rows(w->inquiry.search);

	view_chase(w->view, rows);
	window_say(w, "Tracks with the same value, now at the top: %u", w->view->chased);
}

void act_chase_field(struct window *w, int way)
{
	g_autofree char *field = can_chase(w) ? chosen_field(w) : NULL;
	struct search *search;
	char *error = NULL;

	if (!field)
		return;
	search = search_value(w->view, field, &error);
	if (ask(w, NULL, search, error))
		when_answered(w, show_chased, way);
}

void act_unchase(struct window *w, G_GNUC_UNUSED int way)
{
	w->view->by_file = false;
	view_chase(w->view, NULL);
	window_say(w, "Tracks are in their usual order.");
}
