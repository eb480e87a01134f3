// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>

#include "tools/lib/analysis/mads/exchange.h"

#define RIVALS_MAX	1024
/* How long after a MAD's packet a copy of it may come; and if its sender leaves every PSN zero. */
#define COPY_LAG_MAX	(10 * 1000 * 1000)
#define COPY_LAG_SHORT	(8 * 1000)

struct chain {
	struct exchange_key key;
	struct exchange *newest;
};

void exchanges_init(struct table *exchanges)
{
	*exchanges = TABLE_OF(struct chain);
}

static const struct point *point_of(struct analysis *an, const struct item *item)
{
	struct point key = {
		.source = capture_of(an, item->source),
		.instance = item->instance,
		.interface = item->interface,
		.port = item->mad->port,
		.directed = item->directed,
		.out = item->event.type->out,
	};

	if (item->source->capture && an->packet_point && an->packet_point->source == key.source &&
	    an->now.item - an->packet_item <= FT_RECORDS_PER_PACKET)
		return an->packet_point;
	copy_device(key.dev, sizeof(key.dev), &item->event);
	return point_get(an, &key);
}

void mad_read(struct analysis *an, const struct item *item, struct mad *mad)
{
	struct endpoint ends[2];

	mad_endpoints(item->mad, ends);
	mad->rec = item->mad;
	mad->captured = item->source->capture;
	mad->psn = an->packet_psn;
	mad->time = item->time;
	mad->point = item->event.type->kind == FT_KIND_MAD ? point_of(an, item) : NULL;
	mad->from = peer_name(an, &ends[0]);
	mad->to = peer_name(an, &ends[1]);
	mad->port = mad->from && mad->to ? NULL : port_name(an, item, item->mad->port);
}

static struct exchange_key key_of(const struct ft_mad_rec *rec)
{
	bool varies = rec->class == FT_CLASS_SA || rec->class == FT_CLASS_CM;

	return (struct exchange_key){ rec->tid, rec->class, varies ? 0 : rec->attr };
}

static bool may_be_same(const char *a, const char *b)
{
	return !a || !b || a == b;
}

static bool may_belong(const struct exchange *x, const struct mad *mad, bool forward)
{
	const char *requester = forward ? mad->from : mad->to, *target = forward ? mad->to : mad->from;

	if (!may_be_same(x->parties.requester, requester) || !may_be_same(x->parties.target, target))
		return false;
	/* Two ports that each send a request, or take a reply, are two requesters. */
	return !mad->point || mad->point->out != forward || !mad->point->directed ||
	       may_be_same(x->near_port, mad->port);
}

struct exchange *exchange_find(struct table *exchanges, const struct mad *mad, bool forward)
{
	struct exchange_key key = key_of(mad->rec);
	const struct chain *chain = table_find(exchanges, &key);
	struct exchange *x = chain ? chain->newest : NULL;

	for (int i = 0; x && i < RIVALS_MAX; i++, x = x->older)
		if (may_belong(x, mad, forward))
			return x;
	return NULL;
}

void exchange_open(struct analysis *an, struct table *exchanges, struct exchange *x,
		   const struct mad *mad, bool forward)
{
	struct chain *chain;

	x->key = key_of(mad->rec);
	chain = table_get(exchanges, &x->key, NULL);
	x->older = chain->newest;
	if (x->older)
		x->older->newer = x;
	chain->newest = x;
	x->listed = true;
	x->first = an->now;
	x->last = an->now.time;
	exchange_learn(x, mad, forward);
}

void exchange_close(struct table *exchanges, struct exchange *x)
{
	if (!x->listed)
		return;
	x->listed = false;
	if (x->older)
		x->older->newer = x->newer;
	if (x->newer)
		x->newer->older = x->older;
	else if (x->older)
		((struct chain *)table_find(exchanges, &x->key))->newest = x->older;
	else
		table_remove(exchanges, &x->key);
}

void exchange_learn(struct exchange *x, const struct mad *mad, bool forward)
{
	struct parties *parties = &x->parties;

	parties->requester = parties->requester ?: forward ? mad->from : mad->to;
	parties->target = parties->target ?: forward ? mad->to : mad->from;
	if (!mad->point->directed)
		return;
	if (mad->point->out == forward)
		x->near_port = x->near_port ?: mad->port;
	else
		x->far_port = x->far_port ?: mad->port;
}

/* The place of @point, or a free one; the last is shared if there are too many. */
static unsigned int place_of(const struct exchange *x, const struct point *point)
{
	unsigned int i = 0;

	while (i < EXCHANGE_POINTS - 1 && x->points[i] && x->points[i] != point)
		i++;
	return i;
}

/* A MAD that is sent again has a new PSN. One that a mirror port copied has not. */
static bool is_copy(const struct exchange *x, const struct mad *mad)
{
	return mad->captured && x->points[place_of(x, mad->point)] == mad->point && mad->psn == x->psn &&
	       llabs(time_sub(mad->time, x->last)) < (mad->psn ? COPY_LAG_MAX : COPY_LAG_SHORT);
}

bool exchange_is_resend(const struct exchange *x, const struct mad *mad)
{
	unsigned int i = place_of(x, mad->point);

	return x->points[i] == mad->point && x->point_sends[i] == x->sends && !is_copy(x, mad);
}

void exchange_count_send(struct analysis *an, struct exchange *x, const struct mad *mad)
{
	unsigned int i = place_of(x, mad->point);

	exchange_learn(x, mad, true);
	if (mad->point->out && !x->sent_here) {
		x->sent_here = true;
		x->first = an->now;
		x->last = an->now.time;
	}
	if (mad->rec->pid && !x->parties.comm[0])
		memcpy(x->parties.comm, mad->rec->comm, strnlen(mad->rec->comm, sizeof(mad->rec->comm)));
	if ((x->points[i] && x->points[i] != mad->point) || is_copy(x, mad) || x->sends == UINT16_MAX)
		return;
	x->psn = mad->psn;
	x->points[i] = mad->point;
	if (same_capture(an, x->first.source) && same_clock(an->now.source, x->last, an->now.time))
		x->last = an->now.time;
	if (++x->point_sends[i] > x->sends && x->sends++)
		tell_mark(an, MARK_RESENT, an->now.item, 0);
}

bool exchange_went_unanswered(struct analysis *an, const struct exchange *x, u32 losses)
{
	s64 age = age_of(an, x->first.source, x->last);

	if (losses != an->losses)
		return false;
	/* Where replies may be left out, only the sender's own retries show that it had none. */
	if (an->filtered)
		return x->sends > 2 && an->replies_seen;
	if (x->points[0] && flows_point_misses(an, x->points[0]))
		return x->sends > 3;
	/* A sender that has retried has shown how long it waits. */
	return age > PATIENCE || x->sends > 2 ||
	       (x->sends == 2 && age / 2 > time_sub(x->last, x->first.time));
}

struct parties exchange_parties(const struct exchange *x)
{
	struct parties parties = x->parties;

	parties.requester = parties.requester ?: x->near_port ?: "unknown";
	parties.target = parties.target ?: x->far_port ?: x->near_port ?: "unknown";
	return parties;
}

struct words as_requester(const struct parties *parties)
{
	if (!parties->comm[0])
		return words("%s", parties->requester);
	return words("%s on %s", as_text(parties->comm, sizeof(parties->comm)).text,
		     parties->requester);
}

void finding_between(struct finding *finding, const struct parties *parties, u64 count, s64 last)
{
	finding->src = parties->requester;
	finding->dst = parties->target;
	finding->size = count;
	finding->last = last;
}
