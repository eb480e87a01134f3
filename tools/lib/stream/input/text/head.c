// SPDX-License-Identifier: GPL-2.0
#include <limits.h>

#include "tools/lib/record/marker.h"
#include "tools/lib/stream/input/text/head.h"
#include "tools/lib/stream/input/text/lines.h"
#include "tools/lib/util/times.h"

/* A head ends within this much of a line, with room for a file's label and some prose. */
#define HEAD_BYTES_MAX	2048
#define DECIMALS	9

/* A line is read backwards by moving the end of this. */
struct rest {
	const char *start, *end;
};

static bool ends_in(const struct rest *rest, char c)
{
	return rest->end > rest->start && rest->end[-1] == c;
}

static bool drop(struct rest *rest, char c)
{
	bool there = ends_in(rest, c);

	rest->end -= there;
	return there;
}

static void drop_spaces(struct rest *rest)
{
	while (rest->end > rest->start && is_space(rest->end[-1]))
		rest->end--;
}

static struct word take_digits(struct rest *rest)
{
	const char *end = rest->end;

	while (rest->end > rest->start && is_digit(rest->end[-1]))
		rest->end--;
	return word_between(rest->end, end);
}

static struct word take_word(struct rest *rest)
{
	const char *end;

	drop_spaces(rest);
	end = rest->end;
	while (rest->end > rest->start && !is_space(rest->end[-1]))
		rest->end--;
	return word_between(rest->end, end);
}

/* -1 if @digits are none, or too many. */
static int small_number(struct word digits)
{
	u64 value;

	return read_decimal(digits, &value) && value <= INT_MAX ? (int)value : -1;
}

/* Seconds with a fraction; with none, a counter's ticks, which trace.dat gives as ns too. */
static bool take_time(struct rest *rest, struct head *head, size_t *decimals)
{
	const char *end = rest->end;
	struct word last = take_digits(rest);
	u64 whole, part;

	*decimals = 0;
	if (!read_decimal(last, &part))
		return false;
	head->time = time_of_count(part);
	if (drop(rest, '.')) {
		if (last.len > DECIMALS || !read_decimal(take_digits(rest), &whole) ||
		    whole > LLONG_MAX / NSEC_PER_SEC)
			return false;
		for (size_t i = *decimals = last.len; i < DECIMALS; i++)
			part *= 10;
		head->time = time_add((s64)whole * NSEC_PER_SEC, (s64)part);
	}
	head->time_text = word_between(rest->end, end);
	return true;
}

/* ftrace's latency format, as in a dump after an oops: "123us" and a mark for a long gap. */
static bool take_microseconds(struct rest *rest, struct head *head)
{
	u64 us;

	if (rest->end - rest->start < 4 || strncmp(rest->end - 3, "us", 2) != 0)
		return false;
	rest->end -= 3;
	if (!read_decimal(take_digits(rest), &us) || us > LLONG_MAX / 1000)
		return false;
	head->time = (s64)us * 1000;
	return true;
}

static int take_bracketed_cpu(struct rest *rest)
{
	struct rest before = *rest;
	int cpu = drop(&before, ']') ? small_number(take_digits(&before)) : -1;

	if (cpu < 0 || !drop(&before, '['))
		return -1;
	*rest = before;
	return cpu;
}

/* "[001]", "[001] d.h1." or, in the latency format, "1d.h1.". */
static int take_cpu(struct rest *rest)
{
	struct rest before;
	struct word flags;
	size_t digits = 0;
	int cpu;

	drop_spaces(rest);
	if (ends_in(rest, ']'))
		return take_bracketed_cpu(rest);
	before = *rest;
	flags = take_word(&before);
	drop_spaces(&before);
	cpu = take_bracketed_cpu(&before);
	while (digits < flags.len && is_digit(flags.at[digits]))
		digits++;
	if (cpu < 0 && flags.len >= digits + 4 && flags.at[digits] != '/')
		cpu = small_number((struct word){ flags.at, digits });
	if (cpu >= 0)
		*rest = before;
	return cpu;
}

/* A task's name may hold spaces, so it begins after a wide gap, a quoting mark or "instance: ". */
static void take_comm(struct rest *rest, struct head *head)
{
	const char *from = rest->end;
	struct word before;

	rest->start = past_quoting(rest->start);
	if (rest->start >= rest->end)
		return;
	while (from > rest->start && rest->end - from < FT_COMM_SIZE - 1 && from[-1] != '\t' &&
	       !(from[-1] == ' ' && from - 1 > rest->start && strchr(" :>]", from[-2])))
		from--;
	head->comm = word_between(from + (*from == ' '), rest->end);
	rest->end = from;
	before = take_word(rest);
	/* Not prose that ends in a colon, nor the number that "grep -n" gives a line. */
	if (head->padded && before.at == rest->start && before.len > 1 &&
	    before.at[before.len - 1] == ':' && !is_digit(before.at[before.len - 2]))
		head->instance = (struct word){ before.at, before.len - 1 };
}

/* "comm-pid", perhaps with "(tgid)"; or perf's "comm tid" and "comm pid/tid". */
static void take_task(struct rest *rest, struct head *head)
{
	int pid;

	drop_spaces(rest);
	if (drop(rest, ')')) {
		while (rest->end > rest->start && !drop(rest, '('))
			rest->end--;
		drop_spaces(rest);
	}
	pid = small_number(take_digits(rest));
	if (pid < 0)
		return;
	if (!drop(rest, '-')) {
		if (drop(rest, '/'))
			take_digits(rest);
		if (!head->system.len || !ends_in(rest, ' '))
			return;
		drop_spaces(rest);
	}
	head->pid = pid;
	take_comm(rest, head);
}

