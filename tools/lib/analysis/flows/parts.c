// SPDX-License-Identifier: GPL-2.0
/*
 * Which files are parts of one capture. A file that begins when another has
 * ended is its next part, or a capture of the other end on a different clock. The
 * next part carries on from where the flows were; the other end goes through
 * what was finished long ago. So from a file's first packet on, all packets are
 * held in their order, until enough of that file's can be compared with what each
 * capture that has ended saw.
 */
#include "tools/lib/analysis/flows/intake.h"

/* How many packets of a file are compared, and how many of all files may be held for that. */
#define COMPARED	256
#define HELD_MAX	4096
/* A sniffer that reorders may stamp a part's first packet before the last one of the part before. */
#define OVERLAP_MAX	(1000 * 1000)
#define CANDIDATES_MAX	8
/* A sniffer that copies may have so many packets on each side of a cut. */
#define COPIES_AT_CUT	32
/* So many requests may be lost just there. */
#define SKIPPED_AT_CUT	3
#define TIMER_MAX	(20 * NSEC_PER_SEC)
#define DIGITS		"0123456789"

struct held {
	struct packet packet;
	struct point point;
	u32 sampling;
	bool followed;
};

struct part {
	const struct source *source;	/* NULL until its first item */
	bool decided;
	bool continued;			/* another file is its next part */
	u32 count;			/* of its packets that were held */
};

struct parts {
	struct part *files;		/* by their index */
	u32 room;
	u32 *order;			/* the indexes, as the files began */
	u32 begun;
	struct held *held;		/* a ring of HELD_MAX */
	u32 head, count;
};

void parts_init(struct flows *flows)
{
	flows->parts = xcalloc(1, sizeof(*flows->parts));
}

void parts_free(struct flows *flows)
{
	free(flows->parts->held);
	free(flows->parts->files);
	free(flows->parts->order);
	free(flows->parts);
}

static struct held *held_at(const struct parts *parts, u32 index)
{
	return &parts->held[(parts->head + index) % HELD_MAX];
}

/* How a file's first packets compare with what a capture saw. */
struct evidence {
	u32 requests;
	u32 ahead;	/* past all that it saw of their flow */
	u32 next;	/* those of them that come just after that */
	u32 open;	/* that it saw, and that a sender may well send again */
	u32 settled;	/* that it saw, and had finished with */
	bool started;	/* a request has been compared */
	bool skips;	/* the first that was is well ahead */
	bool lossy;	/* the capture misses so much that all this says little */
	bool scant;	/* or has seen too little */
	u32 proofs;	/* those of them that no sender would send again */
};

static const struct view *view_before(struct analysis *an, const struct held *held,
				      const struct source *capture)
{
	const struct packet *packet = &held->packet;
	struct flow *flow = flow_store_find(an->flows, &packet->key, flow_hash(&packet->key));
	struct point point = held->point;
	const struct view *view;

	point.source = capture;
	point.out = false;
	for (int i = 0; flow && i < CANDIDATES_MAX; i++, flow = flow->older)
		for_each_view(view, flow)
			if (view->out == packet->out && same_words(&view->sniffer->key, &point, sizeof(point)))
				return view;
	return NULL;
}

/* A host counts its packets in their IP IDs, if it sets them at all. */
static bool was_sent_after(const struct sequence *sequence, const struct sighting *same,
			   const struct packet *packet)
{
	u16 step = packet->ip_id - history_newest(&sequence->history)->ip_id;

	return packet->role == ROLE_REQUEST && step && step <= COMPARED &&
	       !(same && same->ip_id == packet->ip_id);
}

/* Whether the cut fell between @same, which may be NULL, and the sniffer's own copy of it. */
static bool is_cut_off_copy(const struct view *view, const struct sighting *same,
			    const struct packet *packet)
{
	return same && packet->at.time >= same->last &&
	       time_sub(packet->at.time, same->last) <= sniffer_copy_lag(view->sniffer);
}

