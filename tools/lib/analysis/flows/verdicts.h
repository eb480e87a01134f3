/* SPDX-License-Identifier: GPL-2.0 */
/*
 * From flows to findings. Each judge_*() looks at one flow and gives verdicts.
 * Those of one kind and severity between the same two hosts make one finding,
 * in the words of the worst. Nothing here changes what the flows have counted.
 */
#ifndef FIELDTRACE_ANALYSIS_VERDICTS_H
#define FIELDTRACE_ANALYSIS_VERDICTS_H

#include "tools/lib/analysis/flows/count.h"

/* The flows from one host to another. */
struct path {
	struct flow_key key;	/* with no QP number */
	u32 first;		/* 1 + the number of a flow, and the rest through next_on_path */
	bool has_replies;
};

/* The state of one conclusion. */
struct judge {
	struct analysis *an;
	u32 losses;		/* that the input has owned up to; a filter is not one */
	struct table groups;
	struct table paths;	/* made on first use */
	u32 *next_on_path;
	u64 visits;		/* of flows on a path, which are limited */
};

struct verdict {
	enum severity severity;
	const char *kind;
	const struct flow *flow;
	struct moment at;	/* the first event that shows it */
	u64 count;		/* how bad it is */
	const char *noun;	/* what count counts, for the total of several QPs; or NULL */
	bool reversed;		/* it is about the requests that @flow, which has no partner, answers */
	bool paired;		/* it rests on the pairing */
	bool unexamined;	/* it says what could not be looked into */
};

/* @format makes the sentence that follows the flow's name. */
void add_verdict(struct judge *judge, const struct verdict *verdict, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* The path that @flow is on, or the one the other way; NULL if that has no flow. */
const struct path *path_of(struct judge *judge, const struct flow *flow, bool reverse);

/* The first flow on @path, which may be NULL, or the one after @flow. NULL at the end. */
struct flow *path_next(struct judge *judge, const struct path *path, const struct flow *flow);

#define for_each_on_path(each, judge, path)						\
	for (each = path_next(judge, path, NULL); each; each = path_next(judge, path, each))

/* The view that is nearest the sender of @flow's requests. */
struct view *sender_view(const struct flow *flow);

/* Whether both directions of what @view sees were captured, with no sign of a packet missed. */
bool sees_everything(const struct flow *flow, const struct view *view);

/* The names of a view's point of capture, and of an opcode. */
struct words as_view(const struct view *view);
struct words as_opcode(u8 opcode);

/* Makes the findings of the family. */
void flows_conclude(struct analysis *an);

/* quality.c */

/* Works out the quality of each sniffer. Call it first. */
void assess_sniffers(struct judge *judge);

/* Findings on the sniffers, and on packets that were not followed or not answered. */
void judge_sniffers(struct judge *judge);
void judge_coverage(struct judge *judge, const struct flow *flow);
void sniffers_table(struct analysis *an, struct sheet *sheet);

/* naks.c: the NAKs that @flow carried. */
void judge_naks(struct judge *judge, const struct flow *flow);

/* silence.c: returns whether the sender was still going back to one PSN when the flow ended. */
bool judge_silence(struct judge *judge, const struct flow *flow);

/* losses.c: what a connection recovered from. @stuck is what judge_silence() returned. */
extern const char *const resent_noun;
void judge_resends(struct judge *judge, const struct flow *flow, bool stuck);
void judge_pace(struct judge *judge, const struct flow *flow);

/* compare.c: what two views of a flow show between them. */
void judge_between_views(struct judge *judge, const struct flow *flow);

/* breaches.c */
void judge_breaches(struct judge *judge, const struct flow *flow);

/* table.c */
void flows_table(struct analysis *an, struct sheet *sheet);

#endif
