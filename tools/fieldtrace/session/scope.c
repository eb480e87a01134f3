// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <strings.h>

#include "tools/fieldtrace/session/scope.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/typed.h"
#include "tools/lib/util/util.h"

#define SEPARATORS	",; "
#define QPN_MAX		0xffffff
#define INTERVAL_MIN	(NSEC_PER_SEC / 100)

s64 option_duration(const char *option, const char *text)
{
	char *plain = typed_plain(text);
	s64 time = 0;
	const char *problem = duration_parse(plain, &time);

	if (problem || time <= 0)
		usage_error("%s '%s': %s", option, text, problem ?: "it must be above zero");
	free(plain);
	return time;
}

/* 1 for none, and 0 if it is not a unit. K, KB and KiB all mean 1024. */
static u64 size_unit(const char *word)
{
	static const char prefixes[] = "KMG";
	const char *prefix = *word ? strchr(prefixes, toupper((u8)*word)) : NULL;

	word += !!prefix;
	if (*word && strcasecmp(word, "B") != 0 && strcasecmp(word, "iB") != 0)
		return 0;
	return prefix ? 1024ULL << 10 * (prefix - prefixes) : 1;
}

u64 option_size(const char *option, const char *text, u64 least, u64 most)
{
	char *plain = typed_plain(text), *end;
	double size = strtod(plain, &end);

	size *= size_unit(end + strspn(end, " "));
	if (!(size >= least && size <= most))
		usage_error("%s takes a size from %lluK to %lluM, not '%s'", option, least >> 10,
			    most >> 20, text);
	free(plain);
	return size;
}

/* Hex with 0x, and otherwise decimal even with leading zeros. */
static bool take_qpn(char **at, u32 *qpn)
{
	unsigned long number;

	if (!isdigit((u8)**at))
		return false;
	number = strtoul(*at, at, strncasecmp(*at, "0x", 2) ? 10 : 16);
	*qpn = number;
	return number <= QPN_MAX;
}

void scope_add_qpns(struct scope *scope, u32 first, u32 last)
{
	scope->qpns = xgrow(scope->qpns, scope->qpn_count, sizeof(*scope->qpns));
	scope->qpns[scope->qpn_count++] = (struct qpn_range){ first, last };
}

static void add_qpn_word(struct scope *scope, char *word)
{
	u32 first = 0, last;
	char *at = word;
	bool good = take_qpn(&at, &first);

	last = first;
	if (good && *at == '-') {
		at++;
		good = take_qpn(&at, &last);
	}
	if (!good || *at || last < first)
		usage_error("--qpn takes numbers up to %#x and ranges of them, not '%s'", QPN_MAX, word);
	scope_add_qpns(scope, first, last);
}

/* The name goes between quotes in a filter of ftrace's, which has no escapes. */
static void add_dev_word(struct scope *scope, char *word)
{
	if (strlen(word) >= FT_DEV_MAX || strpbrk(word, "\"/\\"))
		usage_error("--dev: '%s' cannot be the name of a device", word);
	names_add(&scope->devs, word);
}

static void add_words(struct scope *scope, const char *option, const char *list,
		      void (*add)(struct scope *scope, char *word))
{
	char *plain = typed_plain(list), *rest = plain, *word;

	if (!plain[strspn(plain, SEPARATORS)])
		usage_error("%s needs a value", option);
	while ((word = strsep(&rest, SEPARATORS)))
		if (*word)
			add(scope, word);
	free(plain);
}

void scope_add_events(struct scope *scope, const char *list)
{
	char *all = xasprintf("%s,%s", scope->event_list ?: "", list), *error;

	free(scope->event_list);
	events_free(scope->events);
	scope->event_list = all;
	scope->events = events_compile(all, NULL, &error);
	if (!scope->events)
		usage_error("--event: %s", error);
}

bool scope_option(struct scope *scope, int opt)
{
	switch (opt) {
	case OPTION_DEV:
		add_words(scope, "--dev", optarg, add_dev_word);
		return true;
	case OPTION_QPN:
		add_words(scope, "--qpn", optarg, add_qpn_word);
		return true;
	case OPTION_POLLS:
		scope->polls = true;
		return true;
	case OPTION_BUFFER_SIZE:
		scope->ring_bytes = option_size("--buffer-size", optarg, 16 << 10, 4ULL << 30);
		return true;
	case OPTION_INTERVAL:
		scope->interval = option_duration("--interval", optarg);
		if (scope->interval < INTERVAL_MIN)
			usage_error("--interval is at least 10ms, for which the kernel keeps a reading");
		return true;
	default:
		return false;
	}
}

void scope_free(struct scope *scope)
{
	free(scope->event_list);
	events_free(scope->events);
	names_free_all(&scope->devs);
	free(scope->qpns);
}

/* Polls are many and no fault, so a system's name does not ask for them: only their own does. */
bool scope_has_event(const struct scope *scope, const struct ft_type *type)
{
	bool is_poll = !strncmp(type->name, "poll_", strlen("poll_"));

	if (is_poll)
		return scope->polls || (scope->events && events_match_name(scope->events, "", type->name));
	return !scope->events || events_match_name(scope->events, type->system, type->name);
}

bool scope_has_dev(const struct scope *scope, const char *name)
{
	return !scope->devs.count || names_have(&scope->devs, name);
}

bool scope_has_qpn(const struct scope *scope, u32 qpn)
{
	for (size_t i = 0; i < scope->qpn_count; i++)
		if (qpn >= scope->qpns[i].first && qpn <= scope->qpns[i].last)
			return true;
	return !scope->qpn_count;
}
