// SPDX-License-Identifier: GPL-2.0
/* As qedr_process_mad(): it answers nothing, and sysfs shows no counter. */
#include "counters_stand_in.h"

PROCESS_MAD(qedr_process_mad)
{
	return IB_MAD_RESULT_SUCCESS;
}
