/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The PerfMgt attributes, under libibmad's field names. Bits count from the
 * start of the attribute's data. To add one, add its table and its row in
 * FT_PMA_ATTRIBUTES.
 */
#ifndef FIELDTRACE_PMA_H
#define FIELDTRACE_PMA_H

/* D(event, class, attribute ID, attribute name, table) */
#define FT_PMA_ATTRIBUTES(D)									\
	D(pma_samples_control,	   PMA, 0x10, "PortSamplesControl",	FT_PMA_SAMPLES_CONTROL)	\
	D(pma_samples_result,	   PMA, 0x11, "PortSamplesResult",	FT_PMA_SAMPLES_RESULT)	\
	D(pma_class_port_info,	   PMA, 0x01, "ClassPortInfo",		FT_PMA_CLASS_PORT_INFO)	\
	D(pma_counters,		   PMA, 0x12, "PortCounters",		FT_PMA_COUNTERS)	\
	D(pma_rcv_error_details,   PMA, 0x15, "PortRcvErrorDetails",	FT_PMA_RCV_ERRORS)	\
	D(pma_xmit_discard_details, PMA, 0x16, "PortXmitDiscardDetails", FT_PMA_XMIT_DISCARDS)	\
	D(pma_op_rcv_counters,	   PMA, 0x17, "PortOpRcvCounters",	FT_PMA_OP_RCV)		\
	D(pma_flow_ctl_counters,   PMA, 0x18, "PortFlowCtlCounters",	FT_PMA_FLOW_CTL)	\
	D(pma_vl_op_packets,	   PMA, 0x19, "PortVLOpPackets",	FT_PMA_VL_OP_PACKETS)	\
	D(pma_vl_op_data,	   PMA, 0x1a, "PortVLOpData",		FT_PMA_VL_OP_DATA)	\
	D(pma_vl_flow_ctl_errors,  PMA, 0x1b, "PortVLXmitFlowCtlUpdateErrors",			\
	  FT_PMA_VL_FLOW_CTL_ERRORS)								\
	D(pma_vl_xmit_wait,	   PMA, 0x1c, "PortVLXmitWaitCounters",	FT_PMA_VL_XMIT_WAIT)	\
	D(pma_counters_ext,	   PMA, 0x1d, "PortCountersExtended",	FT_PMA_COUNTERS_EXT)	\
	D(pma_ext_speeds_counters, PMA, 0x1f, "PortExtendedSpeedsCounters", FT_PMA_EXT_SPEEDS)	\
	D(pma_sw_vl_congestion,	   PMA, 0x30, "SwPortVLCongestion",	FT_PMA_SW_CONGESTION)	\
	D(pma_rcv_con_ctrl,	   PMA, 0x31, "PortRcvConCtrl",		FT_PMA_RCV_CON_CTRL)	\
	D(pma_sl_rcv_fecn,	   PMA, 0x32, "PortSLRcvFECN",		FT_PMA_SL_RCV_FECN)	\
	D(pma_sl_rcv_becn,	   PMA, 0x33, "PortSLRcvBECN",		FT_PMA_SL_RCV_BECN)	\
	D(pma_xmit_con_ctrl,	   PMA, 0x34, "PortXmitConCtrl",	FT_PMA_XMIT_CON_CTRL)	\
	D(pma_vl_xmit_time_cong,   PMA, 0x35, "PortVLXmitTimeCong",	FT_PMA_VL_TIME_CONG)	\
	D(pma_xmit_data_sl,	   PMA, 0x36, "PortXmitDataSL",		FT_PMA_XMIT_DATA_SL)	\
	D(pma_rcv_data_sl,	   PMA, 0x37, "PortRcvDataSL",		FT_PMA_RCV_DATA_SL)

