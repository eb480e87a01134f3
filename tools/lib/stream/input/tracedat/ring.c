// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/input/tracedat/ring.h"
#include "tools/lib/util/util.h"

#define CHUNK_MAX	(64 << 20)
#define HELD_MAX	(1ULL << 30)

/* In a page's commit word. */
#define MISSED_EVENTS	(1U << 31)
#define MISSED_STORED	(1U << 30)
#define LENGTH_MASK	((1U << 27) - 1)

/* An event's first word has 5 bits of type, of which 1 to 28 are a length in words, and a delta. */
enum { TYPE_LONG = 0, TYPE_PADDING = 29, TYPE_EXTEND = 30, TYPE_STAMP = 31 };
enum { TYPE_BITS = 5, DELTA_BITS = 27, STAMP_BITS = 59 };

static void lose(struct ring *ring, u64 count)
{
	ring->lost_count = !ring->lost ? count : ring->lost_count && count ? ring->lost_count + count : 0;
	ring->lost = true;
}

void ring_damaged(struct rings *rings, struct ring *ring, const char *what)
{
	source_fail(rings->file->input->source, "damaged: in the events of CPU %d, %s", ring->left.cpu,
		    what);
	lose(ring, 0);
}

static bool give_up(struct rings *rings, struct ring *ring, const char *what)
{
	ring_damaged(rings, ring, what);
	ring->left.size = 0;
	ring->chunks = 0;
	return false;
}

static bool take(struct rings *rings, struct ring *ring, void *to, size_t len)
{
	if (len > ring->left.size ||
	    !input_pread(rings->file->input, to, len, ring->left.offset, "its events"))
		return give_up(rings, ring, "a chunk runs past their end");
	ring->left.offset += len;
	ring->left.size -= len;
	return true;
}

static bool make_room(struct rings *rings, struct ring *ring, size_t len)
{
	if (len <= ring->room)
		return true;
	if (len > CHUNK_MAX || rings->held + len > HELD_MAX)
		return give_up(rings, ring, "a chunk is too large");
	rings->held += len - ring->room;
	ring->room = len;
	ring->pages = xreallocarray(ring->pages, len, 1);
	return true;
}

static bool read_plain(struct rings *rings, struct ring *ring)
{
	size_t len = rings->batch > ring->left.page_size ? rings->batch : ring->left.page_size;

	if (len > ring->left.size)
		len = ring->left.size;
	if (!len || !make_room(rings, ring, len) || !take(rings, ring, ring->pages, len))
		return false;
	ring->len = len;
	return true;
}

/* A chunk that does not unpack gives no pages, but the next may be sound. */
static bool read_chunk(struct rings *rings, struct ring *ring)
{
	bool big = rings->file->big;
	u32 packed, len;
	u8 header[8];

	if (!ring->started) {
		ring->started = true;
		if (!take(rings, ring, header, 4))
			return false;
		ring->chunks = load32(header, big);
	}
	if (!ring->chunks)
		return ring->left.size > 4 && give_up(rings, ring, "there are more chunks than it says");
	ring->chunks--;
	if (!take(rings, ring, header, sizeof(header)))
		return false;
	packed = load32(header, big);
	len = load32(header + 4, big);
	if (!packed || packed > CHUNK_MAX || packed > ring->left.size)
		return give_up(rings, ring, "a chunk has an impossible size");
	rings->packed = xreallocarray(rings->packed, packed, 1);
	if (!make_room(rings, ring, len ?: 1) || !take(rings, ring, rings->packed, packed))
		return false;
	if (tracedat_unpack(rings->file, ring->pages, len, rings->packed, packed))
		ring->len = len;
	else
		ring_damaged(rings, ring, "a chunk does not decompress");
	return true;
}

static bool read_live(struct rings *rings, struct ring *ring)
{
	if (!make_room(rings, ring, ring->left.page_size) ||
	    !rings->live->read_page(rings->live, ring->live_index, ring->pages))
		return false;
	ring->len = ring->left.page_size;
	return true;
}

static bool read_pages(struct rings *rings, struct ring *ring)
{
	if (rings->live)
		return read_live(rings, ring);
	return ring->left.chunked ? read_chunk(rings, ring) : read_plain(rings, ring);
}

