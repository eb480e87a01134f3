/* SPDX-License-Identifier: GPL-2.0 */
/* One thing that a file holds, whatever kind of file it is. */
#ifndef FIELDTRACE_ITEM_H
#define FIELDTRACE_ITEM_H

#include "tools/lib/record/record.h"

#define KIND_BIT(kind)	(1U << (kind))

/* A file named on the command line. */
struct source {
	const char *path;
	const char *label;	/* short, unlike the others, printable and with no space */
	unsigned int index;	/* among the files, from 0 */
	bool alone;		/* the only file, so lines need no label */
	bool capture;		/* pcap, pcapng or ERF */
	u32 kinds;		/* a KIND_BIT() for each that its format can hold */
	bool any_order;		/* its reader need not sort */
	bool interrupted;	/* a live input that Ctrl-C ended, perhaps inside a record */
	bool ended;		/* its last item came before the stream's latest */
	s64 offset;		/* already added to its items' times */
	u32 link_mbps;		/* as the user gives it, or 0 */
	s64 origin;		/* where the first item of all the files is placed */
	u64 items;		/* read so far, selected or not */
	u64 skipped;		/* packets that gave no event */
	u64 iwarp;		/* those of them that are known to be iWARP */
	char **mirrors;		/* the name of each that was met, for source_mirror() */
	u32 mirror_count;
	const char *note;	/* what else its reader wants said, or NULL */
	char *error;		/* why it was not read to its end, or NULL */
};

/* An item's interface is this plus a number if a mirror sent it. */
#define FIRST_MIRROR	0xffff0000

/* As in "ERSPAN session 7 of 192.0.2.9"; NULL if @interface is one of the file's own. */
static inline const char *source_mirror(const struct source *source, u32 interface)
{
	u32 number = interface - FIRST_MIRROR;

	return number < source->mirror_count ? source->mirrors[number] : NULL;
}

enum value_kind { VALUE_UNSIGNED, VALUE_SIGNED, VALUE_REAL, VALUE_TEXT, VALUE_BYTES };

struct value {
	enum value_kind kind;
	unsigned int len;	/* of bytes; text has no NUL */
	union {
		u64 number;	/* sign-extended if VALUE_SIGNED */
		double real;
		const u8 *bytes;
	};
};

struct item;

struct foreign_field {
	const char *name;
	enum value_kind kind;
	unsigned int bits;	/* of an integer */
};

/* A kind of event that its own file describes. A reader embeds this in what else it needs. */
struct foreign_type {
	const char *system;
	const char *name;
	const struct foreign_field *fields;
	unsigned int count;
	/* False if the event is too short to have the field. */
	bool (*read)(const struct item *item, unsigned int field, struct value *value);
	/* Any bytes, not yet escaped, which last until the next call. */
	const char *(*text)(const struct item *item, size_t *len);
};

/*
 * A captured packet's own bytes, with any wrapping taken off. headers is its
 * LRH, GRH or IP header, and len runs from there through the extension headers.
 */
struct captured {
	const u8 *macs;		/* destination, then source; or NULL */
	const u8 *headers;
	unsigned int len;
	/* All that may be read at headers: to the frame's end, or as far as it was captured. */
	unsigned int frame_len;
};

enum item_kind {
	ITEM_EVENT,		/* one of ours, or a stock event that has a line of ours */
	ITEM_FOREIGN,
	ITEM_LOSS,		/* the recording itself lacks something here */
};

enum loss_kind {
	LOSS_EVENTS,		/* a CPU's ring overran, or a part of the file is damaged */
	LOSS_PACKETS,		/* the capture dropped packets */
	LOSS_INPUT,		/* the source has an error; see stream_tell_failures() */
	LOSS_KINDS
};

extern const char *const loss_names[LOSS_KINDS];

/* What the analysis has concluded of one event. Its marks say when each holds. */
enum item_verdict {
	VERDICT_RESENT = 1 << 0,
	VERDICT_DUPLICATE = 1 << 1,
	VERDICT_COPY = 1 << 2,
	VERDICT_LOST = 1 << 3,
	VERDICT_GAP = 1 << 4,
	VERDICT_LATENCY = 1 << 5,	/* these two come with a time */
	VERDICT_ROUND_TRIP = 1 << 6,
};

/*
 * What event, mad, captured and foreign.data point at lasts until the next item is read.
 * All else lasts until the stream is closed, so an item can be put together
 * again from saved bytes, and then be filtered and printed.
 */
struct item {
	s64 time;		/* ns, on the file's clock plus its offset */
	/*
	 * Where it belongs on a timeline. Linux can stamp some packets of a capture
	 * with the time since boot; those are placed by the dates around them.
	 */
	s64 placed;
	const struct source *source;
	enum item_kind kind;
	/* Most captures do not say which way a packet went. It is then typed as input. */
	bool directed;
	u8 verdicts;		/* none, unless analysis/judge.h has given them */
	int cpu;		/* or -1 */
	int pid;		/* or -1 */
	u32 interface;		/* captures: differs between a file's interfaces and mirrors */
	u32 overlay;		/* captures: one more than its tenant's VNI or GRE key; else 0 */
	u32 sampling;		/* captures: one packet in so many was kept; 0 or 1 if all were */
	u32 wire_len;		/* captures: from the LRH, GRH or IP header on; else 0 */
	u64 frame;		/* captures: the packet's number as Wireshark counts; else 0 */
	s64 took;		/* in ns, with VERDICT_LATENCY or VERDICT_ROUND_TRIP */
	const char *comm;	/* or NULL */
	const char *instance;	/* a named trace instance or a g2 track, or NULL */
	union {
		struct {
			struct ft_event event;
			/* A MAD's header, on its detail event too; else, or if lost, NULL. */
			const struct ft_mad_rec *mad;
			const struct captured *captured;	/* or NULL */
		};
		struct {
			const struct foreign_type *type;
			const void *data;
			unsigned int size;
		} foreign;
		struct {
			enum loss_kind kind;
			u64 count;	/* 0 if not known */
			s64 span;	/* it fell in the span ns before time; -1: any time before */
		} loss;
	};
};

/* The kind of one of our events, and FT_KIND_OTHER for all else. */
static inline enum ft_kind item_event_kind(const struct item *item)
{
	return item->kind == ITEM_EVENT ? item->event.type->kind : FT_KIND_OTHER;
}

static inline bool item_is_packet(const struct item *item)
{
	return item_event_kind(item) <= FT_KIND_ROCE;
}

/* A loss has one of loss_names. The pointer is the same for a whole kind. */
const char *item_name(const struct item *item);

/* Room for any line. A foreign event's text that would pass it ends in "...". */
#define ITEM_LINE_MAX	(64 * 1024)

/* These write printable ASCII or UTF-8, with no newline or NUL, and return its end. */
char *item_put_text(char *p, const struct item *item);	/* what follows the event's name */
char *item_put_line(char *p, const struct item *item);	/* its time, source, name and text */

/* As "report" prints it: each further line of a foreign event's text begins with ITEM_MORE. */
#define ITEM_MORE	"\t| "
char *item_put_lines(char *p, const struct item *item);

#endif
