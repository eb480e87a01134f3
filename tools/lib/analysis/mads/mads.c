// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/mads/mads.h"

/* How many of the latest transactions can still take a reply or a second sighting. */
#define RING		65536

#define RMPP_DATA	1

struct route {
	u8 key[sizeof_field(struct ft_smp_route_rec, path)];
	char *name;
};

static void init(struct summary *s)
{
	s->mads = xcalloc(1, sizeof(*s->mads));
	exchanges_init(&s->mads->exchanges);
	s->mads->routes = TABLE_OF(struct route);
	mad_rows_init(s);
}

static void release(struct summary *s)
{
	struct route *route;

	for_each_entry(route, &s->mads->routes)
		free(route->name);
	table_free(&s->mads->routes);
	table_free(&s->mads->exchanges);
	mad_rows_free(s);
	free(s->mads->ring);
	free(s->mads);
}

static struct transaction *open_transaction(struct summary *s, const struct mad *mad, bool forward)
{
	struct mads *mads = s->mads;
	struct transaction *t;

	if (!mads->ring)
		mads->ring = xcalloc(RING, sizeof(*mads->ring));
	t = &mads->ring[mads->opened % RING];
	if (mads->opened++ >= RING) {
		mad_rows_add(s, t);
		exchange_close(&mads->exchanges, &t->x);
	}
	*t = (struct transaction){
		.latency = -1,
		.reset_port = RESETS_UNKNOWN_PORT,
		.epoch = s->epoch,
		.attr = mad->rec->attr,
		.base_ver = mad->rec->base_ver,
		.method = mad->rec->method,
	};
	exchange_open(s, &mads->exchanges, &t->x, mad, forward);
	return t;
}

static struct transaction *find(struct summary *s, const struct mad *mad, bool forward)
{
	return (struct transaction *)exchange_find(&s->mads->exchanges, mad, forward);
}

static void add_request(struct summary *s, const struct mad *mad)
{
	struct transaction *t = find(s, mad, true);

	/* A TID is free again once it has been answered. Reads through sysfs all have TID 0. */
	if (t && (t->method != mad->rec->method || t->attr != mad->rec->attr ||
		  ((t->heard || !wants_reply(t->method)) && exchange_is_resend(&t->x, mad)))) {
		exchange_close(&s->mads->exchanges, &t->x);
		t = NULL;
	}
	if (!t)
		t = open_transaction(s, mad, true);
	s->mads->last = t;
	t->pid = t->pid ?: mad->rec->pid;
	exchange_count_send(s, &t->x, mad);
}

static void note_outcome(struct summary *s, const struct transaction *t)
{
	struct parties parties;

	if (t->x.key.class != FT_CLASS_PMA || t->method != FT_METHOD_SET)
		return;
	parties = exchange_parties(&t->x);
	if (t->status)
		samples_refuse(&t->sample);
	else if (t->base_ver == FT_IB_BASE_VERSION)
		counters_reset(s, &parties, t->attr, t->reset_port, &t->x.first);
}

static void add_reply(struct summary *s, const struct mad *mad)
{
	struct transaction *t = find(s, mad, false);
	const struct moment *sent;

	/* With its requests filtered out, one TID may stand for many replies. */
	if (t && !t->x.sends && t->x.points[0] == mad->point) {
		exchange_close(&s->mads->exchanges, &t->x);
		t = NULL;
	}
	if (!t) {
		t = open_transaction(s, mad, false);
		t->x.points[0] = mad->point;
	}
	s->mads->last = t;
	exchange_learn(&t->x, mad, false);
	sent = &t->x.first;
	if (!t->heard && t->x.sends && sent->source == s->now.source && s->now.time >= sent->time &&
	    same_clock(sent->source, sent->time, s->now.time))
		t->latency = time_sub(s->now.time, sent->time);
	t->heard |= !(t->x.sent_here && mad->point->out);

	if (!t->answered) {
		t->answered = true;
		t->status = mad->rec->status;
		note_outcome(s, t);
	}
}

void mads_add(struct summary *s, const struct item *item)
{
	const struct ft_mad_rec *rec = item->mad;
	struct mad mad;

	if (!rec || rec->defect == FT_MAD_TRUNCATED_HEADER)
		return;
	if (rec->class == FT_CLASS_CM) {
		connections_add(s, item);
		return;
	}
	/* The first segment stands for an RMPP transfer. */
	if (rec->rmpp_flags && (rec->rmpp_type != RMPP_DATA || rec->rmpp_seg > 1))
		return;
	mad_read(s, item, &mad);
	s->mads->last_item = s->now.item;
	if (ft_method_is_reply(rec->method))
		add_reply(s, &mad);
	else
		add_request(s, &mad);
}

static const char *route_name(struct summary *s, const struct ft_smp_route_rec *rec)
{
	struct route *route = table_get(&s->mads->routes, rec->path, NULL);
	char text[4 * sizeof(rec->path) + 8];

	if (!route->name) {
		*ft_put_path(text, rec->path, sizeof(rec->path)) = '\0';
		route->name = xasprintf("route %s", text);
	}
	return route->name;
}

static void read_pma(struct summary *s, struct transaction *t, const struct item *item, bool reply)
{
	struct parties parties = exchange_parties(&t->x);
	bool samples = detail_of(item) == FT_DETAIL_pma_samples_control ||
		       detail_of(item) == FT_DETAIL_pma_samples_result;

	if (reply && samples)
		samples_read(s, parties.target, item);
	else if (reply)
		counters_read(s, parties.target, item);
	else if (detail_of(item) == FT_DETAIL_pma_samples_control)
		samples_start(s, &parties, item, &t->sample);
	else
		t->reset_port = counters_port_to_reset(item);
}

void mads_add_detail(struct summary *s, const struct item *item)
{
	struct transaction *t;
	struct mad mad;
	bool reply, *read;

	if (!item->mad) {
		if (!s->mads->headless++)
			s->mads->first_headless = s->now;
		return;
	}
	if (item->mad->class == FT_CLASS_CM) {
		connections_add_detail(s, item);
		return;
	}
	reply = ft_method_is_reply(item->mad->method);
	t = s->mads->last;
	if (!t || s->mads->last_item + 1 != s->now.item || !item->source->capture ||
	    !item->source->alone) {
		mad_read(s, item, &mad);
		t = find(s, &mad, !reply);
	}
	if (!t)
		return;
	read = reply ? &t->reply_read : &t->request_read;
	if (*read)
		return;
	*read = true;
	if (detail_of(item) == FT_DETAIL_smp_route)
		t->route = t->route ?: route_name(s, item->event.rec);
	else if (item->mad->class == FT_CLASS_PMA)
		read_pma(s, t, item, reply);
}

static void finish(struct summary *s)
{
	struct mads *mads = s->mads;

	for (u64 i = mads->opened > RING ? mads->opened - RING : 0; i < mads->opened; i++)
		mad_rows_add(s, &mads->ring[i % RING]);
	mad_rows_judge(s);
	if (mads->headless && !s->epoch && !mads->opened)
		add_finding(s, SEVERITY_NOTE, "headless", &mads->first_headless,
			    "%s of MADs could not be used: record mad_send and mad_recv as well",
			    as_count(mads->headless, "detail event").text);
}

const struct family mad_family = { init, finish, mad_rows_print, release };
