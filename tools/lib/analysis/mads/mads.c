// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/mads/mads.h"

/* How many of the latest transactions can still take a reply or a second sighting. */
#define RING		65536

enum { RMPP_DATA = 1, RMPP_ACK, RMPP_STOP, RMPP_ABORT };
#define RMPP_LAST	4	/* a flag */

struct route {
	u8 key[sizeof_field(struct ft_smp_route_rec, path)];
	char *name;
};

static void init(struct analysis *an)
{
	an->mads = xcalloc(1, sizeof(*an->mads));
	exchanges_init(&an->mads->exchanges);
	an->mads->routes = TABLE_OF(struct route);
	mad_rows_init(an);
}

static void release(struct analysis *an)
{
	struct route *route;

	for_each_entry(route, &an->mads->routes)
		free(route->name);
	table_free(&an->mads->routes);
	table_free(&an->mads->exchanges);
	mad_rows_free(an);
	free(an->mads->ring);
	free(an->mads->round_trips);
	free(an->mads);
}

/* Once no later sighting of the reply can change the round trip's time. */
static void tell_round_trip(struct analysis *an, struct transaction *t)
{
	if (t->latency < 0 || t->told)
		return;
	t->told = true;
	tell_mark(an, MARK_ROUND_TRIP, t->reply_item, t->latency);
	if (an->listener.span)
		tell_span(an, &an->mads->round_trips[t - an->mads->ring]);
}

static void retire_oldest(struct analysis *an)
{
	struct transaction *t = &an->mads->ring[an->mads->oldest++ % RING];

	tell_round_trip(an, t);
	mad_rows_add(an, t);
	exchange_close(&an->mads->exchanges, &t->x);
}

static struct transaction *open_transaction(struct analysis *an, const struct mad *mad, bool forward)
{
	struct mads *mads = an->mads;
	struct transaction *t;

	if (!mads->ring)
		mads->ring = xcalloc(RING, sizeof(*mads->ring));
	if (mads->opened - mads->oldest == RING)
		retire_oldest(an);
	t = &mads->ring[mads->opened++ % RING];
	*t = (struct transaction){
		.latency = -1,
		.reset_port = RESETS_UNKNOWN_PORT,
		.losses = an->losses,
		.attr = mad->rec->attr,
		.base_ver = mad->rec->base_ver,
		.method = mad->rec->method,
	};
	exchange_open(an, &mads->exchanges, &t->x, mad, forward);
	return t;
}

static struct transaction *find(struct analysis *an, const struct mad *mad, bool forward)
{
	return (struct transaction *)exchange_find(&an->mads->exchanges, mad, forward);
}

/* Reads through sysfs all have TID 0 and no addresses. They are never resent, and may overlap. */
static bool is_sysfs_read(const struct mad *mad)
{
	return !mad->rec->tid && !mad->from && !mad->to && !mad->captured;
}

static void add_request(struct analysis *an, const struct mad *mad)
{
	struct transaction *t = find(an, mad, true);

	if (t && is_sysfs_read(mad) && !t->answered && exchange_is_resend(&t->x, mad))
		t = NULL;
	/* A TID is free again once it has been answered. */
	if (t && (t->method != mad->rec->method || t->attr != mad->rec->attr ||
		  ((t->heard || !wants_reply(t->method)) && exchange_is_resend(&t->x, mad)))) {
		exchange_close(&an->mads->exchanges, &t->x);
		t = NULL;
	}
	if (!t)
		t = open_transaction(an, mad, true);
	an->mads->last = t;
	t->pid = t->pid ?: mad->rec->pid;
	exchange_count_send(an, &t->x, mad);
}

static void note_outcome(struct analysis *an, const struct transaction *t)
{
	struct parties parties;

	if (t->x.key.class != FT_CLASS_PMA || t->method != FT_METHOD_SET)
		return;
	parties = exchange_parties(&t->x);
	if (t->status)
		samples_refuse(&t->sample);
	else if (t->base_ver == FT_IB_BASE_VERSION)
		counters_reset(an, &parties, t->attr, t->reset_port, &t->x.first);
}

