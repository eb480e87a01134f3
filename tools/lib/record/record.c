// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/record/record.h"

static_assert(FT_DEV_MAX <= FT_PACKET_TAIL_MAX, "a tail holds a device's name");

#define DETAIL_TYPE(event, ...)	&ft_mad_detail_types[FT_DETAIL_##event],

const struct ft_type *const ft_types[] = {
	&ft_type_input_ibhdr, &ft_type_output_ibhdr,
	&ft_type_input_16bhdr, &ft_type_output_16bhdr,
	&ft_type_input_rocehdr, &ft_type_output_rocehdr,
	&ft_type_poll_idle_begin, &ft_type_poll_idle_end, &ft_type_poll_overflow,
	&ft_type_mad_send, &ft_type_mad_recv,
	FT_MAD_DETAILS(DETAIL_TYPE)
	&ft_type_oa_report, &ft_type_oa_lost,
	&ft_type_qp_create, &ft_type_qp_modify, &ft_type_qp_destroy,
	&ft_type_async_event, &ft_type_completion_error, &ft_type_mr_failed,
	NULL
};

const struct ft_type *const ft_user_types[] = {
	&ft_user_poll_idle_begin, &ft_user_poll_idle_end, &ft_user_poll_idle_total,
	&ft_type_port_counter, &ft_type_recorder, &ft_type_qp_exists,
	NULL
};

void ft_record_copy(struct ft_record *record, const struct ft_event *event)
{
	size_t tail_len = event->tail_len;

	/* No line shows more of a tail than this. */
	if (tail_len > sizeof(record->tail))
		tail_len = sizeof(record->tail);
	memcpy(&record->detail, event->rec, event->type->size);
	if (tail_len)
		memcpy(record->tail, event->tail, tail_len);
	ft_record_set(record, event->type, tail_len);
}

static void set_mad(struct ft_record *record, const struct ft_type *type,
		    const struct fieldtrace_port *port)
{
	memcpy(record->tail, port->dev, sizeof(port->dev));
	ft_record_set(record, type, sizeof(port->dev));
}

unsigned int ft_record_packet(struct ft_record *records, const struct ft_packet *packet,
			      const u8 *end)
{
	bool out = packet->flags & FIELDTRACE_OUT;
	struct fieldtrace_mad_path path;
	const struct ft_type *type;
	enum ft_mad_detail detail;
	const u8 *mad;
	size_t len;

	switch (ft_packet_kind(packet->link)) {
	case FT_KIND_IB:
		ft_fill_ib(&records->ib, records->tail, packet);
		type = out ? &ft_type_output_ibhdr : &ft_type_input_ibhdr;
		break;
	case FT_KIND_16B:
		ft_fill_16b(&records->bypass, records->tail, packet);
		type = out ? &ft_type_output_16bhdr : &ft_type_input_16bhdr;
		break;
	default:
		ft_fill_roce(&records->roce, records->tail, packet);
		type = out ? &ft_type_output_rocehdr : &ft_type_input_rocehdr;
	}
	ft_record_set(records, type, ft_packet_tail_len(packet));

	len = ft_packet_mad(packet, end, &path, &mad);
	if (!len)
		return 1;
	detail = ft_decode_mad(&records[1].mad, &records[2].detail, &path, out, mad, len);
	set_mad(&records[1], out ? &ft_type_mad_send : &ft_type_mad_recv, packet->port);
	if (detail == FT_DETAIL_NONE)
		return 2;
	set_mad(&records[2], &ft_mad_detail_types[detail], packet->port);
	return 3;
}
