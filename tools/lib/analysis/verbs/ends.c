// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the other end of each connected QP, in any of the files, and says where
 * the two disagree. Programs that connect without CM exchange these values
 * themselves, and nothing checks them.
 *
 * A QP names its peer by a GID and a number. The candidates are the QPs with that
 * number and that GID, and the one that agrees best is taken. A path inside an
 * InfiniBand subnet has no GIDs, and ib_core does not know its own port's LID.
 * There any host's QP of that number is a candidate, and needs more proof.
 */
#include "tools/lib/analysis/verbs/parts.h"

/* Of the QPs that have had one number, so many are considered: those nearest in time. */
#define CANDIDATES	64

/* Hosts' clocks may differ by this much, and lives that are further apart did not meet. */
#define CLOCK_SLACK	NSEC_PER_SEC

/* What a QP and a candidate agree on. The better proof has the higher bit. */
enum {
	SAME_MTU	= 1 << 0,
	PSN_TO_PEER	= 1 << 1,	/* it sends from the PSN that the peer expects */
	PSN_FROM_PEER	= 1 << 2,
	MUTUAL		= 1 << 3,	/* the peer names its number too */
	BOTH_PSNS	= PSN_TO_PEER | PSN_FROM_PEER,
};

/* What a QP is looked up by, in the order of sorting. */
struct listing {
	u32 qpn;
	const u8 *gid;		/* its own */
	u32 psn;		/* the one that it expects first; 0 in the directory by time */
	s64 time;
	struct qp *qp;
};

/*
 * The connected QPs, listed twice. A number may be used very often, and the
 * hosts' clocks be unrelated, and then only the PSN finds the right use.
 */
struct directory {
	struct listing *by_psn, *by_time;
	size_t count;
};

static const u8 no_gid[16];

static bool is_gid(const u8 *gid)
{
	return !ft_all_zero(gid, sizeof(no_gid));
}

static int compare_names(const struct listing *a, const struct listing *b)
{
	return DESCENDING(b->qpn, a->qpn) ?: memcmp(a->gid, b->gid, sizeof(no_gid)) ?:
	       DESCENDING(b->psn, a->psn);
}

static int compare_listings(const void *left, const void *right)
{
	const struct listing *a = left, *b = right;

	return compare_names(a, b) ?: DESCENDING(b->time, a->time) ?: DESCENDING(b->qp->key, a->qp->key);
}

