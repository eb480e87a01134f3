// SPDX-License-Identifier: GPL-2.0
/* Who closed connections: each DREQ, and the DREP that carries its TID. */
#include "tools/lib/analysis/mads/exchange.h"

struct disconnect {
	struct exchange x;
	u32 ids[2];		/* the CM's numbers for the connection, the lower first; 0 if not known */
	u32 qpn;		/* at the far end; or 0 */
	u32 losses;
	bool answered;
};

struct closing {
	u32 key[2];
	const struct disconnect *first;
};

struct disconnects {
	struct table exchanges;
	struct table closings;	/* made for each conclusion */
	struct disconnect **all;
	size_t count;
};

static void init(struct analysis *an)
{
	an->disconnects = xcalloc(1, sizeof(*an->disconnects));
	exchanges_init(&an->disconnects->exchanges);
	an->disconnects->closings = TABLE_OF(struct closing);
}

static void forget(struct analysis *an, s64 before)
{
	struct disconnects *disconnects = an->disconnects;
	size_t kept = 0;

	table_free(&disconnects->closings);
	for (size_t i = 0; i < disconnects->count; i++) {
		struct disconnect *d = disconnects->all[i];

		if (d->x.last >= before) {
			disconnects->all[kept++] = d;
			continue;
		}
		exchange_close(&disconnects->exchanges, &d->x);
		free(d);
	}
	disconnects->count = kept;
}

static void release(struct analysis *an)
{
	for (size_t i = 0; i < an->disconnects->count; i++)
		free(an->disconnects->all[i]);
	table_free(&an->disconnects->exchanges);
	table_free(&an->disconnects->closings);
	free(an->disconnects->all);
	free(an->disconnects);
}

void disconnects_add(struct analysis *an, const struct item *item)
{
	struct disconnects *disconnects = an->disconnects;
	bool request = item->mad->attr == CM_DREQ;
	struct disconnect *d;
	struct mad mad;

	mad_read(an, item, &mad);
	d = (struct disconnect *)exchange_find(&disconnects->exchanges, &mad, request);
	if (item->event.type->kind == FT_KIND_MAD_DETAIL) {
		const struct ft_cm_dreq_rec *dreq = item->event.rec;

		if (d && detail_of(item) == FT_DETAIL_cm_dreq) {
			d->ids[dreq->local_id > dreq->remote_id] = dreq->local_id;
			d->ids[dreq->local_id <= dreq->remote_id] = dreq->remote_id;
			d->qpn = dreq->remote_qpn;
		}
		return;
	}
	if (!d && request) {
		d = xcalloc(1, sizeof(*d));
		d->losses = an->losses;
		exchange_open(an, &disconnects->exchanges, &d->x, &mad, true);
		disconnects->all = xgrow(disconnects->all, disconnects->count, sizeof(void *));
		disconnects->all[disconnects->count++] = d;
	}
	if (request)
		exchange_count_send(an, &d->x, &mad);
	else if (d)
		d->answered = true;
}

bool disconnects_find(const struct analysis *an, const u32 ids[2], struct parties *by, s64 *time)
{
	u32 key[2] = { ids[ids[0] > ids[1]], ids[ids[0] <= ids[1]] };
	const struct closing *closing = key[1] ? table_find(&an->disconnects->closings, key) : NULL;

	if (!closing)
		return false;
	*by = exchange_parties(&closing->first->x);
	*time = closing->first->x.first.time;
	return true;
}

/* All that one program closed to one peer, with one outcome, make one finding. */
struct group {
	struct group_key {
		struct parties parties;
		u64 unanswered;
	} key;
	const struct disconnect *first;
	u32 count, most_sends;
	s64 last;
};

static void report(struct analysis *an, const struct group *group)
{
	const struct disconnect *d = group->first;
	struct words who = as_requester(&group->key.parties), qp = {};
	struct finding *finding;

	if (d->qpn)
		qp = words(" (%sto qp 0x%06x)", group->count > 1 ? "the first " : "", d->qpn);
	if (group->key.unanswered)
		finding = add_finding(an, SEVERITY_ERROR, "cm-disconnect-unanswered", &d->x.first,
				      "%s -> %s: %s never answered%s: the DREQ was sent %s%s, and no DREP came",
				      who.text, group->key.parties.target,
				      as_count(group->count, "disconnect").text, qp.text,
				      group->count > 1 && group->most_sends > 1 ? "up to " : "",
				      as_times(group->most_sends).text);
	else
		finding = add_finding(an, SEVERITY_NOTE, "cm-closed", &d->x.first, "%s closed %s to %s%s",
				      who.text, as_count(group->count, "connection").text,
				      group->key.parties.target, qp.text);
	finding_between(finding, &group->key.parties, group->count, group->last);
}

/* An orderly close is worth a note only beside a fault, which it may explain. */
static bool is_noteworthy(const struct analysis *an)
{
	for (size_t i = 0; i < an->finding_count; i++)
		if (an->findings[i].severity != SEVERITY_NOTE)
			return true;
	return false;
}

static void index_closings(struct disconnects *disconnects)
{
	table_free(&disconnects->closings);
	for (size_t i = 0; i < disconnects->count; i++) {
		struct closing *closing = table_get(&disconnects->closings, disconnects->all[i]->ids, NULL);

		closing->first = closing->first ?: disconnects->all[i];
	}
}

static void conclude(struct analysis *an)
{
	struct disconnects *disconnects = an->disconnects;
	struct table groups = TABLE_OF(struct group);
	bool noteworthy = is_noteworthy(an);
	struct group *group;

	index_closings(disconnects);
	for (size_t i = 0; i < disconnects->count; i++) {
		const struct disconnect *d = disconnects->all[i];
		struct group_key key = { exchange_parties(&d->x),
					 !d->answered && exchange_went_unanswered(an, &d->x, d->losses) };

		if (!key.unanswered && !noteworthy)
			continue;
		group = table_get(&groups, &key, NULL);
		if (!group->count++)
			group->first = d;
		if (d->x.sends > group->most_sends)
			group->most_sends = d->x.sends;
		group->last = d->x.last;
	}
	for_each_entry(group, &groups)
		report(an, group);
	table_free(&groups);
}

static void table(struct analysis *an, struct sheet *sheet)
{
	sheet_begin(sheet, "disconnects", "Disconnects");
	for (size_t i = 0; i < an->disconnects->count; i++) {
		const struct disconnect *d = an->disconnects->all[i];
		struct parties parties = exchange_parties(&d->x);

		if (!sheet_row(sheet))
			continue;
		sheet_moment(sheet, "time", "time", d->x.first.time);
		sheet_text(sheet, "src", "closed by", parties.requester);
		sheet_text(sheet, "process", "process",
			   parties.comm[0] ? as_text(parties.comm, sizeof(parties.comm)).text : NULL);
		sheet_text(sheet, "dst", "peer", parties.target);
		if (d->qpn)
			sheet_hex(sheet, "dst_qpn", "peer's qpn", d->qpn, 6);
		else
			sheet_unknown(sheet, "dst_qpn", "peer's qpn");
		sheet_text(sheet, "outcome", "outcome", d->answered ? "closed" :
			   exchange_went_unanswered(an, &d->x, d->losses) ? "unanswered" : "undecided");
		sheet_faults(sheet, "retries", "retries", d->x.sends - 1);
	}
}

const struct family disconnect_family = {
	.init = init, .free = release, .conclude = conclude, .table = table, .forget = forget,
};
