/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The records of what programs and kernel modules ask of an RDMA device, and of
 * what it answers. They come from ib_core and not from packets, so every adapter
 * gives them. Keys and values are those of the verbs interface, which is the
 * same in the kernel and in libibverbs. No record holds an address in memory.
 * The tail of each is the name of its device.
 */
#ifndef FIELDTRACE_VERBS_FIELDS_H
#define FIELDTRACE_VERBS_FIELDS_H

#include <fieldtrace/table.h>

/* enum ib_qp_attr_mask: which attributes a modification sets. */
enum {
	FT_QP_STATE		= 1 << 0,
	FT_QP_ACCESS_FLAGS	= 1 << 3,
	FT_QP_PKEY_INDEX	= 1 << 4,
	FT_QP_AV		= 1 << 7,
	FT_QP_PATH_MTU		= 1 << 8,
	FT_QP_TIMEOUT		= 1 << 9,
	FT_QP_RETRY_CNT		= 1 << 10,
	FT_QP_RNR_RETRY		= 1 << 11,
	FT_QP_RQ_PSN		= 1 << 12,
	FT_QP_MAX_QP_RD_ATOMIC	= 1 << 13,
	FT_QP_MIN_RNR_TIMER	= 1 << 15,
	FT_QP_SQ_PSN		= 1 << 16,
	FT_QP_MAX_DEST_RD_ATOMIC = 1 << 17,
	FT_QP_DEST_QPN		= 1 << 20,
};

/* enum ib_qp_state */
enum { FT_QPS_RESET, FT_QPS_INIT, FT_QPS_RTR, FT_QPS_RTS, FT_QPS_SQD, FT_QPS_SQE, FT_QPS_ERR };

/* enum ib_qp_type */
enum {
	FT_QPT_SMI, FT_QPT_GSI, FT_QPT_RC, FT_QPT_UC, FT_QPT_UD,
	FT_QPT_RAW_PACKET = 8, FT_QPT_XRC_INI, FT_QPT_XRC_TGT, FT_QPT_DRIVER = 0xff,
};

/* enum ib_event_type */
enum ft_async_type {
	FT_ASYNC_CQ_ERR, FT_ASYNC_QP_FATAL, FT_ASYNC_QP_REQ_ERR, FT_ASYNC_QP_ACCESS_ERR,
	FT_ASYNC_COMM_EST, FT_ASYNC_SQ_DRAINED, FT_ASYNC_PATH_MIG, FT_ASYNC_PATH_MIG_ERR,
	FT_ASYNC_DEVICE_FATAL, FT_ASYNC_PORT_ACTIVE, FT_ASYNC_PORT_ERR, FT_ASYNC_LID_CHANGE,
	FT_ASYNC_PKEY_CHANGE, FT_ASYNC_SM_CHANGE, FT_ASYNC_SRQ_ERR, FT_ASYNC_SRQ_LIMIT_REACHED,
	FT_ASYNC_QP_LAST_WQE_REACHED, FT_ASYNC_CLIENT_REREGISTER, FT_ASYNC_GID_CHANGE,
	FT_ASYNC_WQ_FATAL, FT_ASYNC_DEVICE_SPEED_CHANGE,
};

/* enum ib_wc_status */
enum ft_wc_status {
	FT_WC_SUCCESS, FT_WC_LOC_LEN_ERR, FT_WC_LOC_QP_OP_ERR, FT_WC_LOC_EEC_OP_ERR,
	FT_WC_LOC_PROT_ERR, FT_WC_WR_FLUSH_ERR, FT_WC_MW_BIND_ERR, FT_WC_BAD_RESP_ERR,
	FT_WC_LOC_ACCESS_ERR, FT_WC_REM_INV_REQ_ERR, FT_WC_REM_ACCESS_ERR, FT_WC_REM_OP_ERR,
	FT_WC_RETRY_EXC_ERR, FT_WC_RNR_RETRY_EXC_ERR, FT_WC_LOC_RDD_VIOL_ERR,
	FT_WC_REM_INV_RD_REQ_ERR, FT_WC_REM_ABORT_ERR, FT_WC_INV_EECN_ERR,
	FT_WC_INV_EEC_STATE_ERR, FT_WC_FATAL_ERR, FT_WC_RESP_TIMEOUT_ERR, FT_WC_GENERAL_ERR,
};

