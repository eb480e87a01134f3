// SPDX-License-Identifier: GPL-2.0
/*
 * Connection set-ups. All messages of one carry the TID of its REQ, so its
 * outcome shows even where a short snap length has cut off their data.
 */
#include "tools/lib/analysis/mads/exchange.h"

/* How many of the latest set-ups can still take a message. */
#define OPEN_MAX	65536
#define TRANSPORT_EXTENDED	3	/* in a REQ, where it means XRC */

enum { REASON_TIMEOUT = 4, REASON_NO_SERVICE = 8, REASON_CONSUMER = 28 };

/* Those that failed come first. */
enum outcome { REJECTED, UNANSWERED, UNCONFIRMED, UNDECIDED, CONNECTED, RESOLVED };

/* What a REQ says of its QP. There may be a million connections, so it goes once the RTU has come. */
struct request {
	struct qp_facts qp;
	bool xrc;
};

struct connection {
	struct exchange x;
	struct request *request;	/* or NULL */
	u64 service;
	s64 reply_time, setup;
	const struct source *reply_source;
	u32 qpns[2];		/* the requester's and the target's; 0 if not known */
	u32 ids[2];		/* what their CMs call it */
	u32 losses;
	int reason : 18;	/* or -1 */
	enum outcome outcome : 3;
	bool datagram : 1;	/* it only resolves a service */
	bool described : 1, delayed : 1, replied : 1, ready : 1, rejected : 1, withdrawn : 1;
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

static void free_connection(struct connection *c)
{
	free(c->request);
	free(c);
}

static void forget(struct analysis *an, s64 before)
{
	struct connections *connections = an->connections;
	size_t kept = 0;

	for (size_t i = 0; i < connections->count; i++) {
		struct connection *c = connections->all[i];

		if (c->x.last >= before) {
			connections->all[kept++] = c;
			continue;
		}
		exchange_close(&connections->exchanges, &c->x);
		free_connection(c);
	}
	connections->count = kept;
}

static void release(struct analysis *an)
{
	for (size_t i = 0; i < an->connections->count; i++)
		free_connection(an->connections->all[i]);
	table_free(&an->connections->exchanges);
	free(an->connections->all);
	free(an->connections);
}

static struct connection *find(struct analysis *an, const struct mad *mad, bool *forward)
{
	struct table *exchanges = &an->connections->exchanges;
	u16 attr = mad->rec->attr;
	struct exchange *x;

