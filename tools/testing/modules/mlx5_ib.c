// SPDX-License-Identifier: GPL-2.0
/* As mlx5's process_pma_cmd(): any attribute that it does not know is taken for PortCounters. */
#include "counters_stand_in.h"

static bool firmware_fails;
module_param(firmware_fails, bool, 0600);

PROCESS_MAD(mlx5_ib_process_mad)
{
	if (in->mad_hdr.attr_id == IB_PMA_CLASS_PORT_INFO)
		return offer_extended_counters(out);
	if (firmware_fails)
		return IB_MAD_RESULT_FAILURE;
	if (in->mad_hdr.attr_id == IB_PMA_PORT_COUNTERS_EXT)
		return PUT_COUNTERS(out, ib_pma_portcounters_ext, port_xmit_data,
				    port_multicast_rcv_packets);
	return PUT_COUNTERS(out, ib_pma_portcounters, symbol_error_counter, port_xmit_wait);
}