enum ft_gid_type { FT_GID_UNKNOWN, FT_GID_IB, FT_GID_ROCE_V1, FT_GID_ROCE_V2 };

/* Why a QP was destroyed: its owner asked, or the kernel cleared up after a process. */
enum ft_qp_cause { FT_QP_DESTROYED, FT_QP_OWNER_EXITED, FT_QP_OWNER_KILLED };

#define FT_MODULE_SIZE	24

/* Which QP. A program's QP has no port until its transition to INIT. */
#define FT_QP_ID(F, P, A, r)								\
	F(r, port,	u32,	FT_BY_CODE, 32,	DEC,	.when = FT_IF_SET)		\
	F(r, qpn,	u32,	FT_BY_CODE, 24,	HEX6)					\
	F(r, qp_type,	u32,	FT_BY_CODE, 32,	DEC,	.names = &ft_qp_type_names)

/*
 * Whose it is: a process, or a kernel module. rdma_cm makes QPs for other modules
 * and counts as their owner, so client names the owner of the PD if that differs.
 */
#define FT_VERBS_OWNER(F, P, A, r)							\
	F(r, pid,	u32,	FT_BY_CODE, 32,	DEC,	.when = FT_IF_SET)		\
	A(r, comm,	char,	16, FT_BY_CODE,	TEXT,	.when = FT_IF_SET)		\
	A(r, module,	char,	FT_MODULE_SIZE, FT_BY_CODE, TEXT, .when = FT_IF_SET)	\
	A(r, client,	char,	FT_MODULE_SIZE, FT_BY_CODE, TEXT, .when = FT_IF_SET)

/* A positive errno, or 0. */
#define FT_VERBS_RESULT(F, P, A, r)							\
	F(r, err,	u32,	FT_BY_CODE, 32,	DEC,	.names = &ft_errno_names)

/* What the driver returned, or after a failure what was asked for. */
#define FT_QP_SIZES(F, P, A, r)								\
	F(r, max_send_wr,	u32,	FT_BY_CODE, 32,	DEC)				\
	F(r, max_recv_wr,	u32,	FT_BY_CODE, 32,	DEC)				\
	F(r, max_send_sge,	u32,	FT_BY_CODE, 32,	DEC)				\
	F(r, max_recv_sge,	u32,	FT_BY_CODE, 32,	DEC)				\
	F(r, max_inline_data,	u32,	FT_BY_CODE, 32,	DEC)

#define FT_QP_CREATE(F, P, A, r)							\
	FT_QP_ID(F, P, A, r) FT_QP_SIZES(F, P, A, r) FT_VERBS_RESULT(F, P, A, r)	\
	FT_VERBS_OWNER(F, P, A, r)

#define FT_QP_CALL(F, P, A, r)								\
	F(r, duration_ns, u64,	FT_BY_CODE, 64,	DEC)					\
	F(r, mask,	u32,	FT_BY_CODE, 32,	HEX6)

/* The path to the peer, which FT_QP_AV sets. RoCE has no LID. */
#define FT_QP_LOCAL_ROUTE(F, P, A, r)							\
	F(r, dlid,	u32,	FT_BY_CODE, 32,	HEX4,	.when = FT_IF_SET)		\
	F(r, sl,	u8,	FT_BY_CODE, 4,	DEC)

/* Set if the path has a GRH. Only a modification that succeeds has sgid and gid_type. */
#define FT_QP_GLOBAL_ROUTE(F, P, A, r)							\
	A(r, dgid,	u8,	16, FT_BY_CODE,	GID)					\
	A(r, sgid,	u8,	16, FT_BY_CODE,	GID,	.when = FT_IF_SET)		\
	F(r, sgid_index, u8,	FT_BY_CODE, 8,	DEC)					\
	F(r, gid_type,	u8,	FT_BY_CODE, 8,	DEC,	.when = FT_IF_SET,		\
	  .names = &ft_gid_type_names)							\
	F(r, traffic_class, u8,	FT_BY_CODE, 8,	DEC)					\
	F(r, hop_limit,	u8,	FT_BY_CODE, 8,	DEC)					\
	F(r, global,	u8,	FT_BY_CODE, 1,	DEC,	.when = FT_HIDDEN)