	*forward = attr == CM_REQ || attr == CM_RTU || attr == CM_SIDR_REQ;
	x = exchange_find(exchanges, mad, *forward);
	/* Either end may reject. A tap names only the far end, so go by who sent the REQ. */
	if (attr == CM_REJ && (!x || (mad->port && mad->port == x->near_port && !x->far_port &&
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

	c->losses = an->losses;
	c->reason = -1;
	c->setup = -1;
	c->datagram = mad->rec->attr >= CM_SIDR_REQ;
	exchange_open(an, &connections->exchanges, &c->x, mad, forward);
	if (connections->count >= OPEN_MAX)
		exchange_close(&connections->exchanges, &connections->all[connections->count - OPEN_MAX]->x);
	connections->all = xgrow(connections->all, connections->count, sizeof(c));
	connections->all[connections->count++] = c;
	return c;
}

static void note_message(struct analysis *an, struct connection *c, u16 attr, bool forward)
{
	const struct moment *first = &c->x.first;

	if (attr == CM_MRA) {
		c->delayed = true;
		return;
	}
	if (attr == CM_REJ) {
		c->withdrawn |= forward && !c->rejected;
		c->rejected = true;
		return;
	}
	if (attr != CM_RTU && !c->replied) {
		c->reply_time = an->now.time;
		c->reply_source = an->now.source;
	}
	if (attr != CM_REP && c->setup < 0 && c->x.sends && same_capture(an, first->source) &&
	    same_clock(first->source, first->time, an->now.time))
		c->setup = time_sub(an->now.time, first->time);
	c->ready |= attr == CM_RTU;
	if (c->ready && c->qpns[1]) {
		free(c->request);
		c->request = NULL;
	}
	c->replied |= attr != CM_RTU;
}

void connections_add(struct analysis *an, const struct item *item)
{
	u16 attr = item->mad->attr;
	bool request = attr == CM_REQ || attr == CM_SIDR_REQ, forward;
	struct connection *c;
	struct mad mad;

	if (item->mad->method != FT_METHOD_SEND || attr < CM_REQ || attr > CM_SIDR_REP ||
	    (attr > CM_RTU && attr < CM_SIDR_REQ))
		return;
	mad_read(an, item, &mad);
	c = find(an, &mad, &forward);
	if (c && request && (c->ready || c->rejected) && exchange_is_resend(&c->x, &mad)) {
		exchange_close(&an->connections->exchanges, &c->x);
		c = NULL;
	}
	if (!c && attr == CM_MRA)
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

/* A MAD tap knows only the far end, but the REQ describes the path. RoCE has no LIDs. */
static void read_path(struct analysis *an, const struct ft_cm_req_rec *req, struct endpoint ends[2])
{
	ends[0] = (struct endpoint){ .lid = req->local_lid };
	ends[1] = (struct endpoint){ .lid = req->remote_lid };
	if (peer_name(an, &ends[0]) && peer_name(an, &ends[1]))
		return;
	memset(ends, 0, 2 * sizeof(*ends));
	memcpy(ends[0].gid, req->local_gid, sizeof(ends[0].gid));
	memcpy(ends[1].gid, req->remote_gid, sizeof(ends[1].gid));
}

static void read_request(struct analysis *an, struct connection *c, const struct item *item)
{
	const struct ft_cm_req_rec *req = item->event.rec;
	struct endpoint ends[2];

	c->service = req->service;
	c->qpns[0] = req->local_qpn;
	c->ids[0] = req->local_id;
	mad_endpoints(item->mad, ends);
	if (!peer_name(an, &ends[0]) || !peer_name(an, &ends[1]))
		read_path(an, req, ends);
	c->request = xcalloc(1, sizeof(*c->request));
	c->request->xrc = req->transport == TRANSPORT_EXTENDED;
	c->request->qp = (struct qp_facts){
		ends[0], ends[1], req->local_qpn, .overlay = item->overlay,
		.mtu = req->mtu >= 1 && req->mtu <= 7 ? 128 << req->mtu : 0,
	};
}

/* An XRC target's QP number is where an EE context's would be (cm_msgs.h, cm_rep_get_qpn()). */
static void read_reply(struct analysis *an, struct connection *c, const struct ft_cm_rep_rec *rep)
{
	struct qp_facts *qp = c->request ? &c->request->qp : NULL;

	c->qpns[1] = (qp ? c->request->xrc : !rep->local_qpn) ? rep->local_eecn : rep->local_qpn;
	c->ids[0] = rep->remote_id;
	c->ids[1] = rep->local_id;
	if (!qp || !qp->own_qpn || !c->qpns[1])
		return;
	qp->peer_qpn = c->qpns[1];
	flows_declare(an, qp, QP_CONNECTED_BY_CM);
	flows_declare(an, &(struct qp_facts){ qp->peer, qp->own, qp->peer_qpn, qp->own_qpn, qp->overlay,
					      .mtu = qp->mtu }, QP_CONNECTED_BY_CM);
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
		read_reply(an, c, &rec->cm_rep);
	}
}

static enum outcome outcome_of(struct analysis *an, const struct connection *c)
{
	/* A requester that gives up says so with a REJ. */
	if (c->rejected && c->withdrawn && c->reason == REASON_TIMEOUT && !c->replied &&
	    c->losses == an->losses && !an->filtered)
		return UNANSWERED;
	if (c->rejected)
		return REJECTED;
	if (c->datagram && c->replied)
		return RESOLVED;
	/* The first packet on a connection does for a lost RTU. */
	if (c->ready || (c->request && c->qpns[1] && flows_carried_data(an, &c->request->qp, c->x.first.item)))
		return CONNECTED;
	if (c->replied && (c->losses != an->losses || an->filtered ||
			   (c->x.points[0] && flows_point_misses(an, c->x.points[0]))))
		return UNDECIDED;
	if (c->replied)
		return age_of(an, c->reply_source, c->reply_time) > PATIENCE ? UNCONFIRMED : UNDECIDED;
	return !c->delayed && exchange_went_unanswered(an, &c->x, c->losses) ? UNANSWERED : UNDECIDED;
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
	s64 last;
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
		failure->last = c->x.last;
	}
	for_each_entry(failure, &failures) {
		const struct connection *c = failure->first;
		struct finding *finding;

		finding = add_finding(an, c->outcome == UNCONFIRMED ? SEVERITY_WARNING : SEVERITY_ERROR,
				      kinds[c->outcome], &c->x.first, "%s -> %s%s%s: %s %s",
				      as_requester(&failure->key.parties).text, failure->key.parties.target,
				      c->described ? " " : "", c->described ? as_service(c).text : "",
				      failure->count == 1 ? "connection" : as_count(failure->count, "connection").text,
				      as_failure(c).text);
		finding_between(finding, &failure->key.parties, failure->count, failure->last);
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

static void put_row(const struct analysis *an, struct sheet *sheet, const struct connection *c)
{
	static const char *const outcomes[] = {
		"rejected", "unanswered", "unconfirmed", "undecided", "established", "resolved",
	};
	struct parties parties = exchange_parties(&c->x);
	struct words process = as_text(parties.comm, sizeof(parties.comm));
	struct words id = words("0x%016llx", c->service), service = as_service(c);
	struct words reason = as_reason(c);
	s64 closed;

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
	if (disconnects_find(an, c->ids, &parties, &closed)) {
		sheet_text(sheet, "closed_by", "closed by", parties.requester);
		sheet_moment(sheet, "closed", NULL, closed);
	} else {
		sheet_unknown(sheet, "closed_by", "closed by");
		sheet_unknown(sheet, "closed", NULL);
	}
}

static void put_table(struct analysis *an, struct sheet *sheet)
{
	sheet_begin(sheet, "connections", "Connections");
	for (enum outcome outcome = REJECTED; outcome <= RESOLVED; outcome++)
		for (size_t i = 0; i < an->connections->count; i++)
			if (an->connections->all[i]->outcome == outcome && sheet_row(sheet))
				put_row(an, sheet, an->connections->all[i]);
}

const struct family connection_family = {
	.init = init,
	.free = release,
	.conclude = conclude,
	.table = put_table,
	.forget = forget,
};