static bool is_name_char(char c)
{
	return is_key_char(c) || c == ':' || c == '-' || c == '.';
}

/* "name:" or "system:name:", after what trace-cmd --ts-diff or perf's period puts first. */
static bool read_name(const char *at, struct head *head)
{
	const char *end, *colon;

	at = past_spaces(at);
	if (*at == '(' || is_digit(*at)) {
		end = at + strspn(at, "(+-0123456789)");
		at = is_space(*end) ? past_spaces(end) : at;
	}
	if (*at == '#') {
		head->name = WORD(FT_MARKER_EVENT);
		head->body = at;
		return true;
	}
	for (end = at; is_name_char(*end);)
		end++;
	if (end - at < 2 || end[-1] != ':' || (*end && !is_space(*end)))
		return false;
	colon = memrchr(at, ':', end - 1 - at);
	head->system = word_between(at, colon ?: at);
	head->name = word_between(colon ? colon + 1 : at, end - 1);
	head->body = past_spaces(end);
	head->padded = head->body > end + 1;
	return head->name.len;
}

/* @colon ends the time. */
static bool read_ftrace(const char *line, const char *colon, struct head *head)
{
	struct rest rest = { line, colon };
	size_t decimals = 0;

	if (!(take_microseconds(&rest, head) || take_time(&rest, head, &decimals)) ||
	    !read_name(colon + 1, head))
		return false;
	head->cpu = take_cpu(&rest);
	take_task(&rest, head);
	return decimals >= 6 || head->cpu >= 0;
}

/* The one word that item_put_line() makes of a source. */
static void read_source(struct word source, struct head *head)
{
	struct rest rest = { source.at, source.at + source.len }, before = rest;
	struct word digits = take_digits(&before);

	if (drop(&before, '#') && (before.end == before.start || ends_in(&before, ':')) &&
	    read_decimal(digits, &head->frame))
		rest = before;
	else
		head->cpu = take_bracketed_cpu(&rest);
	before = rest;
	digits = take_digits(&before);
	if (head->cpu >= 0 && drop(&before, '-') && small_number(digits) >= 0) {
		/* A colon after a slash is the task's own, as in kworker/0:1. */
		const char *slash = memrchr(before.start, '/', before.end - before.start);
		const char *colon = memrchr(before.start, ':', (slash ?: before.end) - before.start);

		head->pid = small_number(digits);
		rest.end = colon ? colon + 1 : before.start;
		head->comm = word_between(rest.end, before.end);
	}
	drop(&rest, ':');
	head->instance = word_between(rest.start, rest.end);
}

/* @colon ends the name. */
static bool read_ours(const char *line, const char *colon, struct head *head)
{
	struct rest rest = { line, colon };
	struct word name = take_word(&rest), source = take_word(&rest);
	size_t decimals;

	drop_spaces(&rest);
	if (!name.len || !take_time(&rest, head, &decimals) || decimals != DECIMALS)
		return false;
	if (drop(&rest, '-'))
		head->time = -head->time;
	read_source(source, head);
	head->name = name;
	head->body = colon + 1 + is_space(colon[1]);
	head->ours = true;
	return true;
}

bool head_read(const char *line, struct head *head)
{
	for (const char *colon = line; (colon = strchr(colon, ':')) && colon - line < HEAD_BYTES_MAX; colon++) {
		if (colon[1] && !is_space(colon[1]))
			continue;
		*head = (struct head){ .cpu = -1, .pid = -1 };
		if (read_ftrace(line, colon, head))
			return true;
		*head = (struct head){ .cpu = -1, .pid = -1 };
		if (read_ours(line, colon, head))
			return true;
	}
	return false;
}

/* The number at @*text, which it moves past that and any spaces; 0 if there is none. */
static u64 next_number(const char **text)
{
	struct word digits = { past_spaces(*text), 0 };
	u64 value;

	digits.len = strspn(digits.at, "0123456789");
	*text = past_spaces(digits.at + digits.len);
	return read_decimal(digits, &value) ? value : 0;
}

static bool accept(const char **text, const char *words)
{
	bool there = !strncmp(*text, words, strlen(words));

	*text += there ? strlen(words) : 0;
	return there;
}

/* As in "CPU:1 [LOST 12 EVENTS]" from the kernel, and "CPU:1 [12 EVENTS DROPPED]" from trace-cmd. */
static bool read_cpu_loss(const char *at, u64 *count, int *cpu)
{
	u64 number = next_number(&at);

	*cpu = number <= INT_MAX ? (int)number : -1;
	if (!accept(&at, "["))
		return false;
	accept(&at, "LOST");
	*count = next_number(&at);
	return accept(&at, "EVENTS");
}

/* Moves @text past the first @words in it. */
static bool find(const char **text, const char *words)
{
	const char *found = strstr(*text, words);

	*text = found ? found + strlen(words) : *text;
	return found;
}

bool head_read_loss(const char *line, u64 *count, int *cpu)
{
	u64 kept, written;

	*cpu = -1;
	if (find(&line, "PERF_RECORD_LOST lost")) {
		*count = next_number(&line);
		return true;
	}
	/* After an overrun, "trace" marks the first event that each further CPU has left. */
	if (strstr(line, " buffer started ####") && find(&line, "##### CPU")) {
		*cpu = (int)(next_number(&line) % INT_MAX);
		*count = 0;
		return true;
	}
	if (!find(&line, "entries-in-buffer/entries-written:"))
		return find(&line, "CPU:") && read_cpu_loss(line, count, cpu);
	kept = next_number(&line);
	written = accept(&line, "/") ? next_number(&line) : 0;
	*count = written - kept;
	return written > kept;
}
