// SPDX-License-Identifier: GPL-2.0
/*
 * Errors in the kernel's own rdma_cma events. Some, such as an address that does not
 * resolve, come before any packet or MAD. The event is cm_event_handler of
 * drivers/infiniband/core/cma_trace.h, and its numbers are enum rdma_cm_event_type.
 */
#include <arpa/inet.h>

#include "tools/lib/analysis/mads/parts.h"

enum { EVENT_REJECTED = 8 };

static const struct {
	const char *name, *meaning;
} errors[] = {
	[1] = { "ADDR_ERROR", "the address could not be resolved, as when nothing answers ARP for it" },
	[3] = { "ROUTE_ERROR", "no path to it was found" },
	[6] = { "CONNECT_ERROR", "the connection could not be completed" },
	[7] = { "UNREACHABLE", "the peer did not answer" },
	[EVENT_REJECTED] = { "REJECTED", "the peer refused the connection" },
	[11] = { "DEVICE_REMOVAL", "its device was removed" },
	[13] = { "MULTICAST_ERROR", "the multicast group could not be joined, or was lost" },
};

struct failure {
	struct failure_key {
		char src[INET6_ADDRSTRLEN + 2], dst[INET6_ADDRSTRLEN + 2];
		u32 port, event;
		s32 status;
	} key;
	u64 count;
	struct moment first;
	s64 last;
};

struct rdma_cm {
	struct table failures;
};

static void init(struct analysis *an)
{
	an->rdma_cm = xcalloc(1, sizeof(*an->rdma_cm));
	an->rdma_cm->failures = TABLE_OF(struct failure);
}

static void release(struct analysis *an)
{
	table_free(&an->rdma_cm->failures);
	free(an->rdma_cm);
}

static bool read_field(const struct item *item, const char *name, struct value *value)
{
	const struct foreign_type *type = item->foreign.type;

	for (unsigned int i = 0; i < type->count; i++)
		if (!strcmp(type->fields[i].name, name))
			return type->read(item, i, value);
	return false;
}

/* From a sockaddr_in or sockaddr_in6, whose family is in the byte order of its host. Returns the port. */
static u16 read_address(const struct item *item, const char *name, char *text)
{
	struct value value;
	unsigned int family;

	if (!read_field(item, name, &value) || value.kind != VALUE_BYTES || value.len < sizeof(struct sockaddr_in6))
		return 0;
	family = value.bytes[0] | value.bytes[1];
	if (family != AF_INET && family != AF_INET6)
		return 0;
	inet_ntop(family, value.bytes + (family == AF_INET ? offsetof(struct sockaddr_in, sin_addr) :
					 offsetof(struct sockaddr_in6, sin6_addr)), text, INET6_ADDRSTRLEN);
	return ft_be16(value.bytes + offsetof(struct sockaddr_in, sin_port));
}

static void add(struct analysis *an, const struct item *item)
{
	struct value event, status;
	struct failure_key key = {};
	struct failure *failure;

	if (item->kind != ITEM_FOREIGN || strcmp(item->foreign.type->system ?: "", "rdma_cma") != 0)
		return;
	an->examined++;
	if (strcmp(item->foreign.type->name, "cm_event_handler") != 0 || !read_field(item, "event", &event) ||
	    !read_field(item, "status", &status) || event.kind > VALUE_SIGNED || status.kind > VALUE_SIGNED ||
	    event.number >= ARRAY_SIZE(errors) || !errors[event.number].name)
		return;
	key.event = event.number;
	key.status = status.number;
	read_address(item, "srcaddr", key.src);
	key.port = read_address(item, "dstaddr", key.dst);
	failure = table_get(&an->rdma_cm->failures, &key, NULL);
	if (!failure->count++)
		failure->first = an->now;
	failure->last = item->time;
}

/* The CM's own messages, if they were recorded too, say more of a refusal. */
static bool is_told_already(const struct analysis *an, const struct failure_key *key)
{
	for (size_t i = 0; key->event == EVENT_REJECTED && i < an->finding_count; i++)
		if (!strcmp(an->findings[i].kind, "cm-rejected") && an->findings[i].dst &&
		    !strcmp(an->findings[i].dst, key->dst))
			return true;
	return false;
}

static void conclude(struct analysis *an)
{
	const struct failure *failure;

	for_each_entry(failure, &an->rdma_cm->failures) {
		const struct failure_key *key = &failure->key;
		struct finding *finding;

		if (is_told_already(an, key))
			continue;
		finding = add_finding(an, SEVERITY_ERROR, "rdma-cm", &failure->first,
				      "%s -> %s port %u: rdma_cm reported %s %s, with status %d: %s",
				      key->src[0] ? key->src : "unknown", key->dst[0] ? key->dst : "unknown",
				      key->port, errors[key->event].name, as_times(failure->count).text,
				      key->status, errors[key->event].meaning);
		finding->size = failure->count;
		finding->last = failure->last;
	}
}

static void forget(struct analysis *an, s64 before)
{
	for (u32 i = an->rdma_cm->failures.count; i--;) {
		const struct failure *failure = table_at(&an->rdma_cm->failures, i);
		struct failure_key key = failure->key;

		if (failure->last < before)
			table_remove(&an->rdma_cm->failures, &key);
	}
}

const struct family rdma_cm_family = {
	.kinds = KIND_BIT(FT_KIND_OTHER),
	.init = init,
	.free = release,
	.add = add,
	.conclude = conclude,
	.forget = forget,
};