/*
 * The attributes that are one number each, and are recorded only if the mask has
 * their bit: S(x, y, key, type, bit of the mask, member of struct ib_qp_attr, show, ...).
 */
#define FT_QP_SETTINGS(S, x, y)								\
	S(x, y, state,		u8,  STATE,	   qp_state,	  DEC, .names = &ft_qp_state_names) \
	S(x, y, mtu,		u8,  PATH_MTU,	   path_mtu,	  DEC, .names = &ft_mtu_names)	\
	S(x, y, dest_qpn,	u32, DEST_QPN,	   dest_qp_num,	  HEX6)			\
	S(x, y, rq_psn,		u32, RQ_PSN,	   rq_psn,	  HEX8)			\
	S(x, y, sq_psn,		u32, SQ_PSN,	   sq_psn,	  HEX8)			\
	S(x, y, timeout,	u8,  TIMEOUT,	   timeout,	  DEC, .names = &timeout_names)	\
	S(x, y, retry_cnt,	u8,  RETRY_CNT,	   retry_cnt,	  DEC)			\
	S(x, y, rnr_retry,	u8,  RNR_RETRY,	   rnr_retry,	  DEC, .names = &rnr_retry_names) \
	S(x, y, min_rnr_timer,	u8,  MIN_RNR_TIMER, min_rnr_timer, DEC, .names = &ft_rnr_names)	\
	S(x, y, max_rd_atomic,	u8,  MAX_QP_RD_ATOMIC, max_rd_atomic, DEC)		\
	S(x, y, max_dest_rd_atomic, u8, MAX_DEST_RD_ATOMIC, max_dest_rd_atomic, DEC)	\
	S(x, y, pkey_index,	u16, PKEY_INDEX,   pkey_index,	  DEC)			\
	S(x, y, access,		u32, ACCESS_FLAGS, qp_access_flags, HEX2, .names = &access_names)

#define FT_SETTING_ROW(F, r, key, type, bit, member, ...)				\
	F(r, key, type, FT_BY_CODE, 8 * sizeof(type), __VA_ARGS__)

#define FT_QP_MODIFY(F, P, A, r)							\
	FT_QP_CALL(F, P, A, r) FT_QP_ID(F, P, A, r) FT_VERBS_RESULT(F, P, A, r)		\
	FT_VERBS_OWNER(F, P, A, r) FT_QP_LOCAL_ROUTE(F, P, A, r)			\
	FT_QP_GLOBAL_ROUTE(F, P, A, r) FT_QP_SETTINGS(FT_SETTING_ROW, F, r)

#define FT_QP_DESTROY(F, P, A, r)							\
	FT_QP_ID(F, P, A, r)								\
	F(r, cause,	u8,	FT_BY_CODE, 8,	DEC,	.names = &cause_names)		\
	F(r, signal,	u8,	FT_BY_CODE, 8,	DEC,	.when = FT_IF_SET,		\
	  .names = &ft_signal_names)							\
	F(r, exit_status, u8,	FT_BY_CODE, 8,	DEC,	.when = FT_IF_SET)		\
	FT_VERBS_RESULT(F, P, A, r) FT_VERBS_OWNER(F, P, A, r)

#define FT_ASYNC_TYPE(F, P, A, r)							\
	F(r, event_type, u32,	FT_BY_CODE, 32,	DEC,	.names = &ft_async_names)

/* Only a QP's event has qpn and qp_type. A port's or a device's has no owner. */
#define FT_ASYNC_EVENT(F, P, A, r)							\
	FT_ASYNC_TYPE(F, P, A, r) FT_QP_ID(F, P, A, r) FT_VERBS_OWNER(F, P, A, r)

/* count: how many completions in a row had this QP, status and syndrome. */
#define FT_COMPLETION(F, P, A, r)							\
	F(r, status,	u32,	FT_BY_CODE, 32,	DEC,	.names = &ft_wc_status_names)	\
	F(r, vendor_err, u32,	FT_BY_CODE, 32,	HEX2)					\
	F(r, count,	u32,	FT_BY_CODE, 32,	DEC)

/* How long before this event they were polled. A program's are recorded a little later. */
#define FT_COMPLETION_LAG(F, P, A, r)							\
	F(r, lag_ns,	u64,	FT_BY_CODE, 64,	DEC,	.when = FT_IF_SET)