static void time_reply(struct analysis *an, struct transaction *t, const struct item *item)
{
	struct mads *mads = an->mads;
	struct span *span;

	t->latency = time_sub(item->time, t->x.first.time);
	t->reply_item = an->now.item;
	if (!an->listener.span)
		return;
	if (!mads->round_trips)
		mads->round_trips = xcalloc(RING, sizeof(*mads->round_trips));
	span = &mads->round_trips[t - mads->ring];
	*span = (struct span){ SPAN_MAD, .start = time_sub(item->placed, t->latency), .end = item->placed };
	track_key_of(item, &span->track);
}

static void add_reply(struct analysis *an, const struct item *item, const struct mad *mad)
{
	struct transaction *t = find(an, mad, false);
	const struct moment *sent;

	an->replies_seen = true;
	while (t && is_sysfs_read(mad) && t->x.older && !((struct transaction *)t->x.older)->answered)
		t = (struct transaction *)t->x.older;
	/* With its requests filtered out, one TID may stand for many replies. */
	if (t && !t->x.sends && t->x.points[0] == mad->point) {
		exchange_close(&an->mads->exchanges, &t->x);
		t = NULL;
	}
	if (!t) {
		t = open_transaction(an, mad, false);
		t->x.points[0] = mad->point;
	}
	an->mads->last = t;
	exchange_learn(&t->x, mad, false);
	sent = &t->x.first;
	if (!t->heard && t->x.sends && same_capture(an, sent->source) && an->now.time >= sent->time &&
	    same_clock(sent->source, sent->time, an->now.time))
		time_reply(an, t, item);
	t->heard |= !(t->x.sent_here && mad->point->out);
	t->unfinished = mad->rec->rmpp_flags && !(mad->rec->rmpp_flags & RMPP_LAST);
	if (t->heard && !t->unfinished)
		tell_round_trip(an, t);

	if (!t->answered) {
		t->answered = true;
		t->status = mad->rec->status;
		note_outcome(an, t);
	}
}

static bool is_disconnect(const struct ft_mad_rec *rec)
{
	return rec->method == FT_METHOD_SEND && (rec->attr == CM_DREQ || rec->attr == CM_DREP);
}

/* The first segment of an RMPP transfer stands for it. Of the rest, only its end matters. */
static void add_rmpp_end(struct analysis *an, const struct mad *mad)
{
	bool reply = ft_method_is_reply(mad->rec->method);
	struct transaction *t = find(an, mad, !reply) ?: find(an, mad, reply);

	if (!t || !(t->unfinished || !t->answered))
		return;
	if (mad->rec->rmpp_type == RMPP_DATA) {
		t->unfinished &= !reply;
		if (reply && t->heard)
			tell_round_trip(an, t);
		return;
	}
	t->aborted = true;
	t->abort_status = mad->rec->rmpp_status;
	t->latency = -1;
}

static void add_header(struct analysis *an, const struct item *item)
{
	const struct ft_mad_rec *rec = item->mad;
	struct mad mad;

	if (!rec || rec->defect == FT_MAD_TRUNCATED_HEADER)
		return;
	if (rec->class == FT_CLASS_CM) {
		an->replies_seen |= rec->attr == CM_REP || rec->attr == CM_REJ || rec->attr == CM_DREP;
		if (is_disconnect(rec))
			disconnects_add(an, item);
		else
			connections_add(an, item);
		return;
	}
	mad_read(an, item, &mad);
	if (rec->rmpp_flags && (rec->rmpp_type != RMPP_DATA || rec->rmpp_seg > 1)) {
		if (rec->rmpp_type == RMPP_STOP || rec->rmpp_type == RMPP_ABORT ||
		    (rec->rmpp_type == RMPP_DATA && rec->rmpp_flags & RMPP_LAST))
			add_rmpp_end(an, &mad);
		return;
	}
	an->mads->last_item = an->now.item;
	if (ft_method_is_reply(rec->method))
		add_reply(an, item, &mad);
	else
		add_request(an, &mad);
}

