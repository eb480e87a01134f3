// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/analysis/flows/verdicts.h"

/* With thousands of stuck QPs between two hosts, each cannot be compared with all the others. */
#define VISITS_MAX	(1 << 26)
/* Fewer congestion marks than this are congestion control at its ordinary work. */
#define MARKS_NOTED	10

struct group {
	struct group_key {
		struct flow_key path;	/* with the severity in place of a QP number */
		char kind[24];
		const char *noun;
	} key;
	struct verdict worst;
	char *text;
	struct moment first;
	s64 last;
	u64 total;
	u32 flows;
	bool guessed;
	bool folded;		/* another group's finding tells of it */
	char *more;		/* what this one's tells of others */
};

void add_verdict(struct judge *judge, const struct verdict *verdict, const char *format, ...)
{
	const struct flow *flow = verdict->flow;
	struct group_key key = { verdict->reversed ? key_reversed(&flow->key, 0) : flow->key,
				 .noun = verdict->noun };
	struct group *group;
	va_list args;

	key.path.qpn = verdict->severity;
	memcpy(key.kind, verdict->kind, strnlen(verdict->kind, sizeof(key.kind)));
	group = table_get(&judge->groups, &key, NULL);
	if (!group->flows++ || verdict->at.item < group->first.item)
		group->first = verdict->at;
	if (view_last_time(&flow->view) > group->last)
		group->last = view_last_time(&flow->view);
	group->total += verdict->count;
	if (group->text && verdict->count <= group->worst.count)
		return;
	group->worst = *verdict;
	group->guessed = verdict->paired && flow->pairing == PAIRED_BY_GUESS;
	free(group->text);
	va_start(args, format);
	group->text = xvasprintf(format, args);
	va_end(args);
}

static u64 identity_of(const struct group_key *key)
{
	return (u64)hash_words(&key->path, sizeof(key->path)) << 32 |
	       (key->noun ? strlen(key->noun) << 8 | *key->noun : 0);
}

static void add_group(struct analysis *an, const struct group *group)
{
	const struct verdict *worst = &group->worst;
	const struct flow *flow = worst->flow;
	const struct endpoint *ends = group->key.path.ends;
	u32 own_qpn = flow->partner ? flow->partner->key.qpn : flow->own_qpn;
	u32 qpn = worst->reversed ? own_qpn : flow->key.qpn;
	u32 src_qpn = worst->reversed ? flow->key.qpn : own_qpn;
	struct words hosts = words("%s -> %s", as_peer(&ends[0]).text, as_peer(&ends[1]).text);
	struct words qp = {}, sender = {};
	struct finding *finding;

	if (flow->key.overlay && an->tenants)
		hosts = words("%s in overlay %u", hosts.text, flow->key.overlay - 1);
	if (qpn || !worst->reversed)
		qp = words(" qp 0x%06x", qpn);
	if (src_qpn)
		sender = words(" (%s%sfrom qp 0x%06x%s)", flow->process && !worst->reversed ? flow->process : "",
			       flow->process && !worst->reversed ? ", " : "", src_qpn,
			       flow->pairing == PAIRED_BY_GUESS ? ", by a guess among QPs at the same PSN" : "");
	if (group->flows > 1)
		hosts = words("%s: %s%s%u QPs; the worst is%s", hosts.text,
			      worst->noun ? as_count(group->total, worst->noun).text : "",
			      worst->noun ? " on " : "", group->flows, qp.text[0] ? "" : " one");
	finding = add_finding(an, worst->severity, worst->kind, &group->first, "%s%s: %s%s%s", hosts.text,
			      qp.text, group->text, sender.text, group->more ?: "");
	finding->id = identity_of(&group->key);
	finding->size = group->total;
	finding->subjects = group->flows;
	finding->last = group->last;
	finding->src = peer_name(an, &ends[0]);
	finding->dst = peer_name(an, &ends[1]);
	finding->qpn = qpn;
	finding->src_qpn = src_qpn;
	finding->guessed = group->guessed;
	finding->unexamined = worst->unexamined;
}

static struct group *find_group(struct judge *judge, const struct group *beside, enum severity severity,
				const char *kind, const char *noun)
{
	struct group_key key = { beside->key.path, .noun = noun };

	key.path.qpn = severity;
	memcpy(key.kind, kind, strlen(kind));
	return table_find(&judge->groups, &key);
}

/* Loss on many QPs is one fault of the path, and the timeouts and stalls that come with it are part of it. */
static void fold_into_naks(struct judge *judge, struct group *naks)
{
	struct group *resends = find_group(judge, naks, SEVERITY_WARNING, "retransmission", resent_noun);
	struct group *stalls = find_group(judge, naks, SEVERITY_NOTE, "stall", NULL);

	if (!resends)
		return;
	resends->folded = true;
	if (stalls)
		stalls->folded = true;
	naks->more = xasprintf("; %s also went back with no NAK%s", as_count(resends->flows, "QP").text,
			       stalls ? words(", and the longest was stalled for %s",
					      as_time(stalls->worst.count * 1000000).text).text : "");
}

static void make_paths(struct judge *judge)
{
	const struct flows *flows = judge->an->flows;
	const struct view *view;
	struct flow *flow;

	judge->next_on_path = xcalloc(flows->count, sizeof(*judge->next_on_path));
	for_each_flow(flow, flows) {
		struct flow_key key = flow->key;
		struct path *path;

		key.qpn = 0;
		path = table_get(&judge->paths, &key, NULL);
		judge->next_on_path[flow->number] = path->first;
		path->first = flow->number + 1;
		for_each_view(view, flow)
			path->has_replies |= view->sides[ROLE_REPLY].firsts;
	}
}

