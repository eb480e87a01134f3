/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The options that say what to read, the same in every subcommand:
 *
 *	static const struct option options[] = { { "mine", 0, NULL, 'm' }, SELECTION_OPTIONS };
 *	struct selection selection = {};
 *
 *	while ((opt = selection_getopt(&selection, argc, argv, "m", options, help)) != -1)
 *		...only the subcommand's own options arrive here...
 *	stream = stream_open(&selection);
 */
#ifndef FIELDTRACE_SELECTION_H
#define FIELDTRACE_SELECTION_H

#include <fieldtrace/base.h>

#include "tools/lib/util/times.h"
#include "tools/lib/util/usage.h"

struct selection {
	char **paths;
	unsigned int count;
	s64 *offsets;		/* one for each path, or NULL */
	char *filter;		/* or NULL */
	char *events;		/* patterns between commas, or NULL */
	struct bound from, to;
	u32 link_mbps;		/* or 0 */
	bool any_order;		/* will do, after the first item, where that is quicker */
	char **offset_args;
	unsigned int offset_count;
};

enum { OPTION_FROM = 0x1000, OPTION_TO, OPTION_OFFSET, OPTION_LINK_SPEED };

/* Ends the array. It takes the short options -e, -f and -h. */
#define SELECTION_OPTIONS						\
	{ "filter", required_argument, NULL, 'f' },			\
	{ "event", required_argument, NULL, 'e' },			\
	{ "from", required_argument, NULL, OPTION_FROM },		\
	{ "to", required_argument, NULL, OPTION_TO },			\
	{ "offset", required_argument, NULL, OPTION_OFFSET },		\
	{ "link-speed", required_argument, NULL, OPTION_LINK_SPEED },	\
	{ "help", no_argument, NULL, 'h' },				\
	{}

#define SELECTION_HELP									\
	"  -f, --filter EXPR     keep events that match, as in 'op == RC_ACKNOWLEDGE'\n"	\
	"  -e, --event NAMES     keep these events or systems; * matches anything\n"	\
	"      --from TIME       start at a time as printed, or +TIME after the first event\n" \
	"      --to TIME         stop after that time; a TIME may end in s, ms, us or ns\n"	\
	"      --offset FILE=TIME  add TIME, which may be negative, to one file's clock\n"	\
	"      --offset auto     work that out from the packets that two files share\n"	\
	"      --link-speed GBPS  in Gb/s, for the length of pauses; 100 is assumed\n"	\
	"  -h, --help            print this help\n"

/*
 * command_getopt(), less the options above. Once it has returned -1, @selection
 * has the files; with none, it exits.
 */
int selection_getopt(struct selection *selection, int argc, char **argv, const char *shorts,
		     const struct option *options, const char *help);
void selection_free(struct selection *selection);

#endif
