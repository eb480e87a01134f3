/* SPDX-License-Identifier: GPL-2.0 */
/* The names of values in MADs. render.c alone includes this, and folds it into its code. */
#ifndef FIELDTRACE_MAD_NAMES_H
#define FIELDTRACE_MAD_NAMES_H

#include "mad_decode/fields.h"

/* A scoped value is the base version, the class, then the field's 16 bits. */
#define SCOPE			.scope = offsetof(struct ft_mad_rec, base_ver)
#define EVERY_CLASS(v, s)	FT_NAME_ANY(v, 0xffff0000, s)
#define IN_CLASS(class, v, any, s)						\
	FT_NAME_ANY(0x01000000 | FT_CLASS_##class << 16 | (v), any, s)
#define SMP(v, s)		IN_CLASS(SMP, v, (FT_CLASS_SMP ^ FT_CLASS_DIRECTED) << 16, s)
#define SA(v, s)		IN_CLASS(SA, v, 0, s)
/* Omni-Path's SA has attributes of its own, but the same methods and statuses. */
#define ANY_SA(v, any, s)	FT_NAME_ANY(FT_CLASS_SA << 16 | (v), 0xff000000 | (any), s)

const struct ft_names ft_mad_class_names = {
	FT_ROWS(FT_NAME(FT_CLASS_PMA, "PerfMgt"), FT_NAME(FT_CLASS_CM, "CM"),
		FT_NAME(FT_CLASS_SMP, "SubnLID"), FT_NAME(FT_CLASS_DIRECTED, "SubnDirected"),
		FT_NAME(FT_CLASS_SA, "SubnAdm"), FT_NAME(0x05, "BM"), FT_NAME(0x06, "DevMgt"),
		FT_NAME(0x08, "SNMP"), FT_NAME(0x10, "DevAdm"), FT_NAME(0x11, "BootMgt"),
		FT_NAME(0x12, "BIS"), FT_NAME(0x21, "CongestionMgt"),
		FT_NAME_ANY(0x30, 0x0f, "Vendor"), FT_NAME_ANY(0x40, 0x0f, "Vendor"),
		FT_NAME(0x09, "Vendor"), FT_NAME_ANY(0x0a, 1, "Vendor"), FT_NAME_ANY(0x0c, 3, "Vendor")),
};

#define COMMON_METHODS(ROW)							\
	ROW(FT_METHOD_GET, "Get"), ROW(FT_METHOD_GET_RESP, "GetResp"),		\
	ROW(FT_METHOD_SET, "Set"), ROW(FT_METHOD_SEND, "Send"),			\
	ROW(FT_METHOD_TRAP, "Trap"), ROW(0x06, "Report"), ROW(0x86, "ReportResp"),	\
	ROW(FT_METHOD_TRAP_REPRESS, "TrapRepress")

static const struct ft_names common_method_names = { FT_ROWS(COMMON_METHODS(FT_NAME)) };

const struct ft_names ft_mad_method_names = {
	SCOPE,
	FT_ROWS(COMMON_METHODS(EVERY_CLASS),
		ANY_SA(0x12, 0, "GetTable"), ANY_SA(0x92, 0, "GetTableResp"),
		ANY_SA(0x13, 0, "GetTraceTable"), ANY_SA(0x14, 0, "GetMulti"),
		ANY_SA(0x94, 0, "GetMultiResp"), ANY_SA(0x15, 0, "Delete"),
		ANY_SA(0x95, 0, "DeleteResp")),
};

#define DETAIL_NAME(event, class, attr, name, TABLE)	IN_CLASS(class, attr, 0, name),

const struct ft_names ft_mad_attr_names = {
	SCOPE,
	FT_ROWS(FT_NAMED_DETAILS(DETAIL_NAME)
		IN_CLASS(PMA, 0x1e, 0, "PortSamplesResultExtended"),
		SMP(0x10, "NodeDescription"), SMP(0x11, "NodeInfo"), SMP(0x12, "SwitchInfo"),
		SMP(0x14, "GUIDInfo"), SMP(0x15, "PortInfo"), SMP(0x16, "P_KeyTable"),
		SMP(0x17, "SLtoVLMappingTable"), SMP(0x18, "VLArbitrationTable"),
		SMP(0x19, "LinearForwardingTable"), SMP(0x1a, "RandomForwardingTable"),
		SMP(0x1b, "MulticastForwardingTable"), SMP(0x1c, "LinkSpeedWidthPairsTable"),
		SMP(0x20, "SMInfo"), SMP(0x30, "VendorDiag"),
		SMP(0x31, "LedInfo"), SMP(0x33, "PortInfoExtended"),
		SA(0x11, "NodeRecord"), SA(0x12, "PortInfoRecord"), SA(0x13, "SLtoVLMappingTableRecord"),
		SA(0x14, "SwitchInfoRecord"), SA(0x15, "LinearForwardingTableRecord"),
		SA(0x16, "RandomForwardingTableRecord"), SA(0x17, "MulticastForwardingTableRecord"),
		SA(0x18, "SMInfoRecord"), SA(0x19, "LinkSpeedWidthPairsTableRecord"),
		SA(0x20, "LinkRecord"), SA(0x30, "GuidInfoRecord"),
		SA(0x31, "ServiceRecord"), SA(0x33, "P_KeyTableRecord"), SA(0x35, "PathRecord"),
		SA(0x36, "VLArbitrationTableRecord"), SA(0x38, "MCMemberRecord"),
		SA(0x39, "TraceRecord"), SA(0x3a, "MultiPathRecord"),
		SA(0x3b, "ServiceAssociationRecord"), SA(0xf3, "InformInfoRecord"),
		EVERY_CLASS(0x01, "ClassPortInfo"), EVERY_CLASS(0x02, "Notice"),
		EVERY_CLASS(0x03, "InformInfo")),
};

/* Bit 0 is busy, bit 1 redirect, bits 4:2 a code, and the upper byte the class's own. */
const struct ft_names ft_mad_status_names = {
	SCOPE,
	FT_ROWS(EVERY_CLASS(0x0001, "BUSY"), EVERY_CLASS(0x0002, "REDIRECT"),
		EVERY_CLASS(0x0004, "BAD_VERSION"), EVERY_CLASS(0x0008, "UNSUPPORTED_METHOD"),
		EVERY_CLASS(0x000c, "UNSUPPORTED_ATTRIBUTE"), EVERY_CLASS(0x001c, "INVALID_VALUE"),
		ANY_SA(0x0100, 0, "NO_RESOURCES"), ANY_SA(0x0200, 0, "REQUEST_INVALID"),
		ANY_SA(0x0300, 0, "NO_RECORDS"), ANY_SA(0x0400, 0, "TOO_MANY_RECORDS"),
		ANY_SA(0x0500, 0, "INVALID_GID"), ANY_SA(0x0600, 0, "INSUFFICIENT_COMPONENTS"),
		ANY_SA(0x0700, 0, "REQUEST_DENIED")),
};

static const struct ft_names dir_names = {
	.style = FT_NAME_INSTEAD,
	FT_ROWS(FT_NAME(0, "recv"), FT_NAME(1, "send")),
};

static const struct ft_names defect_names = {
	.style = FT_NAME_INSTEAD,
	FT_ROWS(FT_NAME(FT_MAD_TRUNCATED_DATA, "truncated-data"),
		FT_NAME(FT_MAD_TRUNCATED_HEADER, "truncated-header"),
		FT_NAME(FT_MAD_DECLINED, "declined")),
};

static const struct ft_names rmpp_type_names = {
	FT_ROWS(FT_NAME(1, "DATA"), FT_NAME(2, "ACK"), FT_NAME(3, "STOP"), FT_NAME(4, "ABORT")),
};

const struct ft_names ft_rmpp_status_names = {
	FT_ROWS(FT_NAME(1, "RESOURCES_EXHAUSTED"), FT_NAME(118, "TOTAL_TIME_TOO_LONG"),
		FT_NAME(119, "BAD_LENGTH"), FT_NAME(120, "BAD_SEGMENT"), FT_NAME(121, "BAD_TYPE"),
		FT_NAME(122, "WINDOW_TOO_SMALL"), FT_NAME(123, "SEGMENT_TOO_BIG"),
		FT_NAME(124, "BAD_STATUS"), FT_NAME(125, "UNSUPPORTED_VERSION"),
		FT_NAME(126, "TOO_MANY_RETRIES"), FT_NAME(127, "UNSPECIFIED")),
};

const struct ft_names ft_trap_names = {
	FT_ROWS(FT_NAME(128, "LINK_STATE_CHANGE"), FT_NAME(129, "LOCAL_LINK_INTEGRITY"),
		FT_NAME(130, "BUFFER_OVERRUN"), FT_NAME(131, "FLOW_CONTROL_WATCHDOG"),
		FT_NAME(144, "CAPABILITY_CHANGE"), FT_NAME(145, "SYSTEM_GUID_CHANGE"),
		FT_NAME(256, "BAD_M_KEY"), FT_NAME(257, "BAD_P_KEY"), FT_NAME(258, "BAD_Q_KEY"),
		FT_NAME(259, "BAD_P_KEY_AT_SWITCH")),
};

static const struct ft_names rmpp_flag_names = {
	.style = FT_NAME_FLAGS,
	FT_ROWS(FT_NAME(1, "active"), FT_NAME(2, "first"), FT_NAME(4, "last")),
};

static const struct ft_names counter_width_names = {
	FT_ROWS(FT_NAME(0, "16-bit"), FT_NAME(1, "20-bit"), FT_NAME(2, "24-bit"), FT_NAME(3, "28-bit"),
		FT_NAME(4, "32-bit")),
};

static const struct ft_names sample_status_names = {
	FT_ROWS(FT_NAME(0, "done"), FT_NAME(1, "started"), FT_NAME(2, "running")),
};

/* The second hex digit of these is the VL. */
#define PER_VL(v, s)	FT_NAME_ANY(v, 0x0f00, s)

const struct ft_names ft_counter_select_names = {
	FT_ROWS(FT_NAME(1, "PortXmitData"), FT_NAME(2, "PortRcvData"), FT_NAME(3, "PortXmitPkts"),
		FT_NAME(4, "PortRcvPkts"), FT_NAME(5, "PortXmitWait"),
		PER_VL(0x4000, "PortXmitQueue"), PER_VL(0x4001, "PortXmitDataVL"),
		PER_VL(0x4002, "PortRcvDataVL"), PER_VL(0x4003, "PortXmitPktVL"),
		PER_VL(0x4004, "PortRcvPktVL"),
		FT_NAME(0x4005, "PortLocalPhysicalErrors"), FT_NAME(0x4006, "PortMalformedPktErrors"),
		FT_NAME(0x4007, "PortBufferOverrunErrors"), FT_NAME(0x4008, "PortDLIDMappingErrors"),
		FT_NAME(0x4009, "PortVLMappingErrors"), FT_NAME(0x400a, "PortLoopingErrors"),
		FT_NAME(0x400b, "PortInactiveDiscards"), FT_NAME(0x400c, "PortNeighborMTUDiscards"),
		FT_NAME(0x400d, "PortSwLifetimeLimitDiscards"),
		FT_NAME(0x400e, "PortSwHOQLifetimeLimitDiscards"),
		FT_NAME(0x400f, "PortOpRcvPkts"), FT_NAME(0x4010, "PortOpRcvData"),
		FT_NAME(0x4011, "PortXmitFlowPkts"), FT_NAME(0x4012, "PortRcvFlowPkts"),
		PER_VL(0x4013, "PortVLOpPackets"), PER_VL(0x4014, "PortVLOpData"),
		PER_VL(0x4015, "PortVLXmitFlowCtlUpdateErrors"), PER_VL(0x4016, "PortVLXmitWait"),
		PER_VL(0x4030, "SWPortVLCongestion")),
};

/* 3 defers to the extended transport type, whose one value is XRC. */
static const struct ft_names cm_transport_names = {
	FT_ROWS(FT_NAME(0, "RC"), FT_NAME(1, "UC"), FT_NAME(2, "RD"), FT_NAME(3, "extended")),
};

const struct ft_names ft_mtu_names = {
	FT_ROWS(FT_NAME(1, "256B"), FT_NAME(2, "512B"), FT_NAME(3, "1024B"), FT_NAME(4, "2048B"),
		FT_NAME(5, "4096B")),
};

static const struct ft_names cm_delayed_names = {
	FT_ROWS(FT_NAME(0, "REQ"), FT_NAME(1, "REP"), FT_NAME(2, "LAP")),
};

static const struct ft_names cm_rejected_names = {
	FT_ROWS(FT_NAME(0, "REQ"), FT_NAME(1, "REP"), FT_NAME(2, "other")),
};

const struct ft_names ft_cm_reason_names = {
	FT_ROWS(FT_NAME(1, "NO_QP"), FT_NAME(2, "NO_EEC"), FT_NAME(3, "NO_RESOURCES"),
		FT_NAME(4, "TIMEOUT"), FT_NAME(5, "UNSUPPORTED"), FT_NAME(6, "INVALID_COMM_ID"),
		FT_NAME(7, "INVALID_COMM_INSTANCE"), FT_NAME(8, "INVALID_SERVICE_ID"),
		FT_NAME(9, "INVALID_TRANSPORT_TYPE"), FT_NAME(10, "STALE_CONN"),
		FT_NAME(11, "RDC_NOT_EXIST"), FT_NAME(12, "INVALID_GID"), FT_NAME(13, "INVALID_LID"),
		FT_NAME(14, "INVALID_SL"), FT_NAME(15, "INVALID_TRAFFIC_CLASS"),
		FT_NAME(16, "INVALID_HOP_LIMIT"), FT_NAME(17, "INVALID_PACKET_RATE"),
		FT_NAME(18, "INVALID_ALT_GID"), FT_NAME(19, "INVALID_ALT_LID"),
		FT_NAME(20, "INVALID_ALT_SL"), FT_NAME(21, "INVALID_ALT_TRAFFIC_CLASS"),
		FT_NAME(22, "INVALID_ALT_HOP_LIMIT"), FT_NAME(23, "INVALID_ALT_PACKET_RATE"),
		FT_NAME(24, "PORT_CM_REDIRECT"), FT_NAME(25, "PORT_REDIRECT"),
		FT_NAME(26, "INVALID_MTU"), FT_NAME(27, "INSUFFICIENT_RESP_RESOURCES"),
		FT_NAME(28, "CONSUMER_DEFINED"), FT_NAME(29, "INVALID_RNR_RETRY"),
		FT_NAME(30, "DUPLICATE_LOCAL_COMM_ID"), FT_NAME(31, "INVALID_CLASS_VERSION"),
		FT_NAME(32, "INVALID_FLOW_LABEL"), FT_NAME(33, "INVALID_ALT_FLOW_LABEL"),
		FT_NAME(35, "VENDOR_OPTION_NOT_SUPPORTED")),
};

const struct ft_names ft_cm_sidr_names = {
	FT_ROWS(FT_NAME(0, "SUCCESS"), FT_NAME(1, "UNSUPPORTED"), FT_NAME(2, "REJECT"),
		FT_NAME(3, "NO_QP"), FT_NAME(4, "REDIRECT"), FT_NAME(5, "UNSUPPORTED_VERSION")),
};

#endif