const struct path *path_of(struct judge *judge, const struct flow *flow, bool reverse)
{
	struct flow_key key = reverse ? key_reversed(&flow->key, 0) : flow->key;

	if (!judge->next_on_path)
		make_paths(judge);
	key.qpn = 0;
	return table_find(&judge->paths, &key);
}

struct flow *path_next(struct judge *judge, const struct path *path, const struct flow *flow)
{
	u32 next = flow ? judge->next_on_path[flow->number] : path ? path->first : 0;

	return next && judge->visits++ < VISITS_MAX ? flow_at(judge->an->flows, next - 1) : NULL;
}

/* A round trip is longest where the requests start, and packets are only ever lost on the way. */
static bool is_nearer_sender(const struct view *a, const struct view *b)
{
	if (!a->sides[ROLE_REQUEST].firsts != !b->sides[ROLE_REQUEST].firsts)
		return a->sides[ROLE_REQUEST].firsts;
	if (a->out != b->out)
		return a->out;
	if (a->round_trip && b->round_trip && llabs(a->round_trip - b->round_trip) > b->round_trip / 4)
		return a->round_trip > b->round_trip;
	if (a->packets != b->packets)
		return a->packets > b->packets;
	return a->answered && b->answered ? a->acknowledged < b->acknowledged : b->answered;
}

struct view *sender_view(const struct flow *flow)
{
	const struct view *view, *best = &flow->view;

	for_each_view(view, flow)
		if (is_nearer_sender(view, best))
			best = view;
	return (struct view *)best;
}

bool sees_everything(const struct flow *flow, const struct view *view)
{
	const struct view *opposite = view_opposite(flow, view);

	return view->sniffer->quality.whole && opposite && opposite->sniffer->quality.whole &&
	       opposite->sides[ROLE_REPLY].firsts;
}

struct words as_view(const struct view *view)
{
	struct point point = view->sniffer->key;

	point.out = view->out;
	return as_point(&point);
}

struct words as_opcode(u8 opcode)
{
	struct ft_packet_rec any_link = {};
	const struct ft_name *name = ft_name_of(&ft_op_names, &any_link, opcode);

	return name ? words("%.*s", name->len, name->text) : words("0x%02x", opcode);
}

static void judge_congestion(struct judge *judge, const struct flow *flow)
{
	const struct flow_trouble *trouble = flow->trouble;
	struct verdict verdict = { SEVERITY_NOTE, "congestion", flow, trouble->first[CONGESTION_MARKS],
				   trouble->counts[CONGESTION_MARKS], .noun = "congestion mark" };

	if (verdict.count >= MARKS_NOTED)
		add_verdict(judge, &verdict, "%llu of %llu packets were marked for congestion on the way",
			    verdict.count, flow->packets);
	verdict.at = trouble->first[CONGESTION_NOTICES];
	verdict.count = trouble->counts[CONGESTION_NOTICES];
	verdict.noun = "congestion notice";
	if (verdict.count >= MARKS_NOTED)
		add_verdict(judge, &verdict, "%llu congestion notices asked that QP to slow down",
			    verdict.count);
}

static void judge_flow(struct judge *judge, const struct flow *flow)
{
	judge_coverage(judge, flow);
	judge_pace(judge, flow);
	if (!flow->trouble)
		return;
	judge_naks(judge, flow);
	judge_breaches(judge, flow);
	judge_congestion(judge, flow);
	if (flow_count(flow, RESENT))
		judge_resends(judge, flow, judge_silence(judge, flow));
	if (flow->view.next)
		judge_between_views(judge, flow);
}

static void judge_left_out(struct analysis *an)
{
	const struct flows *flows = an->flows;

	if (flows->untracked.count)
		add_finding(an, SEVERITY_WARNING, "limit", &flows->untracked.first,
			    "%s are left out, since there are more than %u flows; use --filter, --from or --to",
			    as_count(flows->untracked.count, "packet").text, FLOWS_MAX);
	if (flows->management.count)
		add_finding(an, SEVERITY_NOTE, "limit", &flows->management.first,
			    "%s to QP 0 or 1 have no row among so many flows; their MADs are all counted",
			    as_count(flows->management.count, "packet").text);
	if (flows->damaged.count)
		add_finding(an, SEVERITY_WARNING, "truncated", &flows->damaged.first,
			    "%s had no whole BTH, being cut short or malformed, and belong to no flow",
			    as_count(flows->damaged.count, "packet").text);
	if (flows->untimed.count)
		add_finding(an, SEVERITY_NOTE, "clocks", &flows->untimed.first,
			    "some packets are stamped with uptime and others with the date, so %s could not be timed",
			    as_count(flows->untimed.count, "message").text);
}

void flows_conclude(struct analysis *an)
{
	struct judge judge = { an, an->losses, TABLE_OF(struct group),
			       .paths = TABLE_OF(struct path) };
	const struct flow *flow;
	struct group *group;

	assess_sniffers(&judge);
	judge_sniffers(&judge);
	for_each_flow(flow, an->flows)
		judge_flow(&judge, flow);
	for_each_entry(group, &judge.groups)
		if (group->flows > 1 && !strcmp(group->worst.kind, "sequence-nak"))
			fold_into_naks(&judge, group);
	for_each_entry(group, &judge.groups) {
		if (!group->folded)
			add_group(an, group);
		free(group->more);
		free(group->text);
	}
	judge_left_out(an);
	table_free(&judge.groups);
	table_free(&judge.paths);
	free(judge.next_on_path);
}
