// SPDX-License-Identifier: GPL-2.0
#include <sys/prctl.h>

#include "tools/poll/slot.h"

/* A parked slot is looked for only this far from its name's place. */
#define NEAR_SLOTS	16

/* A queue that found no slot tries again after this many polls. */
#define RETRY_POLLS	4096

/* Never written: with a due of 0, fieldtrace_poll() passes every poll on. */
static struct fieldtrace_counts no_slot;

void slot_forget(struct fieldtrace_queue *poll)
{
	poll->counts = &no_slot;
}

/* FNV-1a. */
static u32 place_of(const struct poll_identity *identity)
{
	u32 hash = 2166136261;

	for (size_t i = 0; i < sizeof(*identity); i++)
		hash = (hash ^ ((const u8 *)identity)[i]) * 16777619;
	return hash ^ hash >> 16;
}

static struct poll_slot *adopt(struct fieldtrace_queue *poll, u32 index, u64 owner)
{
	struct poll_slot *slot = &process.memory->slots[index];

	poll->slot = index;
	poll->owner = owner;
	poll->counts = &slot->counts;
	return slot;
}

/* A slot with an open span has been left for the collector to end. */
static struct poll_slot *unpark(struct fieldtrace_queue *poll, u32 index, u64 owner,
				const struct poll_identity *identity)
{
	struct poll_slot *slot = &process.memory->slots[index];
	u64 *word = &process.memory->owners[index];

	if (owner_life(owner) != process.life ||
	    !owner_change(word, owner_in(owner, SLOT_PARKED), owner_in(owner, SLOT_POLLED)))
		return NULL;
	if (!slot->since && (identity ? !memcmp(identity, &slot->identity, sizeof(*identity)) :
					slot->identity.thread == process_thread()))
		return adopt(poll, index, owner);
	RELEASE(*word, owner_in(owner, SLOT_PARKED));
	return NULL;
}

static struct poll_slot *claim(struct fieldtrace_queue *poll, u32 index,
			       const struct poll_identity *identity)
{
	static u32 serial;
	struct poll_slot *slot = &process.memory->slots[index];
	u64 *word = &process.memory->owners[index], owner;

	if (PEEK(*word))
		return NULL;
	owner = owner_of(process.life, __atomic_add_fetch(&serial, 1, __ATOMIC_RELAXED));
	if (!owner_change(word, 0, owner_in(owner, SLOT_CLAIMED)))
		return NULL;
	slot->identity = *identity;
	prctl(PR_GET_NAME, slot->comm);
	slot->counts.due = FIELDTRACE_NO_SPAN;
	slot->first = read_ticks(&process.clock);
	RELEASE(*word, owner_in(owner, SLOT_POLLED));
	return adopt(poll, index, owner);
}

static struct poll_slot *search(struct fieldtrace_queue *poll)
{
	struct poll_identity identity = {
		.queue = poll->queue, .kind = poll->kind, .pid = process.pid, .thread = process_thread(),
	};
	struct poll_slot *slot = NULL;
	u32 home;

	if (poll->dev)
		memcpy(identity.dev, poll->dev, strnlen(poll->dev, sizeof(identity.dev) - 1));
	home = place_of(&identity);
	for (u32 step = 0; !slot && step < NEAR_SLOTS; step++) {
		u32 index = (home + step) % POLL_SLOTS;

		slot = unpark(poll, index, PEEK(process.memory->owners[index]), &identity);
	}
	for (u32 step = 0; !slot && step < POLL_SLOTS; step++)
		slot = claim(poll, (home + step) % POLL_SLOTS, &identity);
	return slot;
}

struct poll_slot *slot_take(struct fieldtrace_queue *poll)
{
	struct poll_slot *slot;

	if (!process_attach())
		return NULL;
	slot = unpark(poll, poll->slot, poll->owner, NULL);
	if (!slot && !(poll->unseen++ % RETRY_POLLS))
		slot = search(poll);
	if (slot)
		poll->unseen = 0;
	else
		__atomic_add_fetch(&process.memory->missed_polls, 1, __ATOMIC_RELAXED);
	return slot;
}

void slot_park(struct fieldtrace_queue *poll)
{
	struct poll_slot *slot = poll->counts ? slot_of(poll) : NULL;

	if (!slot)
		return;
	slot_forget(poll);
	POKE(slot->parked, read_ticks(&process.clock));
	RELEASE(process.memory->owners[poll->slot], owner_in(poll->owner, SLOT_PARKED));
}

bool slot_push(struct poll_slot *slot, const struct poll_entry *entry, bool urgent)
{
	u32 head = slot->head;

	if (head - ACQUIRE(slot->tail) >= (urgent ? POLL_ENTRIES : POLL_ENTRIES / 4 * 3))
		return false;
	slot->entries[head % POLL_ENTRIES] = *entry;
	RELEASE(slot->head, head + 1);
	return true;
}