/* @len is less than a page where the file was cut. */
static void open_page(struct rings *rings, struct ring *ring, const u8 *page, size_t len)
{
	const struct tracedat *file = rings->file;
	enum ft_order order = file->big ? FT_BIG : FT_LITTLE;
	u32 commit, used;

	if (len < file->data_at) {
		ring_damaged(rings, ring, "a page is too short");
		return;
	}
	ring->stamp = load64(page, file->big);
	commit = ft_load(page + file->commit_at, file->long_size, order);
	used = commit & LENGTH_MASK;
	len -= file->data_at;
	if (!(ring->stamp | commit) || used > ring->left.page_size - file->data_at) {
		ring_damaged(rings, ring, used ? "a page has an impossible length" : "a page is blank");
		return;
	}
	ring->at = page + file->data_at;
	ring->end = ring->at + (used < len ? used : len);
	if (used > len) {
		source_fail(file->input->source, "damaged: CPU %d ends inside a page", ring->left.cpu);
		ring->cut = true;
	}
	if (commit & MISSED_EVENTS)
		lose(ring, commit & MISSED_STORED && used + file->long_size <= len ?
			   ft_load(ring->end, file->long_size, order) : 0);
}

static bool next_page(struct rings *rings, struct ring *ring)
{
	size_t len;

	if (ring->cut)
		lose(ring, 0);
	ring->cut = false;
	while (ring->page_at == ring->len) {
		ring->page_at = 0;
		ring->len = 0;
		ring->at = NULL;
		ring->end = NULL;
		if (!read_pages(rings, ring))
			return false;
	}
	len = ring->len - ring->page_at;
	if (len > ring->left.page_size)
		len = ring->left.page_size;
	open_page(rings, ring, ring->pages + ring->page_at, len);
	ring->page_at += len;
	ring->pages_opened++;
	return true;
}

static bool bad_event(struct rings *rings, struct ring *ring)
{
	ring->at = ring->end;
	ring_damaged(rings, ring, "an event has an impossible length");
	return false;
}

/* The kinds that have a second word. True if it was an event. */
static bool take_long(struct rings *rings, struct ring *ring, unsigned int type, u32 delta)
{
	size_t left = ring->end - ring->at;
	u64 word, time;

	if (type == TYPE_PADDING && !delta) {
		ring->at = ring->end;
		return false;
	}
	if (left < 8)
		return bad_event(rings, ring);
	word = load32(ring->at + 4, rings->file->big);
	time = word << DELTA_BITS | delta;
	if (type == TYPE_EXTEND || type == TYPE_STAMP) {
		ring->stamp = time + (type == TYPE_EXTEND ? ring->stamp :
							    ring->stamp >> STAMP_BITS << STAMP_BITS);
		ring->at += 8;
		return false;
	}
	/* The length counts its own word. */
	word = (word + 3) & ~3ULL;
	if (word < (type == TYPE_LONG ? 8 : 4) || word > left - 4)
		return bad_event(rings, ring);
	ring->stamp += delta;
	ring->record = ring->at + 8;
	ring->size = word - 4;
	ring->at += 4 + word;
	return type == TYPE_LONG;
}

static __always_inline bool take_event(struct rings *rings, struct ring *ring)
{
	size_t left = ring->end - ring->at;
	bool big = rings->file->big;
	u32 word, type, delta;

	if (unlikely(left < 4))
		return bad_event(rings, ring);
	word = load32(ring->at, big);
	type = big ? word >> DELTA_BITS : word & ((1U << TYPE_BITS) - 1);
	delta = big ? word & ((1U << DELTA_BITS) - 1) : word >> TYPE_BITS;
	if (unlikely(type == TYPE_LONG || type >= TYPE_PADDING))
		return take_long(rings, ring, type, delta);
	ring->size = 4 * type;
	if (unlikely(ring->size > left - 4))
		return bad_event(rings, ring);
	ring->stamp += delta;
	ring->record = ring->at + 4;
	ring->at = ring->record + ring->size;
	return true;
}

bool ring_next(struct rings *rings, struct ring *ring)
{
	do {
		while (unlikely(ring->at == ring->end)) {
			if (!next_page(rings, ring)) {
				ring->record = NULL;
				return ring->lost;
			}
		}
	} while (!take_event(rings, ring));
	return true;
}

bool ring_next_in_page(struct rings *rings, struct ring *ring)
{
	while (ring->at != ring->end)
		if (take_event(rings, ring))
			return true;
	return false;
}
