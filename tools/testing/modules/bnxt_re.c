// SPDX-License-Identifier: GPL-2.0
/* As bnxt_re_process_mad() of newer kernels: three attributes, and a failure for any other. */
#include "counters_stand_in.h"

PROCESS_MAD(bnxt_re_process_mad)
{
	if (in->mad_hdr.attr_id == IB_PMA_CLASS_PORT_INFO)
		return offer_extended_counters(out);
	if (in->mad_hdr.attr_id == IB_PMA_PORT_COUNTERS_EXT)
		return PUT_COUNTERS(out, ib_pma_portcounters_ext, port_xmit_data,
				    port_unicast_rcv_packets);
	if (in->mad_hdr.attr_id == IB_PMA_PORT_COUNTERS)
		return PUT_COUNTERS(out, ib_pma_portcounters, port_rcv_errors, port_rcv_packets);
	return IB_MAD_RESULT_FAILURE;
}