static void weigh(const struct view *view, const struct packet *packet, struct evidence *evidence)
{
	const struct sequence *sequence = &view->sides[packet->role == ROLE_REPLY];
	s64 psn = psn_unwrap(sequence->high, packet->psn);
	const struct sighting *same = NULL;
	bool proof = false, settled;

	if (!sequence->firsts || packet->role == ROLE_NOTICE)
		return;
	evidence->lossy |= view->sniffer->holes > view->sniffer->firsts / 4 + 8;
	evidence->scant |= packet->role == ROLE_REQUEST && view->sniffer->firsts < 8 && !view->ids_vary &&
			   !packet->ip_id;
	if (packet->role == ROLE_REQUEST && !evidence->started) {
		evidence->started = true;
		evidence->skips = psn > view->reach + 1 + SKIPPED_AT_CUT;
	}
	if (psn > sequence->high) {
		evidence->ahead++;
		evidence->next += psn <= (packet->role == ROLE_REQUEST ? view->reach : sequence->high) + 1;
		return;
	}
	if (packet->role <= ROLE_REPLY)
		same = history_find(&sequence->history, psn);
	if (is_cut_off_copy(view, same, packet) || was_sent_after(sequence, same, packet)) {
		settled = false;
	} else if (same && same->op == packet->op && view->ids_vary) {
		proof = same->ip_id == packet->ip_id;
		settled = proof;
	} else if (packet->role == ROLE_REQUEST || packet->traits & IS_READ_REPLY) {
		settled = !same || time_sub(same->last, same->first) < TIMER_MIN ||
			  (view->answered && history_newest(&sequence->history)->first > same->last);
		if (packet->role == ROLE_REQUEST && view->answered)
			settled &= is_acknowledged(view, psn) && (!same || same->completed || !(packet->traits & IS_READ));
	} else {
		/* ACKs and NAKs never go back, and datagrams are never resent. */
		proof = sequence->low != sequence->high && (psn < sequence->high || packet->role != ROLE_REPLY);
		settled = proof || (same && same->times == 1 && psn == sequence->low);
	}
	evidence->open += !settled;
	evidence->settled += settled;
	evidence->proofs += proof;
}

/* tcpdump -C adds a number to the name, and dumpcap and editcap put _NUMBER_DATE before its ending. */
static size_t stem_of(const char *path)
{
	const char *name = basename(path), *dot = strchr(name, '.'), *ending = strstr(name, ".pcap");
	const size_t stamp = strlen("_00000_20250101000000");

	if (dot && (size_t)(dot - name) > stamp && dot[-stamp] == '_' && dot[-15] == '_' &&
	    strspn(dot - stamp, "_" DIGITS) == stamp)
		return dot - stamp - path;
	return ending ? (size_t)(ending - path) + strlen(".pcap") : 0;
}

static bool named_as_parts(const struct source *a, const struct source *b)
{
	size_t stem = stem_of(a->path);

	return stem && stem == stem_of(b->path) && !strncmp(a->path, b->path, stem) &&
	       strcmp(a->path, b->path) && strpbrk(b->path + stem, DIGITS);
}

/* Whether two paths differ only in their digits. */
static bool named_alike(const char *a, const char *b)
{
	for (;; a++, b++) {
		a += strspn(a, DIGITS);
		b += strspn(b, DIGITS);
		if (*a != *b || !*a)
			return *a == *b;
	}
}

/* Whether one of the latest files is named like @source, and so is likelier to be a part with it. */
static bool has_namesake(const struct analysis *an, const struct source *source)
{
	const struct parts *parts = an->flows->parts;

	for (u32 i = parts->begun; i-- && parts->begun - i <= COMPARED;) {
		const struct source *other = parts->files[parts->order[i]].source;

		if (other != source && named_alike(other->path, source->path))
			return true;
	}
	return false;
}

static size_t common_prefix(const char *a, const char *b)
{
	size_t length = 0;

	while (a[length] && a[length] == b[length])
		length++;
	return length;
}

/* Counting a capture twice would invent resends, so without a name to go by any doubt is enough. */
static bool carries_on(const struct evidence *seen, s64 pause, bool alike)
{
	u32 behind = seen->open + seen->settled;

	if (!behind && !seen->ahead)
		return pause >= 0 && pause <= PATIENCE && (alike || !seen->requests);
	if ((behind && pause > TIMER_MAX) || (seen->proofs && pause > TIMER_MIN) ||
	    (pause < 0 && behind > seen->ahead / 4))
		return false;
	if (alike)
		return seen->proofs <= (seen->ahead + seen->open) / 2 + COPIES_AT_CUT * (pause < TIMER_MIN / 10);
	return pause >= 0 && !seen->lossy && !(seen->scant && seen->ahead && pause >= TIMER_MIN) &&
	       seen->settled <= (pause < TIMER_MIN / 10 ? seen->ahead / 4 : 0) && !seen->skips;
}

/* The time from the end of @earlier to the start of @later; or NO_TIME if they overlap too much. */
static s64 pause_between(const struct analysis *an, const struct source *earlier,
			 const struct source *later)
{
	const struct file_times *a = &an->files[capture_of(an, earlier)->index];
	const struct file_times *b = &an->files[later->index];
	s64 pause = NO_TIME;

	for (int clock = 0; clock < CLOCKS; clock++) {
		s64 between = time_sub(b->clocks[clock].first, a->clocks[clock].last);

		if (!a->clocks[clock].seen || !b->clocks[clock].seen)
			continue;
		if (between < -OVERLAP_MAX)
			return NO_TIME;
		if (pause == NO_TIME || between < pause)
			pause = between;
	}
	/* A short part may have only packets that are stamped with the other clock. */
	return pause == NO_TIME ? 0 : pause;
}

