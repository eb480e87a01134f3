// SPDX-License-Identifier: GPL-2.0
/* What NAKs say. The causes that are named are those that fit the request (rxe_resp.c). */
#include "tools/lib/analysis/flows/verdicts.h"

#define ATOMIC_BYTES	8

/* A NAK is told of the requests that drew it. */
static struct verdict about_requests(const struct flow *replies, enum severity severity,
				     const char *kind, const struct moment *at, u64 count)
{
	bool has_requests = replies->partner && replies->partner->view.sides[ROLE_REQUEST].firsts;

	return (struct verdict){ severity, kind, has_requests ? replies->partner : replies, *at, count,
				 .reversed = !has_requests, .paired = true };
}

/* Under a guessed pairing the request may be another QP's. */
static bool knows_request(const struct flow *replies, const struct nak *nak)
{
	return nak->request_seen && replies->partner && replies->pairing != PAIRED_BY_GUESS;
}

static struct words as_request(const struct flow *replies, const struct nak *nak)
{
	unsigned int traits = traits_of(nak->request.op);

	if (!knows_request(replies, nak))
		return words("%s", "");
	if (nak->request.described && traits & BEGINS && !(traits & IS_SEND))
		return words(" (%s, rkey 0x%08x)", as_opcode(nak->request.op).text, nak->request.rkey);
	return words(" (%s)", as_opcode(nak->request.op).text);
}

/* The payload of a packet that carries more than anything that the responder has taken; else 0. */
static u32 oversize_payload(const struct flow *requests, const struct sighting_copy *request)
{
	u32 payload = request->bytes < MTU_MIN ? 0 : 1U << (31 - __builtin_clz(request->bytes));

	if (!(traits_of(request->op) & (IS_SEND | IS_WRITE)) ||
	    request->bytes / 2 < sender_view(requests)->longest_through * 3 / 4)
		return 0;
	return payload;
}

static struct words why_invalid(const struct flow *replies, const struct nak *nak)
{
	const struct sighting_copy *request = &nak->request;
	unsigned int traits = traits_of(request->op), operation = operation_of(request->op);
	const struct flow *requests = replies->partner;
	const char *others = "the QP does not allow READs, or has more outstanding than it takes";
	u32 payload;

	if (!knows_request(replies, nak))
		return words("the request is not in the trace, so the cause is not known");
	for (enum breach_kind kind = BREACH_ORDER; requests->trouble && kind <= BREACH_LENGTH; kind++)
		if (requests->trouble->breaches[kind].count && requests->trouble->breaches[kind].psn == nak->psn)
			return words(kind == BREACH_ORDER ? "it breaks the order of FIRST, MIDDLE and LAST" :
				     "its length disagrees with the RETH");
	if ((operation == OP_COMPARE_SWAP || operation == OP_FETCH_ADD) && request->address % ATOMIC_BYTES)
		return words("its address is not aligned to %u bytes", ATOMIC_BYTES);
	if (traits & IS_ATOMIC)
		others = "the QP does not allow that operation, or has more outstanding than it takes";
	else if (traits & IS_SEND)
		others = "the message is too long for the receive buffer";
	else if (traits & IS_WRITE)
		others = "the QP does not allow WRITEs";
	payload = oversize_payload(requests, request);
	if (!payload)
		return words("%s", others);
	if (replies->mtu && replies->mtu != payload && !(traits & ENDS))
		return words("it carries %u bytes, and the receiver's MTU is %u", payload, replies->mtu);
	return words("it carries %s%u bytes, more than any packet that was accepted, so the two ends' MTUs may differ; or %s",
		     traits & ENDS ? "at least " : "", payload, others);
}

