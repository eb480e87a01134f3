// SPDX-License-Identifier: GPL-2.0
/* Finding values that are far from their track's mean. */
#include <math.h>

#include "tools/lib/stream/filter/key.h"
#include "tools/viewer/model/search.h"

/* Welford's running mean and sum of squares, of values less the first: 64 bits lose nothing. */
struct statistics {
	long double origin;
	u64 count;
	double mean, squares;
};

struct hunt {
	struct key *key;
	double limit;
	bool had_numbers;
	struct statistics rows[];
};

static bool read_number(const struct hunt *hunt, const struct item *item, long double *number)
{
	struct value value;

	if (!key_read(hunt->key, item, &value))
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

static void study(void *context, const struct lane *lane, const struct item *item)
{
	long double number;
	struct hunt *hunt = context;
	struct statistics *s = &hunt->rows[lane->key.track];
	double x, change;

	if (!read_number(hunt, item, &number))
		return;
	hunt->had_numbers = true;
	if (!s->count++)
		s->origin = number;
	x = (double)(number - s->origin);
	change = x - s->mean;
	s->mean += change / (double)s->count;
	s->squares += change * (x - s->mean);
}

/* An event with no number, or on a track whose numbers are all the same, is 0 deviations out. */
static struct anomaly measure(const struct hunt *hunt, const struct lane *lane,
			      const struct item *item)
{
	long double number;
	const struct statistics *s = &hunt->rows[lane->key.track];

	if (!(s->squares > 0) || !read_number(hunt, item, &number))
		return (struct anomaly){};
	return (struct anomaly){
		.value = (double)number,
		.deviations = fabs((double)(number - s->origin) - s->mean) /
			      sqrt(s->squares / (double)s->count),
		.mean = (double)(s->origin + s->mean),
	};
}

static bool is_anomaly(void *hunt, const struct lane *lane, const struct item *item)
{
	return measure(hunt, lane, item).deviations > ((struct hunt *)hunt)->limit;
}

static void release(void *hunt)
{
	key_close(((struct hunt *)hunt)->key);
	g_free(hunt);
}

struct search *search_anomalies(const struct view *view, const char *field, double limit,
				char **error)
{
	static const struct quest quest = { lane_has_events, study, is_anomaly, release };
	struct key *key = key_open(field, stream_foreign_types(view->timeline->stream), error);
	struct hunt *hunt;

	if (!key)
		return NULL;
	hunt = g_malloc0(sizeof(*hunt) + view->timeline->row_count * sizeof(*hunt->rows));
	hunt->key = key;
	hunt->limit = limit;
	return search_new(view, &quest, hunt);
}

bool anomalies_had_numbers(const struct search *search)
{
	return ((const struct hunt *)search->context)->had_numbers;
}

struct anomaly anomaly_at(const struct search *search, struct spot spot)
{
	return measure(search->context, spot.lane, spot_item(search->timeline, spot));
}