static const char *route_name(struct analysis *an, const struct ft_smp_route_rec *rec)
{
	struct route *route = table_get(&an->mads->routes, rec->path, NULL);
	char text[4 * sizeof(rec->path) + 8];

	if (!route->name) {
		*ft_put_path(text, rec->path, sizeof(rec->path)) = '\0';
		route->name = xasprintf("route %s", text);
	}
	return route->name;
}

static void read_pma(struct analysis *an, struct transaction *t, const struct item *item, bool reply)
{
	struct parties parties = exchange_parties(&t->x);
	bool samples = detail_of(item) == FT_DETAIL_pma_samples_control ||
		       detail_of(item) == FT_DETAIL_pma_samples_result;

	if (reply && samples)
		samples_read(an, parties.target, item);
	else if (reply)
		counters_read(an, parties.target, item);
	else if (detail_of(item) == FT_DETAIL_pma_samples_control)
		samples_start(an, &parties, item, &t->sample);
	else
		t->reset_port = counters_port_to_reset(item);
}

static void add_detail(struct analysis *an, const struct item *item)
{
	struct transaction *t;
	struct mad mad;
	bool reply, *read;

	if (!item->mad) {
		if (!an->mads->headless++)
			an->mads->first_headless = an->now;
		return;
	}
	if (item->mad->class == FT_CLASS_CM) {
		if (is_disconnect(item->mad))
			disconnects_add(an, item);
		else
			connections_add_detail(an, item);
		return;
	}
	reply = ft_method_is_reply(item->mad->method);
	t = an->mads->last;
	if (!t || an->mads->last_item + 1 != an->now.item || !item->source->capture ||
	    !item->source->alone) {
		mad_read(an, item, &mad);
		if (!t || !is_sysfs_read(&mad) || t->x.key.tid || t->attr != mad.rec->attr ||
		    t->x.near_port != mad.port)
			t = find(an, &mad, !reply);
	}
	if (!t)
		return;
	read = reply ? &t->reply_read : &t->request_read;
	if (*read)
		return;
	*read = true;
	if (detail_of(item) == FT_DETAIL_smp_route)
		t->route = t->route ?: route_name(an, item->event.rec);
	else if (detail_of(item) == FT_DETAIL_smp_notice)
		traps_add(an, item);
	else if (item->mad->class == FT_CLASS_PMA)
		read_pma(an, t, item, reply);
}

static void add(struct analysis *an, const struct item *item)
{
	flows_place_file(an, item->source);
	if (item->event.type->kind == FT_KIND_MAD)
		add_header(an, item);
	else
		add_detail(an, item);
}

static void conclude(struct analysis *an)
{
	struct mads *mads = an->mads;

	mad_rows_begin_draft(an);
	for (u64 i = mads->oldest; i < mads->opened; i++)
		mad_rows_add_to_draft(an, &mads->ring[i % RING]);
	mad_rows_judge(an);
	if (mads->headless && !an->epoch && !mads->opened)
		add_finding(an, SEVERITY_NOTE, "headless", &mads->first_headless,
			    "%s of MADs could not be used: record mad_send and mad_recv as well",
			    as_count(mads->headless, "detail event").text);
}

static void finish(struct analysis *an)
{
	for (u64 i = an->mads->oldest; i < an->mads->opened; i++)
		tell_round_trip(an, &an->mads->ring[i % RING]);
}

static void forget(struct analysis *an, s64 before)
{
	struct mads *mads = an->mads;

	while (mads->oldest < mads->opened && mads->ring[mads->oldest % RING].x.last < before)
		retire_oldest(an);
	mads->last = NULL;
	mad_rows_forget(an, before);
}

const struct family mad_family = {
	.kinds = KIND_BIT(FT_KIND_MAD) | KIND_BIT(FT_KIND_MAD_DETAIL),
	.init = init,
	.free = release,
	.add = add,
	.conclude = conclude,
	.table = mad_rows_table,
	.finish = finish,
	.forget = forget,
};
