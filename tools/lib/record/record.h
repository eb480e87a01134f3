/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events in user space. A struct ft_event only points to a type, a record and a tail,
 * which may lie in a file's buffer. A struct ft_record is storage for any one event,
 * for a reader that has to decode or convert it first.
 */
#ifndef FIELDTRACE_RECORD_H
#define FIELDTRACE_RECORD_H

#include "hfi_trace/decode.h"
#include "hfi_trace/poll/user.h"
#include "hfi_trace/view.h"
#include "mad_decode/decode.h"
#include "oa_reason/decode.h"
#include "tools/lib/record/pause.h"
#include "tools/lib/record/recorder.h"
#include "verbs_trace/fields.h"

/* Every event of the module, then NULL. */
extern const struct ft_type *const ft_types[];

/* The events, and the longer forms of the module's, that only markers hold; then NULL. */
extern const struct ft_type *const ft_user_types[];

/* An event and its bytes. It points into itself, so copy it with ft_record_copy(). */
struct ft_record {
	struct ft_event event;
	u8 tail[FT_PACKET_TAIL_MAX];
	union {
		struct ft_packet_rec packet;
		struct ft_ib_rec ib;
		struct ft_16b_rec bypass;
		struct ft_roce_rec roce;
		struct ft_poll_begin_rec poll_begin;
		struct ft_poll_end_rec poll_end;
		struct ft_poll_overflow_rec poll_overflow;
		struct ft_user_poll_begin_rec user_poll_begin;
		struct ft_user_poll_end_rec user_poll_end;
		struct ft_poll_total_rec poll_total;
		struct ft_mad_rec mad;
		union ft_mad_detail_rec detail;
		struct ft_oa_report_rec oa_report;
		struct ft_oa_lost_rec oa_lost;
		struct ft_pause_rec pause;
		struct ft_qp_create_rec qp_create;
		struct ft_qp_modify_rec qp_modify;
		struct ft_qp_destroy_rec qp_destroy;
		struct ft_async_event_rec async_event;
		struct ft_completion_error_rec completion_error;
		struct ft_mr_failed_rec mr_failed;
		struct ft_port_counter_rec port_counter;
		struct ft_recorder_rec recorder;
	};
};

/* Points @record's event at its own bytes. */
static inline void ft_record_set(struct ft_record *record, const struct ft_type *type,
				 unsigned int tail_len)
{
	record->event = (struct ft_event){ type, &record->packet, record->tail, tail_len };
}

/* Makes @record a copy of @event, with as much of its tail as a line can show. */
void ft_record_copy(struct ft_record *record, const struct ft_event *event);

#define FT_RECORDS_PER_PACKET	3

/*
 * Gives a scanned packet, whose bytes stop at @end, its event, then those of
 * the MAD that it carries. Returns how many records it filled.
 */
unsigned int ft_record_packet(struct ft_record *records, const struct ft_packet *packet,
			      const u8 *end);

#endif
