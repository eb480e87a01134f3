// SPDX-License-Identifier: GPL-2.0
/*
 * Connection set-ups. All messages of one carry the TID of its REQ, so its
 * outcome shows even where a short snap length has cut off their data.
 */
#include "tools/lib/analysis/mads/exchange.h"

enum { REQ = 0x10, MRA, REJ, REP, RTU, SIDR_REQ = 0x17, SIDR_REP };
enum { REASON_TIMEOUT = 4, REASON_NO_SERVICE = 8, REASON_CONSUMER = 28 };

/* Those that failed come first. */
enum outcome { REJECTED, UNANSWERED, UNCONFIRMED, UNDECIDED, CONNECTED, RESOLVED };

struct connection {
	struct exchange x;
	struct endpoint ends[2];
	u32 qpns[2];		/* the requester's and the target's; 0 if not known */
	u32 mtu;
	u32 epoch;
	u64 service;
	u32 overlay;
	s64 reply_time, setup;
	const struct source *reply_source;
	int reason;		/* or -1 */
	enum outcome outcome;
	bool datagram;		/* it only resolves a service */
	bool described, delayed, replied, ready, rejected, withdrawn;
};

struct connections {
	struct table exchanges;
	struct connection **all;
	size_t count;
};

static void init(struct analysis *an)
{
	an->connections = xcalloc(1, sizeof(*an->connections));
	exchanges_init(&an->connections->exchanges);
}

static void release(struct analysis *an)
{
	for (size_t i = 0; i < an->connections->count; i++)
		free(an->connections->all[i]);
	table_free(&an->connections->exchanges);
	free(an->connections->all);
	free(an->connections);
}

static struct connection *find(struct analysis *an, const struct mad *mad, bool *forward)
{
	struct table *exchanges = &an->connections->exchanges;
	u16 attr = mad->rec->attr;
	struct exchange *x;

	*forward = attr == REQ || attr == RTU || attr == SIDR_REQ;
	x = exchange_find(exchanges, mad, *forward);
	/* Either end may reject. A tap names only the far end, so go by who sent the REQ. */
	if (attr == REJ && (!x || (mad->port && mad->port == x->near_port && !x->far_port &&
				   mad->point && mad->point->out))) {
		x = exchange_find(exchanges, mad, true);
		*forward = x;
	}
	return (struct connection *)x;
}

static struct connection *open_connection(struct analysis *an, const struct mad *mad, bool forward)
{
	struct connections *connections = an->connections;
	struct connection *c = xcalloc(1, sizeof(*c));

	c->epoch = an->epoch;
	c->reason = -1;
	c->setup = -1;
	c->datagram = mad->rec->attr >= SIDR_REQ;
	exchange_open(an, &connections->exchanges, &c->x, mad, forward);
	connections->all = xgrow(connections->all, connections->count, sizeof(c));
	connections->all[connections->count++] = c;
	return c;
}

static void note_message(struct analysis *an, struct connection *c, u16 attr, bool forward)
{
	const struct moment *first = &c->x.first;

	if (attr == MRA) {
		c->delayed = true;
		return;
	}
	if (attr == REJ) {
		c->withdrawn |= forward && !c->rejected;
		c->rejected = true;
		return;
	}
	if (attr != RTU && !c->replied) {
		c->reply_time = an->now.time;
		c->reply_source = an->now.source;
	}
	if (attr != REP && c->setup < 0 && c->x.sends && same_capture(an, first->source) &&
	    same_clock(first->source, first->time, an->now.time))
		c->setup = time_sub(an->now.time, first->time);
	c->ready |= attr == RTU;
	c->replied |= attr != RTU;
}

void connections_add(struct analysis *an, const struct item *item)
{
	u16 attr = item->mad->attr;
	bool request = attr == REQ || attr == SIDR_REQ, forward;
	struct connection *c;
	struct mad mad;

	if (item->mad->method != FT_METHOD_SEND || attr < REQ || attr > SIDR_REP ||
	    (attr > RTU && attr < SIDR_REQ))
		return;
	mad_read(an, item, &mad);
	c = find(an, &mad, &forward);
	if (c && request && (c->ready || c->rejected) && exchange_is_resend(&c->x, &mad)) {
		exchange_close(&an->connections->exchanges, &c->x);
		c = NULL;
	}
	if (!c && attr == MRA)
		return;
	if (!c)
		c = open_connection(an, &mad, forward);
	if (request) {
		exchange_count_send(an, &c->x, &mad);
	} else {
		exchange_learn(&c->x, &mad, forward);
		note_message(an, c, attr, forward);
	}
}