/* How well @part carries on from @earlier, the more the better; negative if it does not. */
static s64 fit(struct analysis *an, const struct part *part, const struct source *earlier, s64 pause)
{
	bool named = named_as_parts(earlier, part->source);
	bool alike = named_alike(earlier->path, part->source->path) && strcmp(earlier->path, part->source->path);
	struct evidence evidence = {};

	for (u32 i = 0, left = COMPARED; i < an->flows->parts->count && left; i++) {
		const struct held *held = held_at(an->flows->parts, i);
		const struct view *view;

		if (held->point.source != part->source)
			continue;
		left--;
		evidence.requests += held->packet.role == ROLE_REQUEST;
		view = view_before(an, held, capture_of(an, earlier));
		if (view)
			weigh(view, &held->packet, &evidence);
	}
	if (!named && !alike && (has_namesake(an, earlier) || has_namesake(an, part->source)))
		return -1;
	if (!named && !carries_on(&evidence, pause, alike))
		return -1;
	return (s64)(2 * named + alike) << 40 | common_prefix(earlier->path, part->source->path) << 16 |
	       (COMPARED + evidence.next - evidence.settled);
}

static struct part *part_before(struct analysis *an, const struct part *part)
{
	const struct parts *parts = an->flows->parts;
	struct part *best = NULL;
	s64 best_fit = -1;

	for (u32 i = parts->begun, tried = 0; i-- && tried < CANDIDATES_MAX;) {
		struct part *earlier = &parts->files[parts->order[i]];
		s64 pause, score;

		if (!earlier->decided || earlier->continued || !earlier->source->ended ||
		    earlier->source->capture != part->source->capture)
			continue;
		pause = pause_between(an, earlier->source, part->source);
		if (pause == NO_TIME)
			continue;
		tried++;
		score = fit(an, part, earlier->source, pause);
		if (score > best_fit) {
			best = earlier;
			best_fit = score;
		}
	}
	return best;
}

static void follow(struct analysis *an, struct held *held)
{
	struct packet *packet = &held->packet;

	held->followed = true;
	packet->sniffer = sniffer_at(an, held->point);
	if (held->sampling > 1)
		packet->sniffer->sampling = held->sampling;
	if (packet->at.item > an->packet_item) {
		struct point point = held->point;

		point.source = capture_of(an, point.source);
		an->packet_point = point_get(an, &point);
		an->packet_item = packet->at.item;
	}
	packet_follow(an, packet);
}

static void decide(struct analysis *an, struct part *part)
{
	struct parts *parts = an->flows->parts;
	struct part *before = part_before(an, part);

	part->decided = true;
	if (!before)
		return;
	before->continued = true;
	capture_join(an, before->source, part->source);
	/* Where stamps step back at the cut, the stream has mixed the two. */
	for (u32 i = 0; i < parts->count; i++)
		if (held_at(parts, i)->point.source == before->source && !held_at(parts, i)->followed)
			follow(an, held_at(parts, i));
}

/* Follows held packets, up to the first of a file of which more should be seen, unless @all. */
static void release(struct analysis *an, bool all)
{
	struct parts *parts = an->flows->parts;

	for (; parts->count; parts->head++, parts->count--) {
		struct held *held = held_at(parts, 0);
		struct part *part = &parts->files[held->point.source->index];

		if (!part->decided && !all && part->count < COMPARED && parts->count < HELD_MAX)
			break;
		if (!part->decided)
			decide(an, part);
		if (!held->followed)
			follow(an, held);
	}
	an->flows->holding = parts->count;
}

static struct part *part_of(struct analysis *an, const struct source *source)
{
	struct parts *parts = an->flows->parts;
	struct part *part;

	while (source->index >= parts->room) {
		parts->files = xgrow(parts->files, parts->room, sizeof(*parts->files));
		parts->files[parts->room++] = (struct part){};
	}
	part = &parts->files[source->index];
	if (part->source)
		return part;
	part->source = source;
	parts->order = xgrow(parts->order, parts->begun, sizeof(*parts->order));
	parts->order[parts->begun++] = source->index;
	part->decided = parts->begun == 1;
	return part;
}

bool parts_undecided(struct analysis *an, const struct source *source)
{
	return !part_of(an, source)->decided;
}

void parts_hold(struct analysis *an, const struct packet *packet, const struct point *point,
		u32 sampling)
{
	struct parts *parts = an->flows->parts;

	if (!parts->held)
		parts->held = xcalloc(HELD_MAX, sizeof(*parts->held));
	*held_at(parts, parts->count++) = (struct held){ *packet, *point, .sampling = sampling };
	part_of(an, point->source)->count++;
	flows_drain(an);
	release(an, false);
}

void flows_place_file(struct analysis *an, const struct source *source)
{
	struct part *part = part_of(an, source);

	parts_decide_all(an);
	if (!part->decided)
		decide(an, part);
}

void parts_decide_all(struct analysis *an)
{
	if (an->flows->holding)
		release(an, true);
}
