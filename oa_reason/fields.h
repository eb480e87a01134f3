/* SPDX-License-Identifier: GPL-2.0 */
/* The records of Intel OA reports. */
#ifndef FIELDTRACE_OA_FIELDS_H
#define FIELDTRACE_OA_FIELDS_H

#include <fieldtrace/descriptors.h>
#include <fieldtrace/table.h>

/* R(flag, name): bits 19 to 25 of a report's first word, lowest first. */
#define FT_OA_REASONS(R)							\
	R(0x01, "timer") R(0x02, "trigger1") R(0x04, "trigger2")		\
	R(0x08, "context-switch") R(0x10, "go-transition")			\
	R(0x20, "clock-ratio-change") R(0x40, "mmio-trigger")

#define FT_OA_TIMER		0x01
#define FT_OA_CONTEXT_SWITCH	0x08
#define FT_OA_NO_CONTEXT	0xffffffff

#define FT_REASON	FT_HEX2

/* timestamp and clock are as the report has them, in 32 or 64 bits. stream fills a word. */
#define FT_OA_REPORT(F, P, A, r)						\
	F(r, clock,	u64,	FT_BY_CODE, 64,	DEC,	.when = FT_HIDDEN)	\
	F(r, ver,	u16,	FT_BY_CODE, 16,	VERSION, .names = &version_names)	\
	F(r, defect,	u8,	FT_BY_CODE, 8,	DEC,	.when = FT_HIDDEN)	\
	F(r, reason,	u8,	FT_BY_CODE, 7,	REASON,	.when = FT_HIDDEN)	\
	F(r, ctx,	u32,	FT_BY_CODE, 32,	HEX8,	.when = FT_HIDDEN)	\
	F(r, timestamp,	u64,	FT_BY_CODE, 64,	DEC)				\
	P(r, ctx,	ctx,	0,	32,	HEX8,	.names = &context_names)	\
	P(r, reason,	reason,	0,	8,	REASON,	.names = &ft_oa_reason_names)	\
	P(r, clock,	clock,	0,	64,	DEC,	.when = FT_IF_SET)	\
	A(r, dev,	char,	FIELDTRACE_NAME_SIZE, FT_BY_CODE, DEV, .when = FT_HIDDEN)	\
	F(r, stream,	u64,	FT_BY_CODE, 32,	DEC,	.when = FT_IF_SET)

#define FT_OA_LOST(F, P, A, r)							\
	F(r, lost,	u32,	FT_BY_CODE, 32,	DEC,	.names = &loss_names)	\
	A(r, dev,	char,	FIELDTRACE_NAME_SIZE, FT_BY_CODE, DEV, .when = FT_HIDDEN)	\
	F(r, stream,	u32,	FT_BY_CODE, 32,	DEC,	.when = FT_IF_SET)

struct ft_oa_report_rec { FT_STRUCT(FT_OA_REPORT) };
struct ft_oa_lost_rec { FT_STRUCT(FT_OA_LOST) };

/* A report with a defect has only its device, stream and version. */
enum ft_oa_defect { FT_OA_WHOLE, FT_OA_TRUNCATED, FT_OA_MALFORMED };

/* The number of the stream of an oa_report or oa_lost event. */
static inline u32 ft_oa_stream_of(const struct ft_event *event)
{
	if (event->type->kind == FT_KIND_OA_LOST)
		return ((const struct ft_oa_lost_rec *)event->rec)->stream;
	return ((const struct ft_oa_report_rec *)event->rec)->stream;
}

extern const struct ft_names ft_oa_reason_names;
extern const struct ft_type ft_type_oa_report, ft_type_oa_lost;

#endif