static void read_request(struct analysis *an, struct connection *c, const struct item *item)
{
	const struct ft_cm_req_rec *req = item->event.rec;
	struct endpoint *ends = c->ends;

	c->service = req->service;
	c->overlay = item->overlay;
	c->qpns[0] = req->local_qpn;
	c->mtu = req->mtu >= 1 && req->mtu <= 7 ? 128 << req->mtu : 0;
	mad_endpoints(item->mad, ends);
	if (peer_name(an, &ends[0]) && peer_name(an, &ends[1]))
		return;
	/* A MAD tap knows only the far end, but the REQ describes the path. RoCE has no LIDs. */
	ends[0] = (struct endpoint){ .lid = req->local_lid };
	ends[1] = (struct endpoint){ .lid = req->remote_lid };
	if (!peer_name(an, &ends[0]) || !peer_name(an, &ends[1])) {
		memset(ends, 0, sizeof(c->ends));
		memcpy(ends[0].gid, req->local_gid, sizeof(ends[0].gid));
		memcpy(ends[1].gid, req->remote_gid, sizeof(ends[1].gid));
	}
}

static void declare(struct analysis *an, const struct connection *c)
{
	for (int i = 0; i < 2; i++)
		flows_declare(an, &(struct qp_facts){ c->ends[i], c->ends[!i], c->qpns[i], c->qpns[!i],
						      c->overlay, .mtu = c->mtu }, QP_CONNECTED_BY_CM);
}

void connections_add_detail(struct analysis *an, const struct item *item)
{
	const union ft_mad_detail_rec *rec = item->event.rec;
	enum ft_mad_detail detail = detail_of(item);
	struct connection *c;
	struct mad mad;
	bool forward;

	mad_read(an, item, &mad);
	c = find(an, &mad, &forward);
	if (!c)
		return;
	if (detail == FT_DETAIL_cm_req && !c->described) {
		c->described = true;
		read_request(an, c, item);
	} else if (detail == FT_DETAIL_cm_sidr_req && !c->described) {
		c->described = true;
		c->service = rec->cm_sidr_req.service;
	} else if (detail == FT_DETAIL_cm_rej && c->reason < 0) {
		c->reason = rec->cm_rej.reason;
	} else if (detail == FT_DETAIL_cm_sidr_rep && rec->cm_sidr_rep.result) {
		c->rejected = true;
		c->reason = rec->cm_sidr_rep.result;
	} else if (detail == FT_DETAIL_cm_sidr_rep) {
		c->qpns[1] = rec->cm_sidr_rep.local_qpn;
	} else if (detail == FT_DETAIL_cm_rep && !c->qpns[1]) {
		c->qpns[1] = rec->cm_rep.local_qpn;
		if (c->qpns[0] && c->qpns[1])
			declare(an, c);
	}
}

static enum outcome outcome_of(const struct analysis *an, const struct connection *c)
{
	/* A requester that gives up says so with a REJ. */
	if (c->rejected && c->withdrawn && c->reason == REASON_TIMEOUT && !c->replied &&
	    c->epoch == an->epoch)
		return UNANSWERED;
	if (c->rejected)
		return REJECTED;
	if (c->datagram && c->replied)
		return RESOLVED;
	/* The first packet on a connection does for a lost RTU. */
	if (c->ready || (c->qpns[1] && flows_carried_data(an, &(struct qp_facts){ c->ends[0], c->ends[1], c->qpns[0], c->qpns[1], .overlay = c->overlay }, c->x.first.item)))
		return CONNECTED;
	if (c->epoch != an->epoch)
		return UNDECIDED;
	if (c->replied)
		return age_of(an, c->reply_source, c->reply_time) > PATIENCE ? UNCONFIRMED : UNDECIDED;
	return !c->delayed && exchange_timed_out(an, &c->x) ? UNANSWERED : UNDECIDED;
}

/* rdma_cm puts its port space in bits 31:16 of the service ID, and the port below. */
static bool has_port(const struct connection *c)
{
	return c->described && c->service >> 24 == 1;
}

static struct words as_service(const struct connection *c)
{
	return has_port(c) ? words("port %u", (u16)c->service) : words("service 0x%016llx", c->service);
}

static struct words as_reason(const struct connection *c)
{
	return as_name(c->datagram ? &ft_cm_sidr_names : &ft_cm_reason_names, NULL, c->reason);
}

