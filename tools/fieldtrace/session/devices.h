/* SPDX-License-Identifier: GPL-2.0 */
/*
 * This machine's devices, from sysfs. One RoCE port has several names: its MADs,
 * QPs and counters bear the RDMA device's, and its packets that of the network
 * device at the bottom of any VLAN or bond.
 */
#ifndef FIELDTRACE_SESSION_DEVICES_H
#define FIELDTRACE_SESSION_DEVICES_H

#include <fieldtrace/base.h>

#define RDMA_DEVICES	"/sys/class/infiniband"

/* A set of strings, which it owns. Start with {}. */
struct names {
	char **at;
	size_t count;
};

void names_add(struct names *names, const char *name);
bool names_have(const struct names *names, const char *name);
void names_free_all(struct names *names);

/* What a folder holds, but for names that begin with a dot. None if it cannot be read. */
struct names names_in(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Puts a small file's first line in @line. False if it cannot be read. */
bool read_line(char *line, size_t size, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Adds the network device of a RoCE port, and those beneath it. */
void add_port_netdevs(struct names *netdevs, const char *dev, const char *port);

/* Adds the other names of each device in @devs, and warns of one that is not here. */
void add_other_names(struct names *devs);

#endif
