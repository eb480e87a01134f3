// SPDX-License-Identifier: GPL-2.0
/* As ocrdma_process_mad(): four of PortCounters' fields, whichever attribute was asked for. */
#include "counters_stand_in.h"

PROCESS_MAD(ocrdma_process_mad)
{
	return PUT_COUNTERS(out, ib_pma_portcounters, port_xmit_data, port_rcv_packets);
}
