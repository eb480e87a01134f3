// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/stream/input/text/lines.h"
#include "tools/lib/util/util.h"

static const u8 *find_end(const u8 *at, size_t len)
{
	const u8 *newline = memchr(at, '\n', len);

	return memchr(at, '\r', newline ? (size_t)(newline - at) : len) ?: newline;
}

static bool is_plain(const u8 *bytes, size_t len)
{
	const u64 ones = ~0ULL / 0xff;
	u64 odd = 0;
	size_t i = 0;

	/* A byte's top bit is set here if it is below a space, or is not ASCII. */
	for (; i + 8 <= len; i += 8)
		odd |= (ft_host64(bytes + i) - ' ' * ones) | ft_host64(bytes + i);
	for (; i < len; i++)
		odd |= (u8)(bytes[i] - ' ') | bytes[i];
	return !(odd & 0x80 * ones);
}

/* Returns the length of what is left. */
static size_t clean(char *text, size_t len)
{
	char *to = text;

	for (const char *from = text, *end = text + len; from < end;) {
		if (!strncmp(from, "\033[", 2)) {
			from += 2 + strspn(from + 2, "0123456789;?");
			from += from < end;
		} else if (!strncmp(from, "\ufeff", 3) || !strncmp(from, "\u200b", 3)) {
			from += 3;
		} else if (!strncmp(from, "\u00a0", 2) || !*from) {
			from += *from ? 2 : 1;
			*to++ = ' ';
		} else {
			*to++ = *from++;
		}
	}
	return to - text;
}

static void keep(struct lines *lines, const u8 *bytes, size_t len)
{
	if (len >= lines->room) {
		lines->room = 2 * len + 1;
		lines->text = xreallocarray(lines->text, lines->room, 1);
	}
	memcpy(lines->text, bytes, len);
	lines->text[len] = '\0';
	if (unlikely(!is_plain(bytes, len))) {
		lines->binary += strlen(lines->text) < len;
		len = clean(lines->text, len);
	}
	while (len && (lines->text[len - 1] == ' ' || lines->text[len - 1] == '\t'))
		len--;
	lines->text[len] = '\0';
	lines->len = len;
}

static bool read_line(struct lines *lines, bool wait)
{
	struct input *input = lines->input;
	const u8 *end;
	size_t len = 0;

	while (!(end = find_end(input->at + len, input_left(input) - len))) {
		len = input_left(input);
		if (len > LINE_BYTES_MAX)
			break;
		if (!wait && !input->ended && file_is_idle(&input->file, 0))
			return false;
		if (!input_peek_more(input))
			break;
	}
	len = end ? (size_t)(end - input->at) : input_left(input);
	lines->refused = len > LINE_BYTES_MAX;
	if (lines->refused)
		return source_fail(input->source, "line %llu is longer than %u bytes", lines->number + 1,
				   LINE_BYTES_MAX);
	if (!end && !len)
		return false;
	lines->number += len || !lines->after_return || *end != '\n';
	lines->after_return = end && *end == '\r';
	lines->unended = !end;
	keep(lines, input->at, len);
	input_skip(input, len + !!end);
	return true;
}

bool lines_look(struct lines *lines, bool wait)
{
	while (!lines->pending && !lines->refused && read_line(lines, wait))
		lines->pending = *past_quoting(lines->text);
	return lines->pending;
}

void lines_join(struct lines *lines)
{
	char *first = xstrndup(lines->text, lines->len), *both;

	both = xasprintf("%s %s", first, lines_look(lines, true) ? past_quoting(lines->text) : "");
	lines_take(lines);
	keep(lines, (const u8 *)both, strlen(both));
	free(both);
	free(first);
}
