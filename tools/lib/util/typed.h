/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Help with what people type or paste. Text from a document is first made plain, and a
 * word that is not known gets the nearest known one as a suggestion.
 */
#ifndef FIELDTRACE_TYPED_H
#define FIELDTRACE_TYPED_H

#include <fieldtrace/base.h>

/* A trimmed copy, with ASCII for the spaces, quotes and dashes that a document brings along. */
char *typed_plain(const char *text);

/* Start with { .word = ... }, and offer it every word that would have been right. */
struct suggestion {
	const char *word;
	const char *best;
	unsigned int distance;
};

/* Keeps @candidate if it is the nearest so far. It must outlast @suggestion. */
void suggestion_offer(struct suggestion *suggestion, const char *candidate);

/* "@problem 'word'", and what may have been meant. The caller frees it. */
char *suggestion_message(const struct suggestion *suggestion, const char *problem);

#endif
