// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>

#include "tools/lib/stream/feed.h"
#include "tools/lib/util/typed.h"
#include "tools/lib/util/util.h"

static void parse_bound(struct bound *bound, const char *option, const char *arg)
{
	char *text = typed_plain(arg);
	const char *problem = bound_parse(text, bound);

	if (problem)
		usage_error("%s '%s': %s", option, arg, problem);
	free(text);
}

/* Gb/s, or with the unit that ethtool or a data sheet gives it. */
static u32 parse_speed(const char *arg)
{
	static const char *const gigabits[] = { "", "G", "Gb", "Gb/s", "Gbps", "Gbit", "Gbit/s", "GbE" };
	static const char *const megabits[] = { "M", "Mb/s", "Mbps", "Mbit/s" };
	char *text = typed_plain(arg), *unit;
	double mbps = strtod(text, &unit), scale = 0;

	unit += strspn(unit, " ");
	for (size_t i = 0; i < ARRAY_SIZE(gigabits); i++)
		scale = strcasecmp(unit, gigabits[i]) ? scale : 1000;
	for (size_t i = 0; i < ARRAY_SIZE(megabits); i++)
		scale = strcasecmp(unit, megabits[i]) ? scale : 1;
	/* Bytes, which is a slip for one or the other. */
	mbps *= strchr(unit, 'B') ? 0 : scale;
	free(text);
	if (!(mbps >= 10 && mbps <= 6400000))
		usage_error("--link-speed '%s': expected up to 6400 Gb/s, as in 25, 100G or 25000Mb/s", arg);
	return (u32)mbps;
}

/* The ways to name a file, from the surest to the loosest. */
enum naming { BY_PATH, BY_BASE_NAME, BY_IDENTITY, NAMINGS };

static bool names_file(const char *name, const char *path, enum naming naming)
{
	struct stat named, file;

	if (naming == BY_PATH)
		return !strcmp(name, path);
	if (naming == BY_BASE_NAME)
		return !strcmp(name, strcmp(path, "-") ? basename(path) : "stdin");
	return !stat(name, &named) && !stat(path, &file) && named.st_dev == file.st_dev &&
	       named.st_ino == file.st_ino;
}

static unsigned int find_file(const struct selection *selection, const char *arg, size_t len)
{
	char *name = xstrndup(arg, len);
	unsigned int found = 0, index = 0;

	for (enum naming naming = 0; naming < NAMINGS && !found; naming++) {
		for (unsigned int i = 0; i < selection->count; i++) {
			if (names_file(name, selection->paths[i], naming)) {
				index = i;
				found++;
			}
		}
	}
	free(name);
	if (found != 1)
		usage_error("--offset '%s': %s of the files has that name", arg,
			    found ? "more than one" : "none");
	return index;
}

static void parse_offset(struct selection *selection, const char *arg)
{
	const char *equals = strrchr(arg, '='), *problem;
	char *text = typed_plain(equals ? equals + 1 : arg);
	unsigned int index;
	s64 offset;

	problem = duration_parse(text, &offset);
	free(text);
	if (!equals && (problem || selection->count > 1))
		usage_error("--offset '%s': expected FILE=TIME, as in b.pcap=-1.5ms", arg);
	if (problem)
		usage_error("--offset '%s': %s", arg, problem);
	index = equals ? find_file(selection, arg, equals - arg) : 0;
	selection->offsets[index] = time_add(selection->offsets[index], offset);
}

static void finish(struct selection *selection, int argc, char **argv)
{
	const struct bound *from = &selection->from, *to = &selection->to;
	unsigned int pipes = 0;
	bool automatic = false;

	selection->paths = argv + optind;
	selection->count = argc - optind;
	if (!selection->count)
		usage_error("no file was given; '-' is standard input");
	for (unsigned int i = 0; i < selection->count; i++)
		pipes += !strcmp(selection->paths[i], "-");
	if (pipes > 1)
		usage_error("standard input can be read only once");
	if (from->set && to->set && from->relative == to->relative && from->time > to->time)
		usage_error("--from is later than --to");
	selection->offsets = xcalloc(selection->count, sizeof(*selection->offsets));
	for (unsigned int i = 0; i < selection->offset_count; i++) {
		if (strcasecmp(selection->offset_args[i], "auto") != 0)
			parse_offset(selection, selection->offset_args[i]);
		else
			automatic = true;
	}
	if (automatic)
		feeds_align(selection);
}

/* An option given twice narrows a filter, and adds to a list. */
static void append(char **text, const char *arg, bool filter)
{
	char *old = *text;

	if (!old)
		*text = xasprintf("%s", arg);
	else
		*text = xasprintf(filter ? "(%s) && (%s)" : "%s,%s", old, arg);
	free(old);
}

static bool take_option(struct selection *selection, int opt)
{
	switch (opt) {
	case 'f':
		append(&selection->filter, optarg, true);
		return true;
	case 'e':
		append(&selection->events, optarg, false);
		return true;
	case OPTION_FROM:
		parse_bound(&selection->from, "--from", optarg);
		return true;
	case OPTION_TO:
		parse_bound(&selection->to, "--to", optarg);
		return true;
	case OPTION_LINK_SPEED:
		selection->link_mbps = parse_speed(optarg);
		return true;
	case OPTION_OFFSET:
		selection->offset_args = xgrow(selection->offset_args, selection->offset_count,
					       sizeof(char *));
		selection->offset_args[selection->offset_count++] = optarg;
		return true;
	default:
		return false;
	}
}

int selection_getopt(struct selection *selection, int argc, char **argv, const char *shorts,
		     const struct option *options, const char *help)
{
	char all[64];
	int opt;

	snprintf(all, sizeof(all), "e:f:%s", shorts);
	do
		opt = command_getopt(argc, argv, all, options, help);
	while (take_option(selection, opt));
	if (opt == -1)
		finish(selection, argc, argv);
	return opt;
}

void selection_free(struct selection *selection)
{
	free(selection->offsets);
	free(selection->offset_args);
	free(selection->filter);
	free(selection->events);
}
