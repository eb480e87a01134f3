// SPDX-License-Identifier: GPL-2.0
/* Traps, by who sent them and what about. Their numbers are those of the kernel's ib_smi.h. */
#include "tools/lib/analysis/mads/parts.h"

#define TRAP_LINK_STATE	128
/* A link that goes down and comes back gives two traps, or a few. So many in a minute is flapping. */
#define FLAP_TRAPS	6
#define FLAP_TIME	(60 * NSEC_PER_SEC)

struct trap {
	struct trap_key {
		u16 number, issuer, lid, port;
	} key;
	u64 count;
	struct moment first;
	s64 recent[FLAP_TRAPS];	/* a ring of times */
	bool flapped;
};

struct traps {
	struct table all;
};

static void init(struct analysis *an)
{
	an->traps = xcalloc(1, sizeof(*an->traps));
	an->traps->all = TABLE_OF(struct trap);
}

static void release(struct analysis *an)
{
	table_free(&an->traps->all);
	free(an->traps);
}

void traps_add(struct analysis *an, const struct item *item)
{
	const struct ft_smp_notice_rec *notice = item->event.rec;
	struct trap_key key = { notice->trap, notice->issuer_lid, notice->lid, notice->lid_port };
	struct trap *trap;

	if (!notice->generic)
		return;
	trap = table_get(&an->traps->all, &key, NULL);
	if (!trap->count)
		trap->first = an->now;
	trap->recent[trap->count++ % FLAP_TRAPS] = item->time;
	trap->flapped |= key.number == TRAP_LINK_STATE && trap->count >= FLAP_TRAPS &&
			 time_sub(item->time, trap->recent[trap->count % FLAP_TRAPS]) <= FLAP_TIME;
}

static s64 last_of(const struct trap *trap)
{
	return trap->recent[(trap->count - 1) % FLAP_TRAPS];
}

/* 128 to 131 are about links, and 256 to 259 about keys. The others are routine. */
static bool tells_of_trouble(u16 number)
{
	return number / 4 == 128 / 4 || number / 4 == 256 / 4;
}

static void conclude(struct analysis *an)
{
	const struct trap *trap;

	for_each_entry(trap, &an->traps->all) {
		const struct trap_key *key = &trap->key;
		struct words span = as_time(llabs(time_sub(last_of(trap), trap->first.time)));
		struct finding *finding;

		if (trap->flapped)
			finding = add_finding(an, SEVERITY_WARNING, "link-flap", &trap->first,
					      "a link of the switch at lid 0x%04x flaps: %s (trap 128) in %s",
					      key->lid ?: key->issuer,
					      as_count(trap->count, "link state change").text, span.text);
		else if (tells_of_trouble(key->number))
			finding = add_finding(an, SEVERITY_NOTE, "trap", &trap->first,
					      "lid 0x%04x sent trap %u (%s) %s, about lid 0x%04x%s", key->issuer,
					      key->number, as_name(&ft_trap_names, NULL, key->number).text,
					      as_times(trap->count).text, key->lid,
					      key->port ? words(" port %u", key->port).text : "");
		else
			continue;
		finding->size = trap->count;
		finding->last = last_of(trap);
	}
}

static void forget(struct analysis *an, s64 before)
{
	for (u32 i = an->traps->all.count; i--;) {
		const struct trap *trap = table_at(&an->traps->all, i);
		struct trap_key key = trap->key;

		if (last_of(trap) < before)
			table_remove(&an->traps->all, &key);
	}
}

const struct family trap_family = { .init = init, .free = release, .conclude = conclude, .forget = forget };
