// SPDX-License-Identifier: GPL-2.0
/*
 * Connections that the CM or the verbs have declared. Most declarations come
 * before any packet, and many never get one, so they wait here, small, until a
 * flow takes them up.
 */
#include "tools/lib/analysis/flows/pairing.h"

/* What is known of the flow with one key. */
struct declaration {
	struct declaration_key {
		u32 ends[2];	/* two independent hashes of the addresses and overlay */
		u32 qpn;
	} key;
	u32 own_qpn;		/* the sender's */
	const char *process;	/* the sender's */
	u32 timeout_us;
	u32 second;		/* when it was declared */
	u16 mtu;
	u8 declared_by;		/* BY_ bits */
	bool taken;		/* by a flow, so a later flow with its key is another connection */
};

enum { BY_CM_AT_SENDER = 1, BY_CM_AT_RECEIVER = 2, BY_SENDER = 4, BY_RECEIVER = 8 };

void declared_init(struct flows *flows)
{
	flows->declared = TABLE_OF(struct declaration);
}

static struct declaration_key key_of(const struct flow_key *key)
{
	struct flow_key turned = key_reversed(key, ~0U);

	return (struct declaration_key){
		{ hash_words(key, offsetof(struct flow_key, qpn)), flow_hash(&turned) }, key->qpn,
	};
}

/* On InfiniBand the verbs do not know their own port's LID. */
static struct declaration *find(const struct flows *flows, const struct flow_key *key)
{
	for (int unknown = -1; unknown < 2; unknown++) {
		struct flow_key wanted = *key;
		struct declaration_key hashed;
		struct declaration *declaration;

		if (unknown >= 0)
			wanted.ends[unknown] = (struct endpoint){};
		hashed = key_of(&wanted);
		declaration = table_find(&flows->declared, &hashed);
		if (declaration && !declaration->taken)
			return declaration;
	}
	return NULL;
}

static void take(struct analysis *an, struct flow *flow, struct declaration *declaration)
{
	struct flow_key back = key_reversed(&flow->key, declaration->own_qpn);
	struct flow *partner = flow_store_find(an->flows, &back, flow_hash(&back));
	bool by_cm = declaration->declared_by & (BY_CM_AT_SENDER | BY_CM_AT_RECEIVER);
	enum pairing how = by_cm ? PAIRED_BY_CM : PAIRED_BY_VERBS;

	declaration->taken = true;
	flow->own_qpn = declaration->own_qpn;
	flow->mtu = declaration->mtu ?: flow->mtu;
	flow->timeout_us = declaration->timeout_us;
	flow->process = declaration->process;
	if (partner && (partner->replaced || partner->view.ended))
		partner = NULL;
	pairing_join(an, flow, partner, how);
}

void declared_apply(struct analysis *an, struct flow *flow)
{
	struct declaration *declaration = an->flows->declared.count ? find(an->flows, &flow->key) : NULL;

	if (declaration)
		take(an, flow, declaration);
}

/* @by is the bit for this news, or 0 if it tells of no new connection. */
static struct declaration *declare(struct analysis *an, const struct flow_key *key, u32 own_qpn,
				   unsigned int by)
{
	struct declaration_key hashed = key_of(key);
	struct declaration *declaration = table_get(&an->flows->declared, &hashed, NULL);
	struct flow *flow = flow_store_find(an->flows, key, flow_hash(key));

	if (declaration->own_qpn != own_qpn || declaration->declared_by & by) {
		*declaration = (struct declaration){ .key = hashed, .own_qpn = own_qpn };
		if (flow && by)
			flow->replaced = true;
	}
	declaration->declared_by |= by;
	declaration->second = an->now.time / NSEC_PER_SEC;
	return declaration;
}

void flows_declare(struct analysis *an, const struct qp_facts *qp, enum qp_news news)
{
	static const u8 bits[][2] = {
		[QP_CONNECTED_BY_CM] = { BY_CM_AT_SENDER, BY_CM_AT_RECEIVER },
		[QP_CONNECTED] = { BY_SENDER, BY_RECEIVER },
		[QP_DESCRIBED] = { 0, 0 },
	};
	struct flow_key keys[2] = { { { qp->own, qp->peer }, qp->overlay, qp->peer_qpn } };
	struct declaration *ways[2];

	flows_drain(an);
	keys[1] = key_reversed(&keys[0], qp->own_qpn);
	for (int i = 0; i < 2; i++) {
		ways[i] = declare(an, &keys[i], keys[!i].qpn, bits[news][i]);
		ways[i]->mtu = qp->mtu <= MTU_MAX && qp->mtu ? qp->mtu : ways[i]->mtu;
	}
	/* The verbs know the process better than the CM, whose messages a kernel thread may send. */
	if (qp->process && (news != QP_CONNECTED_BY_CM || !ways[0]->process))
		ways[0]->process = qp->process;
	if (qp->timeout > 0 && qp->timeout / 1000 <= ~0U)
		ways[0]->timeout_us = qp->timeout / 1000;
	for (int i = 0; i < 2; i++) {
		struct flow *flow = flow_store_find(an->flows, &keys[i], flow_hash(&keys[i]));

		if (flow && !flow->replaced)
			take(an, flow, ways[i]);
	}
}

bool flows_carried_data(const struct analysis *an, const struct qp_facts *qp, u64 after)
{
	struct flow_key key = { { qp->own, qp->peer }, qp->overlay, qp->peer_qpn };

	for (int i = 0; i < 2; i++, key = key_reversed(&key, qp->own_qpn)) {
		const struct flow *flow = flow_store_find(an->flows, &key, flow_hash(&key));

		if (flow && flow->first.item > after)
			return true;
	}
	return false;
}

void declared_forget(struct flows *flows, s64 time)
{
	for (u32 i = flows->declared.count; i--;) {
		const struct declaration *declaration = table_at(&flows->declared, i);
		struct declaration_key key = declaration->key;

		if (declaration->second < time / NSEC_PER_SEC)
			table_remove(&flows->declared, &key);
	}
}
