/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The stock kernel's events whose print formats trace-cmd cannot parse: hfi1's
 * headers, and ib_mad's and ib_umad's MADs. Their fields are read by name from the
 * file's own format into a record of ours, which then prints as ours do.
 */
#ifndef FIELDTRACE_STOCK_H
#define FIELDTRACE_STOCK_H

#include "tools/lib/record/record.h"

/* How to read one format: the fields wanted from it, and what becomes of them. */
struct ft_layout {
	const struct ft_member *members;
	unsigned int size;
	const char *tail;
	/* Rewrites a record that holds just those fields; NULL if they are the event's own. */
	void (*finish)(struct ft_record *record);
};

extern const struct ft_layout ft_hfi1_layout;

/* The layout for @type, which is one of FT_IB_MAD_EVENTS. */
struct ft_layout ft_stock_mad_layout(const struct ft_type *type);

/* Each 9B type is followed by the 16B type of the same name. */
#define FT_HFI1_EVENTS(E)							\
	E(input_ibhdr, false) E(pio_output_ibhdr, true) E(sdma_output_ibhdr, true)	\
	E(ack_output_ibhdr, true)

/* E(system, event, its fields) */
#define FT_IB_MAD_EVENTS(E)							\
	E(ib_mad, ib_mad_ib_send_mad, send)					\
	E(ib_mad, ib_mad_send_done_resend, send)				\
	E(ib_mad, ib_mad_error_handler, send)					\
	E(ib_mad, ib_mad_send_done_handler, send_done)				\
	E(ib_mad, ib_mad_recv_done_handler, recv)				\
	E(ib_mad, ib_mad_handle_ib_smi, smi)					\
	E(ib_mad, ib_mad_handle_out_ib_smi, smi)				\
	E(ib_mad, ib_mad_handle_opa_smi, opa_smi)				\
	E(ib_mad, ib_mad_handle_out_opa_smi, opa_smi)				\
	E(ib_umad, ib_umad_write, umad)						\
	E(ib_umad, ib_umad_read_recv, umad)					\
	E(ib_umad, ib_umad_read_send, umad)

#define FT_HFI1_DECLARE(event, sent)	extern const struct ft_type ft_hfi1_##event[2];
FT_HFI1_EVENTS(FT_HFI1_DECLARE)
#define FT_IB_MAD_DECLARE(system, event, fields)	extern const struct ft_type ft_stock_##event;
FT_IB_MAD_EVENTS(FT_IB_MAD_DECLARE)

#endif