/* Fields of one width, side by side from bit at, named name0, name1 and so on. */
#define FT_NTH(F, r, name, n, type, at, width, ...)				\
	F(r, name##n, type, (at) + (n) * (width), width, __VA_ARGS__)
#define FT_FIFTEEN(F, r, name, ...)						\
	FT_NTH(F, r, name, 0, __VA_ARGS__) FT_NTH(F, r, name, 1, __VA_ARGS__)	\
	FT_NTH(F, r, name, 2, __VA_ARGS__) FT_NTH(F, r, name, 3, __VA_ARGS__)	\
	FT_NTH(F, r, name, 4, __VA_ARGS__) FT_NTH(F, r, name, 5, __VA_ARGS__)	\
	FT_NTH(F, r, name, 6, __VA_ARGS__) FT_NTH(F, r, name, 7, __VA_ARGS__)	\
	FT_NTH(F, r, name, 8, __VA_ARGS__) FT_NTH(F, r, name, 9, __VA_ARGS__)	\
	FT_NTH(F, r, name, 10, __VA_ARGS__) FT_NTH(F, r, name, 11, __VA_ARGS__)	\
	FT_NTH(F, r, name, 12, __VA_ARGS__) FT_NTH(F, r, name, 13, __VA_ARGS__)	\
	FT_NTH(F, r, name, 14, __VA_ARGS__)

#define FT_PMA_SELECT(F, r)							\
	F(r, PortSelect,			u8,	8,	8,	DEC)	\
	F(r, CounterSelect,			u16,	16,	16,	HEX4)

/* One counter for each VL or SL. */
#define FT_PMA_PER_LANE(F, r, name, type, width)				\
	FT_PMA_SELECT(F, r)							\
	FT_FIFTEEN(F, r, name, type, 32, width, DEC) FT_NTH(F, r, name, 15, type, 32, width, DEC)

#define FT_PMA_SAMPLES_CONTROL(F, P, A, r)					\
	F(r, OpCode,				u8,	0,	8,	HEX2)	\
	F(r, PortSelect,			u8,	8,	8,	DEC)	\
	F(r, Tick,				u8,	16,	8,	HEX2)	\
	F(r, CounterWidth,			u8,	29,	3,	DEC,	\
	  .names = &counter_width_names)					\
	F(r, CounterMask0,			u8,	34,	3,	HEX2)	\
	F(r, CounterMasks1to9,			u32,	37,	27,	HEX8)	\
	F(r, CounterMasks10to14,		u16,	65,	15,	HEX4)	\
	F(r, SampleMechanisms,			u8,	80,	8,	DEC)	\
	F(r, SampleStatus,			u8,	94,	2,	DEC,	\
	  .names = &sample_status_names)					\
	F(r, OptionMask,			u64,	96,	64,	HEX16)	\
	F(r, VendorMask,			u64,	160,	64,	HEX16)	\
	F(r, SampleStart,			u32,	224,	32,	DEC)	\
	F(r, SampleInterval,			u32,	256,	32,	DEC)	\
	F(r, Tag,				u16,	288,	16,	HEX4)	\
	FT_FIFTEEN(F, r, CounterSelect,		u16,	304,	16,	HEX4,	\
		   .names = &ft_counter_select_names)				\
	F(r, SamplesOnlyOptionMask,		u64,	576,	64,	HEX16)

#define FT_PMA_SAMPLES_RESULT(F, P, A, r)					\
	F(r, Tag,				u16,	0,	16,	HEX4)	\
	F(r, SampleStatus,			u8,	30,	2,	HEX2,	\
	  .names = &sample_status_names)					\
	FT_FIFTEEN(F, r, Counter,		u32,	32,	32,	DEC)

#define FT_PMA_CLASS_PORT_INFO(F, P, A, r)					\
	F(r, BaseVersion,			u8,	0,	8,	DEC)	\
	F(r, ClassVersion,			u8,	8,	8,	DEC)	\
	F(r, CapabilityMask,			u16,	16,	16,	HEX4)	\
	F(r, CapabilityMask2,			u32,	32,	27,	HEX8)	\
	F(r, RespTimeVal,			u8,	59,	5,	DEC)	\
	A(r, RedirectGID,			u8,	16,	64,	GID)	\
	F(r, RedirectTC,			u8,	192,	8,	HEX2)	\
	F(r, RedirectSL,			u8,	200,	4,	DEC)	\
	F(r, RedirectFL,			u32,	204,	20,	HEX6)	\
	F(r, RedirectLID,			u16,	224,	16,	DEC)	\
	F(r, RedirectPKey,			u16,	240,	16,	HEX4)	\
	F(r, RedirectQP,			u32,	264,	24,	HEX6)	\
	F(r, RedirectQKey,			u32,	288,	32,	HEX8)	\
	A(r, TrapGID,				u8,	16,	320,	GID)	\
	F(r, TrapTC,				u8,	448,	8,	HEX2)	\
	F(r, TrapSL,				u8,	456,	4,	DEC)	\
	F(r, TrapFL,				u32,	460,	20,	HEX6)	\
	F(r, TrapLID,				u16,	480,	16,	DEC)	\
	F(r, TrapPKey,				u16,	496,	16,	HEX4)	\
	F(r, TrapHL,				u8,	512,	8,	DEC)	\
	F(r, TrapQP,				u32,	520,	24,	HEX6)	\
	F(r, TrapQKey,				u32,	544,	32,	HEX8)

/* libibmad reads QP1Dropped from VL15Dropped's place; rdma-core's iba_types.h has it here. */
#define FT_PMA_COUNTERS(F, P, A, r)						\
	FT_PMA_SELECT(F, r)							\
	F(r, SymbolErrorCounter,		u16,	32,	16,	DEC)	\
	F(r, LinkErrorRecoveryCounter,		u8,	48,	8,	DEC)	\
	F(r, LinkDownedCounter,			u8,	56,	8,	DEC)	\
	F(r, PortRcvErrors,			u16,	64,	16,	DEC)	\
	F(r, PortRcvRemotePhysicalErrors,	u16,	80,	16,	DEC)	\
	F(r, PortRcvSwitchRelayErrors,		u16,	96,	16,	DEC)	\
	F(r, PortXmitDiscards,			u16,	112,	16,	DEC)	\
	F(r, PortXmitConstraintErrors,		u8,	128,	8,	DEC)	\
	F(r, PortRcvConstraintErrors,		u8,	136,	8,	DEC)	\
	F(r, CounterSelect2,			u8,	144,	8,	HEX2)	\
	F(r, LocalLinkIntegrityErrors,		u8,	152,	4,	DEC)	\
	F(r, ExcessiveBufferOverrunErrors,	u8,	156,	4,	DEC)	\
	F(r, QP1Dropped,			u16,	160,	16,	DEC)	\
	F(r, VL15Dropped,			u16,	176,	16,	DEC)	\
	F(r, PortXmitData,			u32,	192,	32,	DEC)	\
	F(r, PortRcvData,			u32,	224,	32,	DEC)	\
	F(r, PortXmitPkts,			u32,	256,	32,	DEC)	\
	F(r, PortRcvPkts,			u32,	288,	32,	DEC)	\
	F(r, PortXmitWait,			u32,	320,	32,	DEC)

#define FT_PMA_RCV_ERRORS(F, P, A, r)						\
	FT_PMA_SELECT(F, r)							\
	F(r, PortLocalPhysicalErrors,		u16,	32,	16,	DEC)	\
	F(r, PortMalformedPktErrors,		u16,	48,	16,	DEC)	\
	F(r, PortBufferOverrunErrors,		u16,	64,	16,	DEC)	\
	F(r, PortDLIDMappingErrors,		u16,	80,	16,	DEC)	\
	F(r, PortVLMappingErrors,		u16,	96,	16,	DEC)	\
	F(r, PortLoopingErrors,			u16,	112,	16,	DEC)

#define FT_PMA_XMIT_DISCARDS(F, P, A, r)					\
	FT_PMA_SELECT(F, r)							\
	F(r, PortInactiveDiscards,		u16,	32,	16,	DEC)	\
	F(r, PortNeighborMTUDiscards,		u16,	48,	16,	DEC)	\
	F(r, PortSwLifetimeLimitDiscards,	u16,	64,	16,	DEC)	\
	F(r, PortSwHOQLifetimeLimitDiscards,	u16,	80,	16,	DEC)

#define FT_PMA_OP_RCV(F, P, A, r)						\
	FT_PMA_SELECT(F, r)							\
	F(r, PortOpRcvPkts,			u32,	32,	32,	DEC)	\
	F(r, PortOpRcvData,			u32,	64,	32,	DEC)

#define FT_PMA_FLOW_CTL(F, P, A, r)						\
	FT_PMA_SELECT(F, r)							\
	F(r, PortXmitFlowPkts,			u32,	32,	32,	DEC)	\
	F(r, PortRcvFlowPkts,			u32,	64,	32,	DEC)

#define FT_PMA_COUNTERS_EXT(F, P, A, r)						\
	FT_PMA_SELECT(F, r)							\
	F(r, PortXmitData,			u64,	64,	64,	DEC)	\
	F(r, PortRcvData,			u64,	128,	64,	DEC)	\
	F(r, PortXmitPkts,			u64,	192,	64,	DEC)	\
	F(r, PortRcvPkts,			u64,	256,	64,	DEC)	\
	F(r, PortUnicastXmitPkts,		u64,	320,	64,	DEC)	\
	F(r, PortUnicastRcvPkts,		u64,	384,	64,	DEC)	\
	F(r, PortMulticastXmitPkts,		u64,	448,	64,	DEC)	\
	F(r, PortMulticastRcvPkts,		u64,	512,	64,	DEC)	\
	F(r, CounterSelect2,			u32,	32,	32,	HEX8)	\
	F(r, SymbolErrorCounter,		u64,	576,	64,	DEC)	\
	F(r, LinkErrorRecoveryCounter,		u64,	640,	64,	DEC)	\
	F(r, LinkDownedCounter,			u64,	704,	64,	DEC)	\
	F(r, PortRcvErrors,			u64,	768,	64,	DEC)	\
	F(r, PortRcvRemotePhysicalErrors,	u64,	832,	64,	DEC)	\
	F(r, PortRcvSwitchRelayErrors,		u64,	896,	64,	DEC)	\
	F(r, PortXmitDiscards,			u64,	960,	64,	DEC)	\
	F(r, PortXmitConstraintErrors,		u64,	1024,	64,	DEC)	\
	F(r, PortRcvConstraintErrors,		u64,	1088,	64,	DEC)	\
	F(r, LocalLinkIntegrityErrors,		u64,	1152,	64,	DEC)	\
	F(r, ExcessiveBufferOverrunErrors,	u64,	1216,	64,	DEC)	\
	F(r, VL15Dropped,			u64,	1280,	64,	DEC)	\
	F(r, PortXmitWait,			u64,	1344,	64,	DEC)	\
	F(r, QP1Dropped,			u64,	1408,	64,	DEC)

/* The rest is laid out one way with RS-FEC and another without, and the MAD does not say which. */
#define FT_PMA_EXT_SPEEDS(F, P, A, r)						\
	F(r, PortSelect,			u8,	8,	8,	DEC)	\
	F(r, CounterSelect,			u64,	64,	64,	HEX16)	\
	F(r, SyncHeaderErrorCounter,		u16,	128,	16,	DEC)	\
	F(r, UnknownBlockCounter,		u16,	144,	16,	DEC)	\
	A(r, raw,				u8,	132,	160,	RAW)

#define FT_PMA_RCV_CON_CTRL(F, P, A, r)						\
	FT_PMA_SELECT(F, r)							\
	F(r, PortPktRcvFECN,			u32,	32,	32,	DEC)	\
	F(r, PortPktRcvBECN,			u32,	64,	32,	DEC)

#define FT_PMA_XMIT_CON_CTRL(F, P, A, r)					\
	FT_PMA_SELECT(F, r)							\
	F(r, PortXmitTimeCong,			u32,	32,	32,	DEC)

#define FT_PMA_VL_TIME_CONG(F, P, A, r)						\
	FT_PMA_SELECT(F, r)							\
	FT_FIFTEEN(F, r, PortVLXmitTimeCong,	u32,	32,	32,	DEC)

#define FT_PMA_VL_OP_PACKETS(F, P, A, r)	FT_PMA_PER_LANE(F, r, PortVLOpPackets, u16, 16)
#define FT_PMA_VL_OP_DATA(F, P, A, r)		FT_PMA_PER_LANE(F, r, PortVLOpData, u32, 32)
#define FT_PMA_VL_FLOW_CTL_ERRORS(F, P, A, r)					\
	FT_PMA_PER_LANE(F, r, PortVLXmitFlowCtlUpdateErrors, u8, 2)
#define FT_PMA_VL_XMIT_WAIT(F, P, A, r)		FT_PMA_PER_LANE(F, r, PortVLXmitWait, u16, 16)
#define FT_PMA_SW_CONGESTION(F, P, A, r)	FT_PMA_PER_LANE(F, r, SWPortVLCongestion, u16, 16)
#define FT_PMA_SL_RCV_FECN(F, P, A, r)		FT_PMA_PER_LANE(F, r, PortSLRcvFECN, u32, 32)
#define FT_PMA_SL_RCV_BECN(F, P, A, r)		FT_PMA_PER_LANE(F, r, PortSLRcvBECN, u32, 32)
#define FT_PMA_XMIT_DATA_SL(F, P, A, r)		FT_PMA_PER_LANE(F, r, XmtDataSL, u32, 32)
#define FT_PMA_RCV_DATA_SL(F, P, A, r)		FT_PMA_PER_LANE(F, r, RcvDataSL, u32, 32)

#endif