static struct words as_failure(const struct connection *c)
{
	const char *meaning = "", *by = c->withdrawn ? " by the requester" : "";

	if (c->outcome == UNANSWERED)
		return words("unanswered: the request was sent %s", as_times(c->x.sends).text);
	if (c->outcome == UNCONFIRMED)
		return words("accepted, but never confirmed by the requester");
	if (c->reason < 0)
		return words("rejected%s, for a reason that the trace does not hold", by);
	if (!c->datagram && c->reason == REASON_NO_SERVICE)
		meaning = ", so nothing listens there";
	else if (!c->datagram && c->reason == REASON_CONSUMER)
		meaning = ", so the program itself refused";
	return words("rejected%s: %s%s", by, as_reason(c).text, meaning);
}

/* A client that keeps trying makes one finding. */
struct failure {
	struct failure_key {
		struct parties parties;
		u64 service;
		int outcome, reason;
	} key;
	const struct connection *first;
	u64 count;
};

static void conclude(struct analysis *an)
{
	static const char *const kinds[] = { "cm-rejected", "cm-unanswered", "cm-unconfirmed" };
	struct table failures = TABLE_OF(struct failure);
	struct failure *failure;

	for (size_t i = 0; i < an->connections->count; i++) {
		struct connection *c = an->connections->all[i];
		struct failure_key key;

		c->outcome = outcome_of(an, c);
		if (c->outcome >= UNDECIDED)
			continue;
		key = (struct failure_key){ exchange_parties(&c->x), c->service, c->outcome, c->reason };
		failure = table_get(&failures, &key, NULL);
		if (!failure->count++)
			failure->first = c;
	}
	for_each_entry(failure, &failures) {
		const struct connection *c = failure->first;

		add_finding(an, c->outcome == UNCONFIRMED ? SEVERITY_WARNING : SEVERITY_ERROR,
			    kinds[c->outcome], &c->x.first, "%s -> %s%s%s: %s %s",
			    as_requester(&failure->key.parties).text, failure->key.parties.target,
			    c->described ? " " : "", c->described ? as_service(c).text : "",
			    failure->count == 1 ? "connection" : as_count(failure->count, "connection").text,
			    as_failure(c).text);
	}
	table_free(&failures);
}

static void put_qpn(struct sheet *sheet, const char *key, const char *heading, u32 qpn)
{
	if (qpn)
		sheet_hex(sheet, key, heading, qpn, 6);
	else
		sheet_unknown(sheet, key, heading);
}

static void put_row(struct sheet *sheet, const struct connection *c)
{
	static const char *const outcomes[] = {
		"rejected", "unanswered", "unconfirmed", "undecided", "established", "resolved",
	};
	struct parties parties = exchange_parties(&c->x);
	struct words process = as_text(parties.comm, sizeof(parties.comm));
	struct words id = words("0x%016llx", c->service), service = as_service(c);
	struct words reason = as_reason(c);

	sheet_moment(sheet, "time", "time", c->x.first.time);
	sheet_text(sheet, "src", "src", parties.requester);
	sheet_text(sheet, "process", "process", parties.comm[0] ? process.text : NULL);
	sheet_text(sheet, "dst", "dst", parties.target);
	sheet_text(sheet, "service", NULL, c->described ? id.text : NULL);
	sheet_text(sheet, NULL, "service", c->described ? service.text : NULL);
	if (has_port(c))
		sheet_count(sheet, "port", NULL, (u16)c->service);
	else
		sheet_unknown(sheet, "port", NULL);
	put_qpn(sheet, "src_qpn", "src qpn", c->qpns[0]);
	put_qpn(sheet, "dst_qpn", "dst qpn", c->qpns[1]);
	sheet_text(sheet, "outcome", "outcome", outcomes[c->outcome]);
	sheet_text(sheet, "reason", "reason", c->reason < 0 ? NULL : reason.text);
	sheet_faults(sheet, "retries", "retries", c->x.sends ? c->x.sends - 1 : 0);
	sheet_duration(sheet, "setup_ns", "took", c->setup);
}

static void put_table(struct analysis *an, struct sheet *sheet)
{
	sheet_begin(sheet, "connections", "Connections");
	for (enum outcome outcome = REJECTED; outcome <= RESOLVED; outcome++)
		for (size_t i = 0; i < an->connections->count; i++)
			if (an->connections->all[i]->outcome == outcome && sheet_row(sheet))
				put_row(sheet, an->connections->all[i]);
}

const struct family connection_family = {
	.init = init,
	.free = release,
	.conclude = conclude,
	.table = put_table,
};
