/* SPDX-License-Identifier: GPL-2.0 */
/* The names of values in verbs events. render.c alone includes this. */
#ifndef FIELDTRACE_VERBS_NAMES_H
#define FIELDTRACE_VERBS_NAMES_H

#include "hfi_trace/fields.h"
#include "mad_decode/fields.h"
#include "verbs_trace/fields.h"

#define QPT(name)	FT_NAME(FT_QPT_##name, #name)
#define QPS(name)	FT_NAME(FT_QPS_##name, #name)
#define ASYNC(name)	FT_NAME(FT_ASYNC_##name, #name)
#define WC(name)	FT_NAME(FT_WC_##name, #name)

const struct ft_names ft_qp_type_names = {
	.style = FT_NAME_INSTEAD,
	FT_ROWS(QPT(SMI), QPT(GSI), QPT(RC), QPT(UC), QPT(UD), QPT(RAW_PACKET), QPT(XRC_INI),
		QPT(XRC_TGT), QPT(DRIVER)),
};

const struct ft_names ft_qp_state_names = {
	.style = FT_NAME_INSTEAD, .indexed = true,
	FT_ROWS(QPS(RESET), QPS(INIT), QPS(RTR), QPS(RTS), QPS(SQD), QPS(SQE), QPS(ERR)),
};

const struct ft_names ft_gid_type_names = {
	.style = FT_NAME_INSTEAD,
	FT_ROWS(FT_NAME(FT_GID_IB, "IB"), FT_NAME(FT_GID_ROCE_V1, "RoCEv1"),
		FT_NAME(FT_GID_ROCE_V2, "RoCEv2")),
};

const struct ft_names ft_async_names = {
	.indexed = true,
	FT_ROWS(ASYNC(CQ_ERR), ASYNC(QP_FATAL), ASYNC(QP_REQ_ERR), ASYNC(QP_ACCESS_ERR),
		ASYNC(COMM_EST), ASYNC(SQ_DRAINED), ASYNC(PATH_MIG), ASYNC(PATH_MIG_ERR),
		ASYNC(DEVICE_FATAL), ASYNC(PORT_ACTIVE), ASYNC(PORT_ERR), ASYNC(LID_CHANGE),
		ASYNC(PKEY_CHANGE), ASYNC(SM_CHANGE), ASYNC(SRQ_ERR), ASYNC(SRQ_LIMIT_REACHED),
		ASYNC(QP_LAST_WQE_REACHED), ASYNC(CLIENT_REREGISTER), ASYNC(GID_CHANGE),
		ASYNC(WQ_FATAL), ASYNC(DEVICE_SPEED_CHANGE)),
};

const struct ft_names ft_wc_status_names = {
	.indexed = true,
	FT_ROWS(WC(SUCCESS), WC(LOC_LEN_ERR), WC(LOC_QP_OP_ERR), WC(LOC_EEC_OP_ERR),
		WC(LOC_PROT_ERR), WC(WR_FLUSH_ERR), WC(MW_BIND_ERR), WC(BAD_RESP_ERR),
		WC(LOC_ACCESS_ERR), WC(REM_INV_REQ_ERR), WC(REM_ACCESS_ERR), WC(REM_OP_ERR),
		WC(RETRY_EXC_ERR), WC(RNR_RETRY_EXC_ERR), WC(LOC_RDD_VIOL_ERR),
		WC(REM_INV_RD_REQ_ERR), WC(REM_ABORT_ERR), WC(INV_EECN_ERR),
		WC(INV_EEC_STATE_ERR), WC(FATAL_ERR), WC(RESP_TIMEOUT_ERR), WC(GENERAL_ERR)),
};