static void judge_fatal(struct judge *judge, const struct flow *replies)
{
	const struct nak *nak = &replies->trouble->first_fatal;
	struct verdict verdict = about_requests(replies, SEVERITY_ERROR,
						nak->syn == SYN_ACCESS_ERROR ? "access-nak" : "fatal-nak",
						&nak->at, flow_count(replies, FATAL_NAKS));
	bool uses_buffer = !knows_request(replies, nak) || traits_of(nak->request.op) & USES_BUFFER;
	struct words cause = words("a NAK with code %u", nak->syn & 0x1f);

	if (nak->syn == SYN_INVALID_REQUEST)
		cause = words("an invalid request NAK: %s", why_invalid(replies, nak).text);
	else if (nak->syn == SYN_ACCESS_ERROR)
		cause = words("a remote access error NAK: a wrong R_Key, a range outside the region, or a missing access right");
	else if (nak->syn == SYN_OPERATIONAL_ERROR)
		cause = words("a remote operational error NAK: the receiver failed%s",
			      uses_buffer ? ", as with a bad receive buffer" : " to carry it out");
	verdict.noun = "NAK";
	add_verdict(judge, &verdict, "psn 0x%08x%s drew %s", nak->psn, as_request(replies, nak).text,
		    cause.text);
}

/* A sender gives up after at most seven refusals, unless it never does. */
static bool was_never_accepted(struct judge *judge, const struct flow *replies)
{
	const struct nak *nak = &replies->trouble->last_rnr;
	bool whole = true;
	const struct view *view;

	for_each_view(view, replies) {
		const struct sequence *sequence = &view->sides[ROLE_REPLY];
		const struct history *history = &sequence->history;
		s64 psn = psn_unwrap(sequence->high, nak->psn);

		for (unsigned int i = history_seek(history, psn); i < history->count; i++)
			if (!is_refusal(history_at(history, i)->syn) || sighting_past(history_at(history, i), psn))
				return false;
		whole &= view->sniffer->quality.whole;
	}
	if (judge->losses)
		return false;
	return replies->trouble->rnr_run >= 7 ||
	       (whole && !judge->an->filtered && replies->partner &&
		age_of(judge->an, nak->at.source, nak->at.time) > PATIENCE);
}

static void judge_rnr(struct judge *judge, const struct flow *replies)
{
	const struct nak *nak = &replies->trouble->last_rnr;
	bool stuck = was_never_accepted(judge, replies);
	struct verdict verdict = about_requests(replies, stuck ? SEVERITY_ERROR : SEVERITY_WARNING, "rnr",
						&replies->trouble->first[RNR_NAKS],
						flow_count(replies, RNR_NAKS));
	struct words why = {};

	if (knows_request(replies, nak) && traits_of(nak->request.op) & USES_BUFFER)
		why = words(", with no receive buffer posted,");
	else if (knows_request(replies, nak))
		why = words(" for an %s, as when on-demand paging must first fetch its memory,",
			    as_opcode(nak->request.op).text);
	verdict.noun = "RNR NAK";
	add_verdict(judge, &verdict, "%s: the receiver was not ready%s and asked for a wait of %s%s",
		    as_count(verdict.count, verdict.noun).text, why.text,
		    as_name(&ft_rnr_names, NULL, nak->syn & 0x1f).text,
		    stuck ? words("; psn 0x%08x was never accepted", nak->psn).text : "");
}

void judge_naks(struct judge *judge, const struct flow *flow)
{
	const struct nak *nak = &flow->trouble->first_sequence_nak;
	u32 sequence = flow_count(flow, SEQUENCE_NAKS), echoes = flow_count(flow, ECHO_NAKS);
	struct verdict verdict;

	if (flow_count(flow, FATAL_NAKS))
		judge_fatal(judge, flow);
	if (flow_count(flow, RNR_NAKS))
		judge_rnr(judge, flow);
	if (sequence <= echoes || !nak->at.source)
		return;
	verdict = about_requests(flow, SEVERITY_WARNING, "sequence-nak", &nak->at, sequence - echoes);
	verdict.noun = "sequence NAK";
	add_verdict(judge, &verdict, "%s, the first for psn 0x%08x: requests were lost or reordered on the way",
		    as_count(verdict.count, verdict.noun).text, nak->psn);
}
