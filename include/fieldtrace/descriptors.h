/* SPDX-License-Identifier: GPL-2.0 */
/* What a caller says about the bytes that it hands to fieldtrace. */
#ifndef FIELDTRACE_DESCRIPTORS_H
#define FIELDTRACE_DESCRIPTORS_H

#include <linux/types.h>

/* Room for any PCI or network device name, with its NUL. */
#define FIELDTRACE_NAME_SIZE	16

/* Flags of the packet and MAD calls. */
#define FIELDTRACE_IN		0x00	/* received */
#define FIELDTRACE_OUT		0x01	/* sent */
#define FIELDTRACE_SC4		0x10	/* 9B: the fifth SC bit, which is not in the packet */

/**
 * enum fieldtrace_link - which header a port's packets begin with
 * @FIELDTRACE_LINK_IB: an InfiniBand LRH
 * @FIELDTRACE_LINK_9B: an Omni-Path 9B LRH
 * @FIELDTRACE_LINK_16B: an Omni-Path 16B header
 * @FIELDTRACE_LINK_ROCE_V1: the GRH of a RoCE v1 packet
 * @FIELDTRACE_LINK_ROCE_V2: the IPv4 or IPv6 header of a RoCE v2 packet
 * @FIELDTRACE_LINK_ETHERNET: an Ethernet header; frames that are not RoCE are ignored
 *
 * Recordings hold these numbers, so they never change.
 */
enum fieldtrace_link {
	FIELDTRACE_LINK_IB = 0,
	FIELDTRACE_LINK_9B = 2,
	FIELDTRACE_LINK_16B = 3,
	FIELDTRACE_LINK_ROCE_V1 = 4,
	FIELDTRACE_LINK_ROCE_V2 = 5,
	FIELDTRACE_LINK_ETHERNET = 6,
};

/**
 * struct fieldtrace_port - where packets pass
 * @dev: the device's name, padded with NULs
 * @link: an &enum fieldtrace_link
 * @port: the port number, from 1
 *
 * Fill it with an initialiser or with fieldtrace_port_init().
 */
struct fieldtrace_port {
	char dev[FIELDTRACE_NAME_SIZE];
	__u8 link;
	__u8 port;
};

/**
 * struct fieldtrace_mad_path - where a MAD comes from and goes to
 * @dev: the RDMA device's name
 * @port: the port number
 * @slid: the sender's LID
 * @dlid: the receiver's LID
 * @sqpn: the sender's QP number
 * @sgid: the sender's GID
 * @dgid: the receiver's GID
 *
 * Leave what is not known zero, and it is not shown.
 */
struct fieldtrace_mad_path {
	const char *dev;
	__u32 port;
	__u32 slid;
	__u32 dlid;
	__u32 sqpn;
	__u8 sgid[16];
	__u8 dgid[16];
};

/**
 * struct fieldtrace_oa_stream - an Intel OA stream
 * @dev: the GPU's name, padded with NULs
 * @version: the graphics version times 100, such as 1255; 0 if not known
 * @report_size: bytes in one report of the stream's format
 * @header_bits: 32 or 64, the width of the format's report header
 * @number: tells it from the GPU's other streams, whether open or since closed
 */
struct fieldtrace_oa_stream {
	char dev[FIELDTRACE_NAME_SIZE];
	__u16 version;
	__u16 report_size;
	__u8 header_bits;
	__u32 number;
};

/**
 * enum fieldtrace_oa_loss - what an OA unit dropped
 * @FIELDTRACE_OA_REPORT_LOST: one report or more
 * @FIELDTRACE_OA_BUFFER_LOST: the whole buffer
 */
enum fieldtrace_oa_loss {
	FIELDTRACE_OA_REPORT_LOST = 1,
	FIELDTRACE_OA_BUFFER_LOST = 2,
};

#endif