/* Those that RDMA drivers return, as asm-generic numbers them. */
const struct ft_names ft_errno_names = {
	FT_ROWS(FT_NAME(1, "EPERM"), FT_NAME(2, "ENOENT"), FT_NAME(4, "EINTR"), FT_NAME(5, "EIO"),
		FT_NAME(6, "ENXIO"), FT_NAME(7, "E2BIG"), FT_NAME(9, "EBADF"),
		FT_NAME(11, "EAGAIN"), FT_NAME(12, "ENOMEM"), FT_NAME(13, "EACCES"),
		FT_NAME(14, "EFAULT"), FT_NAME(16, "EBUSY"), FT_NAME(17, "EEXIST"),
		FT_NAME(19, "ENODEV"), FT_NAME(22, "EINVAL"), FT_NAME(28, "ENOSPC"),
		FT_NAME(34, "ERANGE"), FT_NAME(38, "ENOSYS"), FT_NAME(61, "ENODATA"),
		FT_NAME(67, "ENOLINK"), FT_NAME(75, "EOVERFLOW"), FT_NAME(93, "EPROTONOSUPPORT"),
		FT_NAME(95, "EOPNOTSUPP"), FT_NAME(99, "EADDRNOTAVAIL"), FT_NAME(100, "ENETDOWN"),
		FT_NAME(101, "ENETUNREACH"), FT_NAME(110, "ETIMEDOUT"),
		FT_NAME(113, "EHOSTUNREACH"), FT_NAME(121, "EREMOTEIO")),
};

/* Those that end a process, likewise. */
const struct ft_names ft_signal_names = {
	FT_ROWS(FT_NAME(1, "SIGHUP"), FT_NAME(2, "SIGINT"), FT_NAME(3, "SIGQUIT"),
		FT_NAME(4, "SIGILL"), FT_NAME(5, "SIGTRAP"), FT_NAME(6, "SIGABRT"),
		FT_NAME(7, "SIGBUS"), FT_NAME(8, "SIGFPE"), FT_NAME(9, "SIGKILL"),
		FT_NAME(10, "SIGUSR1"), FT_NAME(11, "SIGSEGV"), FT_NAME(12, "SIGUSR2"),
		FT_NAME(13, "SIGPIPE"), FT_NAME(14, "SIGALRM"), FT_NAME(15, "SIGTERM"),
		FT_NAME(24, "SIGXCPU"), FT_NAME(25, "SIGXFSZ"), FT_NAME(31, "SIGSYS")),
};

static const struct ft_names cause_names = {
	.style = FT_NAME_INSTEAD,
	FT_ROWS(FT_NAME(FT_QP_DESTROYED, "destroyed"), FT_NAME(FT_QP_OWNER_EXITED, "exited"),
		FT_NAME(FT_QP_OWNER_KILLED, "killed")),
};

/* The local ACK timeout is 4.096 us times two to this power, and 0 turns it off. */
static const struct ft_names timeout_names = {
	.indexed = true,
	FT_ROWS(FT_NAME(0, "infinite"), FT_NAME(1, "8.19us"), FT_NAME(2, "16.4us"),
		FT_NAME(3, "32.8us"), FT_NAME(4, "65.5us"), FT_NAME(5, "131us"),
		FT_NAME(6, "262us"), FT_NAME(7, "524us"), FT_NAME(8, "1.05ms"),
		FT_NAME(9, "2.1ms"), FT_NAME(10, "4.19ms"), FT_NAME(11, "8.39ms"),
		FT_NAME(12, "16.8ms"), FT_NAME(13, "33.6ms"), FT_NAME(14, "67.1ms"),
		FT_NAME(15, "134ms"), FT_NAME(16, "268ms"), FT_NAME(17, "537ms"),
		FT_NAME(18, "1.07s"), FT_NAME(19, "2.15s"), FT_NAME(20, "4.29s"),
		FT_NAME(21, "8.59s"), FT_NAME(22, "17.2s"), FT_NAME(23, "34.4s"),
		FT_NAME(24, "68.7s"), FT_NAME(25, "137s"), FT_NAME(26, "275s"),
		FT_NAME(27, "550s"), FT_NAME(28, "1100s"), FT_NAME(29, "2200s"),
		FT_NAME(30, "4400s"), FT_NAME(31, "8800s")),
};

static const struct ft_names rnr_retry_names = { FT_ROWS(FT_NAME(7, "infinite")) };

/* enum ib_access_flags */
static const struct ft_names access_names = {
	.style = FT_NAME_FLAGS,
	FT_ROWS(FT_NAME(0, "none"), FT_NAME(0x01, "local_write"), FT_NAME(0x02, "remote_write"),
		FT_NAME(0x04, "remote_read"), FT_NAME(0x08, "remote_atomic"),
		FT_NAME(0x10, "mw_bind"), FT_NAME(0x20, "zero_based"), FT_NAME(0x40, "on_demand"),
		FT_NAME(0x80, "hugetlb"), FT_NAME(0x100000, "relaxed_ordering")),
};

#endif
