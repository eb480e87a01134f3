// SPDX-License-Identifier: GPL-2.0
/* As mlx4's iboe_process_mad(), on RoCE ports and virtual functions: data and packets only. */
#include "counters_stand_in.h"

PROCESS_MAD(mlx4_ib_process_mad)
{
	if (in->mad_hdr.attr_id == IB_PMA_CLASS_PORT_INFO)
		return offer_extended_counters(out);
	if (in->mad_hdr.attr_id == IB_PMA_PORT_COUNTERS_EXT)
		return PUT_COUNTERS(out, ib_pma_portcounters_ext, port_xmit_data, port_rcv_packets);
	if (in->mad_hdr.attr_id == IB_PMA_PORT_COUNTERS)
		return PUT_COUNTERS(out, ib_pma_portcounters, port_xmit_data, port_rcv_packets);
	return REPLIED;
}