#define FT_COMPLETION_ERROR(F, P, A, r)							\
	FT_COMPLETION_LAG(F, P, A, r) FT_QP_ID(F, P, A, r) FT_COMPLETION(F, P, A, r)	\
	FT_VERBS_OWNER(F, P, A, r)

/*
 * In bytes. pinned is what the process holds already. over_limit says that its
 * locked-memory limit forbids the registration, and only then is limit set.
 */
#define FT_MR_FAILED(F, P, A, r)							\
	F(r, size,	u64,	FT_BY_CODE, 64,	DEC)					\
	F(r, pinned,	u64,	FT_BY_CODE, 64,	DEC)					\
	F(r, limit,	u64,	FT_BY_CODE, 64,	DEC,	.when = FT_IF_SET)		\
	F(r, over_limit, u8,	FT_BY_CODE, 1,	DEC)					\
	F(r, dmabuf,	u8,	FT_BY_CODE, 1,	DEC,	.when = FT_IF_SET)		\
	F(r, access,	u32,	FT_BY_CODE, 32,	HEX2,	.names = &access_names)		\
	FT_VERBS_RESULT(F, P, A, r) FT_VERBS_OWNER(F, P, A, r)

struct ft_qp_create_rec { FT_STRUCT(FT_QP_CREATE) };
struct ft_qp_modify_rec { FT_STRUCT(FT_QP_MODIFY) };
struct ft_qp_destroy_rec { FT_STRUCT(FT_QP_DESTROY) };
struct ft_async_event_rec { FT_STRUCT(FT_ASYNC_EVENT) };
struct ft_completion_error_rec { FT_STRUCT(FT_COMPLETION_ERROR) };
struct ft_mr_failed_rec { FT_STRUCT(FT_MR_FAILED) };

/* The rows that records share, wherever they lie in each: FT_QP_OF(rec)->qpn. */
struct __attribute__((may_alias)) ft_qp_id { FT_STRUCT(FT_QP_ID) };
struct __attribute__((may_alias)) ft_verbs_owner { FT_STRUCT(FT_VERBS_OWNER) };

#define FT_ROWS_AT(type, rec, first)	((type *)((char *)(rec) + offsetof(typeof(*(rec)), first)))
#define FT_QP_OF(rec)			FT_ROWS_AT(struct ft_qp_id, rec, port)
#define FT_OWNER_OF(rec)		FT_ROWS_AT(struct ft_verbs_owner, rec, pid)

/*
 * A completion may come without its QP's type, or without its QP, and these are
 * then 0. That is also the type and the number of the SMI, but it has a port.
 */
static inline bool ft_qp_is_known(const struct ft_qp_id *id)
{
	return id->qpn || id->port;
}

static inline bool ft_qp_type_is_known(const struct ft_qp_id *id)
{
	return id->qp_type || (!id->qpn && id->port);
}

/*
 * ib_uverbs refuses a program's modification if it names a port that the device
 * lacks. Its record has that port, and no QP.
 */
static inline bool ft_modify_has_bad_port(const struct ft_qp_modify_rec *rec)
{
	return rec->err && rec->pid && !rec->qpn;
}

/* Whether an asynchronous event is about one QP (IBA 11.6.3). */
static inline bool ft_async_has_qp(u32 type)
{
	return (type >= FT_ASYNC_QP_FATAL && type <= FT_ASYNC_PATH_MIG_ERR) ||
	       type == FT_ASYNC_QP_LAST_WQE_REACHED;
}

extern const struct ft_names ft_qp_type_names, ft_qp_state_names, ft_gid_type_names,
	ft_async_names, ft_wc_status_names, ft_errno_names, ft_signal_names;

extern const struct ft_type ft_type_qp_create, ft_type_qp_modify, ft_type_qp_destroy,
	ft_type_async_event, ft_type_completion_error, ft_type_mr_failed;

/*
 * A QP that was there before the recording, which the recorder writes from user
 * space. Its record is a struct ft_qp_modify_rec whose mask says what is known.
 * Its PSNs are those of that moment, not the starting ones.
 */
extern const struct ft_type ft_type_qp_exists;

#endif
