/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the flows need of one packet, copied out since its item does not last.
 *
 * An opcode's upper three bits are its transport and the lower five its
 * operation. The values are those of the kernel's include/rdma/ib_pack.h.
 */
#ifndef FIELDTRACE_ANALYSIS_PACKET_H
#define FIELDTRACE_ANALYSIS_PACKET_H

#include "tools/lib/analysis/base/state.h"

#define MASK_24		0xffffff
#define MTU_MIN		256
#define MTU_MAX		8192	/* Omni-Path's; InfiniBand and RoCE stop at 4,096 */
#define PAYLOAD_UNKNOWN	0xffff
/* Eight times a prime: it keeps an address's alignment, and tells most addresses apart. */
#define ADDRESS_MODULUS	65528

enum transport { TRANSPORT_NONE, TRANSPORT_RC, TRANSPORT_UC, TRANSPORT_RD, TRANSPORT_UD,
		 TRANSPORT_XRC };

/* What an operation is, and where its packet stands in its message. */
enum {
	IS_SEND = 1 << 0,
	IS_WRITE = 1 << 1,
	IS_READ = 1 << 2,
	IS_ATOMIC = 1 << 3,	/* also FLUSH and ATOMIC_WRITE: one packet with a reply of its own */
	IS_READ_REPLY = 1 << 4,
	IS_ACK = 1 << 5,	/* ACKNOWLEDGE or ATOMIC_ACKNOWLEDGE */
	BEGINS = 1 << 6,	/* FIRST or ONLY */
	ENDS = 1 << 7,		/* LAST or ONLY */
	USES_BUFFER = 1 << 8,	/* it takes a receive buffer: a SEND, or a WRITE's immediate */

	ANY_REQUEST = IS_SEND | IS_WRITE | IS_READ | IS_ATOMIC,
};

enum { OP_ACKNOWLEDGE = 0x11, OP_COMPARE_SWAP = 0x13, OP_FETCH_ADD = 0x14 };

extern const u16 operation_traits[32];

static inline unsigned int operation_of(u8 opcode)
{
	return opcode & 0x1f;
}

static inline unsigned int traits_of(u8 opcode)
{
	return operation_traits[operation_of(opcode)];
}

/* An AETH's syndrome: its upper bits are FT_SYN_ACK, FT_SYN_RNR or FT_SYN_NAK. */
enum { SYN_SEQUENCE_NAK = 0x60, SYN_INVALID_REQUEST, SYN_ACCESS_ERROR, SYN_OPERATIONAL_ERROR };

static inline bool is_rnr(u8 syndrome)
{
	return syndrome >> 5 == FT_SYN_RNR;
}

/* Any NAK, RNR included. */
static inline bool is_refusal(u8 syndrome)
{
	return is_rnr(syndrome) || syndrome >> 5 == FT_SYN_NAK;
}

/* Requests and replies are numbered apart, so they also index a view's two sequences. */
enum role {
	ROLE_REQUEST,
	ROLE_REPLY,
	ROLE_DATAGRAM,
	ROLE_NOTICE,		/* a CNP */
	ROLE_UNFOLLOWED,	/* RD or DC, TID RDMA, and manufacturers' own opcodes */
};

enum icrc_state { ICRC_UNCHECKED, ICRC_RIGHT, ICRC_WRONG };

/* It has no holes, and is compared as bytes. */
struct flow_key {
	struct endpoint ends[2];	/* source, then destination */
	u32 overlay;
	u32 qpn;			/* at the destination */
};

struct packet {
	struct flow_key key;
	struct sniffer *sniffer;
	struct flow *likely;	/* a guess at its flow, or NULL */
	struct moment at;
	s64 placed;
	u32 hash;		/* of key, only while it waits in intake.c's queue */
	u32 psn;
	u32 rkey;		/* of a RETH or AtomicETH; a datagram's source QP; an AETH's MSN */
	u32 length;		/* of a RETH */
	u32 bytes;
	u16 payload;		/* without padding; or PAYLOAD_UNKNOWN */
	u16 address;		/* the remote address, modulo ADDRESS_MODULUS */
	u16 ip_id;
	u16 sport;
	u16 traits;
	u16 vlan;
	u8 role, transport, op, syn;
	u8 icrc;
	u8 pcp, dscp;
	bool out;		/* it was seen leaving a host */
	bool described;		/* its extension headers are whole */
	bool asks;		/* for an acknowledgement */
	bool marked;		/* ECN CE or FECN */
	bool notice;		/* a CNP, or BECN */
	u8 macs[12];		/* zero if not captured */
};

static inline u32 packet_msn(const struct packet *packet)
{
	return packet->rkey;
}

static inline bool is_plain_ack(const struct packet *packet)
{
	return operation_of(packet->op) == OP_ACKNOWLEDGE && packet->described &&
	       !is_refusal(packet->syn);
}

/* Fills in all but sniffer, likely, at and hash. False if the packet has no BTH. */
bool packet_read(const struct item *item, struct packet *packet);

/* A PSN is unwrapped into an s64 near one seen before. 24 bits decide, on Omni-Path too. */
static inline s64 psn_unwrap(s64 near, s64 psn)
{
	return near + ((s32)((u32)(psn - near) << 8) >> 8);
}

/* A READ takes one PSN for each packet of its reply, and one even if it is empty. */
static inline u32 read_span(u32 length, u32 mtu)
{
	return length ? (length - 1) / mtu + 1 : 1;
}

#endif
