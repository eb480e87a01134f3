// SPDX-License-Identifier: GPL-2.0
/*
 * usage: churn PACKETS EXCHANGES
 *
 * Writes a pcap of that many RoCE v2 packets, 10 us apart, to standard output.
 * 1,000 connections run at a time. Each is made through the CM with a peer and
 * QPs that were never used before, carries about EXCHANGES requests with their
 * ACKs, and is closed. One in 100 draws a NAK, and one in 1,000 is abandoned
 * with its last request unanswered.
 */
#include <err.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AT_A_TIME	1000
#define HOST		0x0a000001
#define FIRST_PEER	0x0b000000
#define START_SECOND	1700000000
#define RESENDS		8

/* IBA 9.2.1, 9.7.5.1 and 16.7.3. */
enum { RC_SEND_ONLY = 0x04, RC_ACKNOWLEDGE = 0x11, UD_SEND_ONLY = 0x64 };
enum { ACK = 0x1f, SEQUENCE_NAK = 0x60 };
enum { REQ = 0x10, REP = 0x13, RTU = 0x14, DREQ = 0x15, DREP = 0x16 };
enum { DETH_BYTES = 8, MAD_HEADER_BYTES = 24, MAD_BYTES = 256, PAYLOAD_BYTES = 1024 };

struct connection {
	uint32_t number;	/* from 1; 0 for none */
	uint32_t psn, last_psn;
	unsigned int resends;
};

static unsigned long long packets;

static uint8_t *put(uint8_t *p, uint64_t value, int bytes)
{
	while (bytes--)
		*p++ = value >> 8 * bytes;
	return p;
}

static uint32_t qpn_of(const struct connection *c, bool at_peer)
{
	return 0x100 + (2 * c->number + at_peer) % 0xfff000;
}

static void send_packet(const struct connection *c, bool from_peer, uint8_t op, uint32_t qpn, uint32_t psn,
			const uint8_t *rest, size_t len)
{
	size_t udp = 8 + 12 + len + (op == RC_SEND_ONLY ? PAYLOAD_BYTES : 0) + 4;
	uint32_t peer = FIRST_PEER + c->number % 0xffffff;
	uint32_t record[4] = { START_SECOND + packets / 100000, packets % 100000 * 10, 54 + len, 34 + udp };
	uint8_t frame[54], *p = frame;

	p = put(put(put(p, 0x020000000001, 6), 0x020000000002, 6), 0x0800, 2);
	p = put(put(put(put(p, 0x4500, 2), 20 + udp, 2), 0x4000, 4), 0x40110000, 4);
	p = put(put(p, from_peer ? peer : HOST, 4), from_peer ? HOST : peer, 4);
	p = put(put(put(put(p, 0xc000, 2), 4791, 2), udp, 2), 0, 2);
	p = put(put(put(p, op, 1), 0xffff, 3), qpn, 4);
	put(p, (uint32_t)(op == RC_SEND_ONLY) << 31 | psn, 4);
	fwrite_unlocked(record, sizeof(record), 1, stdout);
	fwrite_unlocked(frame, sizeof(frame), 1, stdout);
	if (len)
		fwrite_unlocked(rest, len, 1, stdout);
	packets++;
}

static void send_cm(const struct connection *c, uint16_t message)
{
	uint8_t bytes[DETH_BYTES + MAD_BYTES] = {}, *p = put(put(bytes, 0x80010000, 4), 1, 4);
	uint8_t *data = p + MAD_HEADER_BYTES;
	bool from_peer = message == REP || message == DREP;

	p = put(put(p, 0x01070203, 4), 0, 4);
	put(put(put(p, message >= DREQ, 4), c->number, 4), message, 2);
	put(put(data, c->number, 4), message == REQ ? 0 : c->number, 4);
	if (message == REQ)
		put(data + 32, qpn_of(c, false), 3);
	else if (message == REP)
		put(data + 12, qpn_of(c, true), 3);
	else if (message == DREQ)
		put(data + 8, qpn_of(c, true), 3);
	send_packet(c, from_peer, UD_SEND_ONLY, 1, packets & 0xffffff, bytes, sizeof(bytes));
}

static void send_request(const struct connection *c)
{
	send_packet(c, false, RC_SEND_ONLY, qpn_of(c, true), c->psn, NULL, 0);
}

static void send_reply(const struct connection *c, uint8_t syndrome)
{
	uint8_t aeth[4];

	put(put(aeth, syndrome, 1), c->psn + (syndrome == ACK), 3);
	send_packet(c, true, RC_ACKNOWLEDGE, qpn_of(c, false), c->psn, aeth, sizeof(aeth));
}

static void take_turn(struct connection *c, unsigned int exchanges)
{
	static uint32_t made;

	if (!c->number) {
		*c = (struct connection){ .number = ++made, .last_psn = 1 + random() % (2 * exchanges) };
		send_cm(c, REQ);
		send_cm(c, REP);
		send_cm(c, RTU);
	} else if (c->psn < c->last_psn) {
		send_request(c);
		if (!c->psn && c->number % 100 == 1) {
			send_reply(c, SEQUENCE_NAK);
			send_request(c);
		}
		send_reply(c, ACK);
		c->psn++;
	} else if (c->number % 1000) {
		send_cm(c, DREQ);
		send_cm(c, DREP);
		c->number = 0;
	} else {
		send_request(c);
		if (++c->resends == RESENDS)
			c->number = 0;
	}
}

int main(int argc, char **argv)
{
	static const struct {
		uint32_t magic;
		uint16_t major, minor;
		uint32_t zone, accuracy, snap_length, link_type;
	} header = { 0xa1b2c3d4, 2, 4, 0, 0, 65535, 1 };
	static struct connection connections[AT_A_TIME];
	static char buffer[1 << 16];
	unsigned long long wanted = argc == 3 ? strtoull(argv[1], NULL, 10) : 0;
	int exchanges = argc == 3 ? atoi(argv[2]) : 0;

	if (!wanted || exchanges <= 0)
		errx(2, "usage: churn PACKETS EXCHANGES");
	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	fwrite(&header, sizeof(header), 1, stdout);
	for (unsigned int turn = 0; packets < wanted; turn++)
		take_turn(&connections[turn % AT_A_TIME], exchanges);
	return fflush(stdout) ? 1 : 0;
}
