// SPDX-License-Identifier: GPL-2.0
/*
 * Prints the hundredths of a nanosecond that one operation took in the
 * quickest batch, which under QEMU's -icount are hundredths of an instruction.
 *
 *	guest-timer udp FROM TO			send a datagram and receive it
 *	guest-timer read FILE			read a line
 *	guest-timer roce NETWORK PAYLOAD LINEAR	send a frame from v0; see guest-frames.h
 *
 * "guest-timer flood COUNT" only sends so many frames, each a 1 KB WRITE over IPv4.
 */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tools/testing/bench/guest-frames.h"

static int sender, receiver;

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static int udp_socket(const char *text, struct sockaddr_in *address)
{
	int fd = socket(AF_INET, SOCK_DGRAM, 0);

	*address = (struct sockaddr_in){ .sin_family = AF_INET, .sin_port = htons(9000) };
	if (inet_pton(AF_INET, text, &address->sin_addr) != 1 ||
	    bind(fd, (struct sockaddr *)address, sizeof(*address)))
		err(1, "%s", text);
	return fd;
}

/* A batch returns how many operations it did, and adds the time that they took. */
static int udp_batch(long long *time)
{
	char data[64] = "";
	long long start;
	int count;

	/* One that is never read moves the allocator on, or every batch might meet a slab's end. */
	if (send(receiver, data, sizeof(data), 0) < 0)
		err(1, "udp");
	start = now();
	for (count = 0; count < 50; count++)
		if (send(sender, data, sizeof(data), 0) < 0 || recv(receiver, data, sizeof(data), 0) < 0)
			err(1, "udp");
	*time += now() - start;
	return count;
}

static int roce_batch(long long *time)
{
	const int count = 200;
	long long start = now();

	frames_send(count);
	*time += now() - start;
	return count;
}

static int number(const char *text)
{
	return (int)strtol(text, NULL, 10);
}

static int read_batch(long long *time)
{
	static char text[65536];
	int lines = 0;

	while (lines < 100) {
		long long start = now();
		ssize_t len = read(receiver, text, sizeof(text));

		*time += now() - start;
		if (len <= 0)
			err(1, "read");
		while (len--)
			lines += text[len] == '\n';
	}
	return lines;
}

int main(int argc, char **argv)
{
	int (*batch)(long long *time) = read_batch;
	long long best = LLONG_MAX;
	struct sockaddr_in from, to;

	if (argc == 3 && !strcmp(argv[1], "flood")) {
		frames_open("v0", "ipv4", 1024, 0);
		frames_send(number(argv[2]));
		return 0;
	}
	if (argc == 4 && !strcmp(argv[1], "udp")) {
		batch = udp_batch;
		sender = udp_socket(argv[2], &from);
		receiver = udp_socket(argv[3], &to);
		if (connect(sender, (struct sockaddr *)&to, sizeof(to)) ||
		    connect(receiver, (struct sockaddr *)&from, sizeof(from)))
			err(1, "connect");
	} else if (argc == 3 && !strcmp(argv[1], "read")) {
		receiver = open(argv[2], O_RDONLY | O_NONBLOCK);
	} else if (argc == 5 && !strcmp(argv[1], "roce")) {
		batch = roce_batch;
		frames_open("v0", argv[2], number(argv[3]), number(argv[4]));
	} else {
		errx(2, "usage: guest-timer udp FROM TO | read FILE | roce NETWORK PAYLOAD LINEAR | flood COUNT");
	}

	for (int i = 0; i < 30; i++) {
		long long time = 0;
		int count = batch(&time);

		if (time * 100 / count < best)
			best = time * 100 / count;
	}
	printf("%lld\n", best);
	return 0;
}