/* Where @wanted would stand. */
static size_t place_of(const struct listing *list, size_t count, const struct listing *wanted)
{
	size_t low = 0, high = count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare_listings(&list[middle], wanted) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool psns_are_known(const struct qp *sender, const struct qp *receiver)
{
	return qp_has(sender, FT_QP_SQ_PSN) && qp_has(receiver, FT_QP_RQ_PSN);
}

static bool psns_agree(const struct qp *sender, const struct qp *receiver)
{
	return psns_are_known(sender, receiver) && sender->is.sq_psn == receiver->is.rq_psn;
}

static int agreement(const struct qp *qp, const struct qp *peer)
{
	return (peer->is.dest_qpn == qp->is.qpn ? MUTUAL : 0) |
	       (psns_agree(qp, peer) ? PSN_TO_PEER : 0) | (psns_agree(peer, qp) ? PSN_FROM_PEER : 0) |
	       (qp->is.mtu == peer->is.mtu ? SAME_MTU : 0);
}

static bool ended_long_before(const struct qp *qp, const struct qp *other)
{
	struct moment began = other->first;

	if (began.source != qp->first.source)
		began.time = time_sub(began.time, CLOCK_SLACK);
	return other->watched && ended_before(qp, &began);
}

/*
 * With no GID to go by, two of three things must agree: the numbers, and each
 * direction's PSN. Many programs start from PSN 0, so that alone proves nothing.
 * And two QPs that send to one LID are each other's peers only if it is their own.
 */
static bool is_proven(const struct qp *qp, const struct qp *peer, int agreed)
{
	if (qp->is.dlid == peer->is.dlid || qp->device == peer->device)
		return qp != peer && qp->device == peer->device && agreed >= (MUTUAL | BOTH_PSNS);
	if (agreed & MUTUAL)
		return agreed & BOTH_PSNS;
	return (agreed & BOTH_PSNS) == BOTH_PSNS && (qp->is.sq_psn || qp->is.rq_psn);
}

static bool could_be_peer(const struct qp *qp, const struct qp *peer, int agreed)
{
	if (ended_long_before(qp, peer) || ended_long_before(peer, qp))
		return false;
	if (!is_gid(qp->is.dgid) || !is_gid(peer->is.sgid))
		return is_proven(qp, peer, agreed);
	/* One that is connected to a third host is no end of this connection. */
	return !is_gid(qp->is.sgid) || !memcmp(peer->is.dgid, qp->is.sgid, sizeof(no_gid));
}

/* Makes the best of the candidates that are listed as @wanted the peer of @qp, if it is better. */
static void consider(struct qp *qp, const struct listing *list, size_t count,
		     const struct listing *wanted)
{
	size_t place = place_of(list, count, wanted);
	int most = qp->peer ? agreement(qp, qp->peer) : -1;

	/* Outwards from that place, by turns before and after it, so that the nearest wins a tie. */
	for (size_t step = 0, misses = 0; step < CANDIDATES && misses < 2; step++) {
		size_t at = step & 1 ? place + step / 2 : place - 1 - step / 2;
		int agreed;

		if (at >= count || compare_names(&list[at], wanted)) {
			misses++;
			continue;
		}
		misses = 0;
		agreed = agreement(qp, list[at].qp);
		if (agreed > most && could_be_peer(qp, list[at].qp, agreed)) {
			qp->peer = list[at].qp;
			most = agreed;
		}
	}
}

/* Looks among the QPs whose own GID is @gid. */
static void look_up_peer(const struct directory *directory, struct qp *qp, const u8 *gid)
{
	struct listing wanted = { qp->is.dest_qpn, gid, qp->is.sq_psn, qp->first.time, qp };

	consider(qp, directory->by_psn, directory->count, &wanted);
	wanted.psn = 0;
	consider(qp, directory->by_time, directory->count, &wanted);
}

static void find_peers(struct analysis *an)
{
	struct directory directory = {
		.by_psn = xcalloc(an->verbs->qps.count + 1, sizeof(struct listing)),
		.by_time = xcalloc(an->verbs->qps.count + 1, sizeof(struct listing)),
	};
	struct qp *qp;

	for_each_entry(qp, &an->verbs->qps) {
		struct listing listing = { qp->is.qpn, qp->is.sgid, 0, qp->first.time, qp };

		qp->peer = NULL;
		if (!qp_is_connected(qp))
			continue;
		directory.by_time[directory.count] = listing;
		listing.psn = qp->is.rq_psn;
		directory.by_psn[directory.count++] = listing;
	}
	qsort(directory.by_psn, directory.count, sizeof(struct listing), compare_listings);
	qsort(directory.by_time, directory.count, sizeof(struct listing), compare_listings);
	for_each_entry(qp, &an->verbs->qps) {
		if (qp_is_connected(qp) && is_gid(qp->is.dgid))
			look_up_peer(&directory, qp, qp->is.dgid);
		if (qp_is_connected(qp) && !qp->peer)
			look_up_peer(&directory, qp, no_gid);
	}
	free(directory.by_psn);
	free(directory.by_time);
}

/*
 * The true peer may be missing from the files, and another use of its number be
 * there. That one then agrees better with another use of this QP's number, or,
 * for all that the clocks say, was connected at some other time.
 */
static bool peer_belongs_to_another(const struct qp *qp)
{
	const struct qp *peer = qp->peer, *rival = peer->peer;

	if (!rival || rival == qp || agreement(peer, rival) <= agreement(peer, qp))
		return false;
	return rival->is.qpn == qp->is.qpn || !share_a_clock(&qp->first, &peer->first);
}

enum dispute { OVER_QPN, OVER_PSN, OVER_MTU, OVER_ROCE_VERSION };

static void add_dispute(struct table *tallies, const struct qp *qp, enum dispute over, u32 values)
{
	struct tally_key key = tally_key_of(qp, over, values);
	const struct qp *later = qp->key > qp->peer->key ? qp : qp->peer;

	key.peer = path_destination(&qp->is);
	tally_add(tallies, &key, qp, &later->first, 0);
}

/* A dispute that both ends would raise is counted from the one with the greater value. */
static void pick_disputes(struct table *tallies, const struct qp *qp)
{
	const struct qp *peer = qp->peer;

	if (peer->is.dest_qpn != qp->is.qpn)
		return add_dispute(tallies, qp, OVER_QPN, 0);
	if (psns_are_known(qp, peer) && !psns_agree(qp, peer))
		add_dispute(tallies, qp, OVER_PSN, 0);
	if (qp_mtu(peer) && qp_mtu(qp) > qp_mtu(peer))
		add_dispute(tallies, qp, OVER_MTU, qp->is.mtu << 8 | peer->is.mtu);
	if (qp->is.gid_type == FT_GID_ROCE_V2 && peer->is.gid_type == FT_GID_ROCE_V1)
		add_dispute(tallies, qp, OVER_ROCE_VERSION, 0);
}

static void report_dispute(struct analysis *an, const struct tally *tally)
{
	const struct qp *qp = tally->first, *peer = qp->peer;
	struct words ours = as_qp(qp), theirs = as_qp(peer), others = as_others(tally);

	switch (tally->key.detail[0]) {
	case OVER_QPN:
		tally_report(an, tally, SEVERITY_ERROR, "qpn-mismatch",
			     "%s is connected to %s, but that is connected to qp 0x%06x, so its answers go astray%s",
			     ours.text, theirs.text, peer->is.dest_qpn, others.text);
		break;
	case OVER_PSN:
		tally_report(an, tally, SEVERITY_ERROR, "psn-mismatch",
			     "%s starts sending at PSN 0x%06x, but its peer %s expects PSN 0x%06x, and will refuse or ignore its requests%s",
			     ours.text, qp->is.sq_psn, theirs.text, peer->is.rq_psn, others.text);
		break;
	case OVER_MTU:
		tally_report(an, tally, SEVERITY_ERROR, "mtu-mismatch",
			     "%s has a path MTU of %u, but its peer %s has %u, so longer messages will fail%s",
			     ours.text, qp_mtu(qp), theirs.text, qp_mtu(peer), others.text);
		break;
	default:
		tally_report(an, tally, SEVERITY_ERROR, "gid-type-mismatch",
			     "%s uses RoCE v2 (GID index %u), but its peer %s uses RoCE v1 (GID index %u)%s",
			     ours.text, qp->is.sgid_index, theirs.text, peer->is.sgid_index, others.text);
	}
}

void ends_conclude(struct analysis *an)
{
	struct table tallies = TABLE_OF(struct tally);
	const struct tally *tally;
	struct qp *qp;

	find_peers(an);
	for_each_entry(qp, &an->verbs->qps)
		if (qp->peer && peer_belongs_to_another(qp))
			qp->peer = NULL;
	/* A QP that sends from the wrong PSN may be found only from its other end. */
	for_each_entry(qp, &an->verbs->qps)
		if (qp->peer && !qp->peer->peer && qp->peer->is.dest_qpn == qp->is.qpn)
			qp->peer->peer = qp;
	for_each_entry(qp, &an->verbs->qps)
		if (qp->peer)
			pick_disputes(&tallies, qp);
	for_each_entry(tally, &tallies)
		report_dispute(an, tally);
	table_free(&tallies);
}
