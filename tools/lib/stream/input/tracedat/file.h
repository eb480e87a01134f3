/* SPDX-License-Identifier: GPL-2.0 */
/*
 * trace.dat, as trace-cmd.dat.v6(5) and trace-cmd.dat.v7(5) describe it.
 * libtracecmd crashes on cut files, ends silently at a bad chunk and keeps all
 * that it decompresses, so the container and the pages are read here, with
 * every extent checked. libtraceevent prints the events that are not ours.
 */
#ifndef FIELDTRACE_TRACEDAT_FILE_H
#define FIELDTRACE_TRACEDAT_FILE_H

#include "tools/lib/stream/input/cursor.h"
#include "tools/lib/stream/input/order.h"
#include "tools/lib/stream/input/reader.h"
#include "tools/lib/util/table.h"

/* A section has the ID of the option that points to it. */
enum option_id {
	OPTION_DONE = 0,
	OPTION_DATE = 1,
	OPTION_CPUSTAT = 2,
	OPTION_BUFFER = 3,
	OPTION_TRACECLOCK = 4,
	OPTION_TIME_OFFSET = 7,
	OPTION_TIME_SHIFT = 12,
	OPTION_TSC2NSEC = 14,
	SECTION_STRINGS = 15,
	SECTION_HEADERS = 16,
	SECTION_FTRACE_EVENTS = 17,
	SECTION_EVENTS = 18,
	SECTION_KALLSYMS = 19,
	SECTION_PRINTK = 20,
	SECTION_CMDLINES = 21,
	OPTION_BUFFER_TEXT = 22,
};

enum { SECTION_HEADER_BYTES = 16, SECTION_COMPRESSED = 1 };

#define LATENCY_TRACE	"a latency trace, which is text: 'trace-cmd report' prints it"

/* Where one CPU's pages of one instance are. */
struct extent {
	const char *instance;	/* NULL for the top one */
	int cpu;		/* -1 if the file's index is lost */
	u32 page_size;
	bool chunked;
	u64 offset, size;
};

/* Events that a full ring refused, which only its statistics tell of. */
struct refusal {
	const char *instance;
	int cpu;
	u64 count;
};

struct clock {
	s64 offset;
	u32 multiplier, shift;
	bool interpolate;
	struct guest_cpu *cpus;
	u32 count;
	bool unitless;
};

struct tracedat {
	struct input *input;
	unsigned int version;
	bool big;
	enum { PLAIN, ZSTD, ZLIB } compression;
	struct ZSTD_DCtx_s *zstd;
	u32 page_size;
	/* From header_page: the word that has a page's length, and where its events begin. */
	u32 commit_at, long_size, data_at;
	u64 sections[SECTION_CMDLINES + 1];	/* offsets; 0 for none */

	struct extent *extents;
	size_t extent_count;
	struct refusal *refusals;
	size_t refusal_count;
	const char *counted;		/* the instance whose statistics are being read */
	bool has_clock;			/* version 6 then has it after the index */
	char **instances;
	size_t instance_count;
	struct clock clock;
	struct table comms;

	struct system *systems;
	size_t system_count;
	unsigned int systems_loaded;	/* since the file was opened */
	struct format **formats;	/* in the file's order; NULL until its system is loaded */
	size_t format_count;
	u32 *by_id;			/* 1 + a place in formats, or 0 */
	size_t id_count;
	struct printer *printer;
	u64 serial;			/* how many files were opened up to this one */
	struct library *library;	/* only in the worker */
};

/* header.c: all but the events. False if none can be read. */
bool tracedat_read_header(struct tracedat *file);
void tracedat_release(struct tracedat *file);
const char *tracedat_comm(const struct tracedat *file, int pid);

/* sections.c */
struct cursor section_open(struct tracedat *file, enum option_id id, u64 offset);
/* A section that is a 32-bit length and text, as a copy; or NULL. */
char *section_text(struct tracedat *file, enum option_id id);
bool tracedat_unpack(struct tracedat *file, void *to, size_t len, const void *from, size_t packed);
void sections_check_tail(struct tracedat *file, u64 offset);
void sections_salvage(struct tracedat *file, u64 offset);

/* options.c. In version 7, returns where the next options are. */
u64 options_read(struct tracedat *file, struct cursor *cursor, u32 cpus);
void extents_read_v6(struct tracedat *file, struct cursor *cursor, const char *instance, u32 cpus);
bool extent_add(struct tracedat *file, struct extent extent);

/* clock.c */
void clock_read_option(struct clock *clock, enum option_id id, struct cursor *option);
void clock_name(struct clock *clock, const char *name);
s64 clock_convert(const struct clock *clock, u64 stamp, int cpu);
void clock_release(struct clock *clock);

#endif
