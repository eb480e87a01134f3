// SPDX-License-Identifier: GPL-2.0
/* Finding values that are far from their track's mean. */
#include <math.h>

#include "tools/lib/stream/filter/key.h"
#include "tools/viewer/model/walk.h"

/* Welford's running mean and sum of squares, of values less the first: 64 bits lose nothing. */
struct statistics {
	long double origin;
	bool known;
	u64 count;
	double mean, squares;
};

struct hunt {
	struct anomaly *anomaly;
	struct key *key;
	struct statistics *rows;
};

static bool read_number(struct search *search, struct spot spot, bool back, long double *number)
{
	const struct hunt *hunt = search->context;
	struct value value;

	if (!key_read(hunt->key, walk_to(search->view->timeline, spot, back), &value))
		return false;
	if (value.kind == VALUE_UNSIGNED)
		*number = value.number;
	else if (value.kind == VALUE_SIGNED)
		*number = (s64)value.number;
	else if (value.kind == VALUE_REAL && isfinite(value.real))
		*number = value.real;
	else
		return false;
	return true;
}

static const struct statistics *statistics_of(struct search *search, size_t row)
{
	long double number;
	const struct lane *lane = search->view->timeline->rows[row].lanes;
	struct statistics *s = &((struct hunt *)search->context)->rows[row];

	for (; lane && !s->known; lane = lane->next) {
		if (!view_shows(search->view, lane) || !lane_has_items(lane))
			continue;
		for (u32 i = 0; i < lane->count; i++) {
			double x, change;

			if (!read_number(search, (struct spot){ lane, i }, false, &number))
				continue;
			if (!s->count++)
				s->origin = number;
			x = (double)(number - s->origin);
			change = x - s->mean;
			s->mean += change / (double)s->count;
			s->squares += change * (x - s->mean);
		}
	}
	s->known = true;
	return s;
}

static bool is_anomaly(struct search *search, struct spot spot)
{
	long double number;
	struct anomaly *anomaly = ((struct hunt *)search->context)->anomaly;
	const struct statistics *s;
	double deviation, distance;

	if (!read_number(search, spot, search->backwards, &number))
		return false;
	anomaly->numeric = true;
	s = statistics_of(search, spot.lane->key.track);
	deviation = sqrt(s->squares / (double)s->count);
	distance = fabs((double)(number - s->origin) - s->mean);
	if (!(distance > anomaly->limit * deviation))
		return false;
	anomaly->value = (double)number;
	anomaly->mean = (double)(s->origin + s->mean);
	anomaly->deviations = distance / deviation;
	return true;
}

struct spot search_anomaly(const struct view *view, struct anomaly *anomaly, bool backwards,
			   char **error)
{
	struct hunt hunt = { anomaly, key_open(anomaly->field, stream_foreign_types(view->timeline->stream), error), NULL };
	struct spot found = {};

	if (!hunt.key)
		return found;
	hunt.rows = g_new0(struct statistics, view->timeline->row_count);
	found = search_lanes(&(struct search){ view, backwards, search_has_items, is_anomaly, &hunt });
	g_free(hunt.rows);
	key_close(hunt.key);
	return found;
}
