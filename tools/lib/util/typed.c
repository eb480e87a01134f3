// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "tools/lib/util/typed.h"
#include "tools/lib/util/util.h"

#define WORD_MAX	64

static const struct {
	const char *typed;
	char plain;
} lookalikes[] = {
	{ "\u00a0", ' ' }, { "\u202f", ' ' }, { "\u200b", ' ' }, { "\ufeff", ' ' },
	{ "\u2018", '\'' }, { "\u2019", '\'' }, { "\u201c", '"' }, { "\u201d", '"' },
	{ "\u2212", '-' }, { "\u2013", '-' }, { "\u00b5", 'u' }, { "\u03bc", 'u' },
};

static char take_char(const char **text)
{
	for (size_t i = 0; i < ARRAY_SIZE(lookalikes); i++) {
		size_t len = strlen(lookalikes[i].typed);

		if (!strncmp(*text, lookalikes[i].typed, len)) {
			*text += len;
			return lookalikes[i].plain;
		}
	}
	return *(*text)++;
}

char *typed_plain(const char *text)
{
	char *plain = xcalloc(strlen(text) + 1, 1);
	size_t len = 0;

	while (*text) {
		char c = take_char(&text);

		if (!isspace((u8)c))
			plain[len++] = c;
		else if (len)
			plain[len++] = ' ';
	}
	while (len && plain[len - 1] == ' ')
		plain[--len] = '\0';
	return plain;
}

static unsigned int least(unsigned int a, unsigned int b)
{
	return a < b ? a : b;
}

/* Edits between two words, case aside. Swapping two neighbours counts as one. */
static unsigned int distance(const char *a, size_t a_len, const char *b, size_t b_len)
{
	u8 d[WORD_MAX + 1][WORD_MAX + 1];

	for (size_t i = 0; i <= a_len; i++) {
		for (size_t j = 0; j <= b_len; j++) {
			if (!i || !j) {
				d[i][j] = i + j;
				continue;
			}
			d[i][j] = least(least(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] +
					(tolower((u8)a[i - 1]) != tolower((u8)b[j - 1])));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				d[i][j] = least(d[i][j], d[i - 2][j - 2] + 1);
		}
	}
	return d[a_len][b_len];
}

/* Slips come before words that only share a part; then the longest common start wins. */
void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
	const char *word = suggestion->word;
	size_t len = strlen(word), candidate_len = strlen(candidate), same = 0;
	size_t apart = len > candidate_len ? len - candidate_len : candidate_len - len;
	bool part = (len > 2 && strcasestr(candidate, word)) ||
		    (candidate_len > 2 && strcasestr(word, candidate));
	unsigned int edits, score, slips = 1 + len / 4;

	if (len > WORD_MAX || candidate_len > WORD_MAX || (!part && apart > slips))
		return;
	edits = part ? apart : distance(word, len, candidate, candidate_len);
	if (!part && edits > slips)
		return;
	while (word[same] && tolower((u8)word[same]) == tolower((u8)candidate[same]))
		same++;
	score = edits * 2 * WORD_MAX + WORD_MAX - same;
	if (!suggestion->best || score < suggestion->distance) {
		suggestion->best = candidate;
		suggestion->distance = score;
	}
}

char *suggestion_message(const struct suggestion *suggestion, const char *problem)
{
	if (!suggestion->best)
		return xasprintf("%s '%s'", problem, suggestion->word);
	return xasprintf("%s '%s'; did you mean '%s'?", problem, suggestion->word,
			 suggestion->best);
}
