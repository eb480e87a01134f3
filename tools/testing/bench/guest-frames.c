// SPDX-License-Identifier: GPL-2.0
/* RoCE v2 frames from a packet socket, which can choose how much of an skb is linear. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <err.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <linux/virtio_net.h>
#include <net/if.h>
#include <stdint.h>
#include <string.h>

#include "tools/testing/bench/guest-frames.h"

enum { UDP = 8, BTH = 12, RETH = 16, ICRC = 4, RC_RDMA_WRITE_ONLY = 0x0a, QPN = 0x12 };

static struct {
	struct virtio_net_hdr hint;
	uint8_t bytes[8192];
} frame;
static size_t frame_len;
static uint8_t *psn_at;
static int packet_socket;

static uint8_t *put16(uint8_t *p, uint16_t value)
{
	return mempcpy(p, &(uint16_t){ htons(value) }, sizeof(value));
}

static uint8_t *put_ipv4(uint8_t *p, size_t udp_len)
{
	p = put16(put16(put16(p, ETH_P_IP), 0x4500), 20 + udp_len);
	p = put16(p + 4, 64 << 8 | IPPROTO_UDP) + 2;
	inet_pton(AF_INET, "192.0.2.1", p);
	inet_pton(AF_INET, "192.0.2.2", p + 4);
	return p + 8;
}

static uint8_t *put_ipv6(uint8_t *p, size_t udp_len)
{
	p = put16(put16(put16(p, ETH_P_IPV6), 0x6000) + 2, udp_len);
	p = put16(p, IPPROTO_UDP << 8 | 64);
	inet_pton(AF_INET6, "2001:db8::1", p);
	inet_pton(AF_INET6, "2001:db8::2", p + 16);
	return p + 32;
}

void frames_open(const char *device, const char *network, size_t payload, size_t linear)
{
	struct sockaddr_ll address = { .sll_family = AF_PACKET, .sll_ifindex = if_nametoindex(device) };
	size_t udp_len = UDP + BTH + RETH + payload + ICRC;
	/* To and from nobody, so that the receiver drops it as soon as it has been seen. */
	uint8_t *p = mempcpy(frame.bytes, "\2\0\0\0\0\2\2\0\0\0\0\1", 2UL * ETH_ALEN);
	int on = 1;

	if (!strcmp(network, "vlan"))
		p = put16(put16(p, ETH_P_8021Q), 3 << 13 | 100);
	p = strcmp(network, "ipv6") ? put_ipv4(p, udp_len) : put_ipv6(p, udp_len);
	frame_len = sizeof(frame.hint) + (p - frame.bytes) + udp_len;
	if (frame_len > sizeof(frame))
		errx(2, "the payload is too long");
	p = put16(put16(put16(p, 49152), 4791), udp_len) + 2;
	p = put16(put16(p, RC_RDMA_WRITE_ONLY << 8), 0xffff);
	psn_at = put16(p + 2, QPN);
	frame.hint.hdr_len = linear;

	packet_socket = socket(AF_PACKET, SOCK_RAW, 0);
	if (setsockopt(packet_socket, SOL_PACKET, PACKET_VNET_HDR, &on, sizeof(on)) ||
	    bind(packet_socket, (struct sockaddr *)&address, sizeof(address)))
		err(1, "%s", device);
}

void frames_send(int count)
{
	static uint32_t psn;

	while (count--) {
		memcpy(psn_at, &(uint32_t){ htonl(psn++ & 0xffffff) }, sizeof(psn));
		if (send(packet_socket, &frame, frame_len, 0) < 0)
			err(1, "send");
	}
}
