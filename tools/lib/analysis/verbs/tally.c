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

	if (!tally->qps++ || at->item < tally->at.item) {
		tally->first = qp;
		tally->at = *at;
	}
	tally->sum += amount;
}

struct words as_others(const struct tally *tally)
{
	if (tally->qps == 1)
		return words("%s", "");
	return words("; likewise %s", as_count(tally->qps - 1, "more QP").text);
}
