// SPDX-License-Identifier: GPL-2.0
/* Counts QPs that have the same fault, so that they make one finding. */
#include "tools/lib/analysis/verbs/parts.h"

static_assert(sizeof(struct tally_key) == sizeof(void *) + sizeof(struct ft_verbs_owner) +
	      sizeof(struct endpoint) + sizeof_field(struct tally_key, detail), "a key has no holes");

struct tally_key tally_key_of(const struct qp *qp, u32 detail, u32 more_detail)
{
	return (struct tally_key){ .device = qp->device, .owner = *FT_OWNER_OF(&qp->is),
				   .detail = { detail, more_detail } };
}

void tally_add(struct table *tallies, const struct tally_key *key, const struct qp *qp,
	       const struct moment *at, u64 amount)
{
	struct tally *tally = table_get(tallies, key, NULL);

	if (!tally->qps || at->time > tally->last)
		tally->last = at->time;
	if (!tally->qps++ || at->item < tally->at.item) {
		tally->first = qp;
		tally->at = *at;
	}
	tally->sum += amount;
}

/* It does not change when the first of the QPs is forgotten. */
static u64 identity_of(const struct tally_key *key)
{
	const struct verbs_device *device = key->device;
	struct tally_key rest = *key;

	rest.device = NULL;
	return (u64)(hash_words(device->key.name, FT_DEV_MAX) + device->key.source->index) << 32 |
	       hash_words(&rest, sizeof(rest));
}

void tally_report(struct analysis *an, const struct tally *tally, enum severity level,
		  const char *kind, const char *format, ...)
{
	const struct ft_qp_modify_rec *path = qp_path(tally->first);
	struct endpoint near = path_source(path), far = path_destination(path);
	struct finding *finding;
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	finding = add_finding(an, level, kind, &tally->at, "%s", text);
	free(text);
	finding->id = identity_of(&tally->key);
	finding->last = tally->last;
	finding->size = tally->qps;
	finding->subjects = tally->qps;
	finding->src = peer_name(an, &near);
	finding->dst = peer_name(an, &far);
	finding->src_qpn = path->qpn;
	finding->qpn = path->dest_qpn;
}

struct words as_others(const struct tally *tally)
{
	if (tally->qps == 1)
		return words("%s", "");
	return words("; likewise %s", as_count(tally->qps - 1, "more QP").text);
}
