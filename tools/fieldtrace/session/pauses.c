// SPDX-License-Identifier: GPL-2.0
#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tools/fieldtrace/session/pauses.h"
#include "tools/lib/util/table.h"
#include "tools/lib/util/util.h"

/* The kernel writes as many as there are by then, which a change of queues can multiply. */
#define ROOM_FOR(count)	(4 * (size_t)(count) + 65536)

struct netdev {
	char key[IF_NAMESIZE];
	u32 statistics;		/* how many it had when its names were read */
	bool read;
	struct picked {
		u32 index;
		char name[ETH_GSTRING_LEN + 1];
	} *picked;
	size_t count;
};

struct pauses {
	int socket;		/* any will do for the ioctl */
	struct table netdevs;
};

struct pauses *pauses_new(void)
{
	struct pauses *pauses = xcalloc(1, sizeof(*pauses));

	pauses->socket = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	pauses->netdevs = TABLE_OF(struct netdev);
	return pauses;
}

void pauses_free(struct pauses *pauses)
{
	struct netdev *netdev;

	for_each_entry(netdev, &pauses->netdevs)
		free(netdev->picked);
	table_free(&pauses->netdevs);
	close(pauses->socket);
	free(pauses);
}

static bool ask(const struct pauses *pauses, const struct netdev *netdev, void *request)
{
	struct ifreq ifreq = { .ifr_data = request };

	memcpy(ifreq.ifr_name, netdev->key, sizeof(ifreq.ifr_name));
	return !ioctl(pauses->socket, SIOCETHTOOL, &ifreq);
}

/* mlx5 says pause, bnxt pause and pfc, and ice xoff. */
static bool counts_pauses(const char *name)
{
	return strcasestr(name, "pause") || strcasestr(name, "pfc") || strcasestr(name, "xoff");
}

static void pick_names(const struct pauses *pauses, struct netdev *netdev, u32 statistics)
{
	struct ethtool_gstrings *names =
		xreallocarray(NULL, sizeof(*names) + ROOM_FOR(statistics) * ETH_GSTRING_LEN, 1);

	*names = (struct ethtool_gstrings){ ETHTOOL_GSTRINGS, ETH_SS_STATS, statistics };
	free(netdev->picked);
	netdev->picked = NULL;
	netdev->count = 0;
	netdev->statistics = ask(pauses, netdev, names) ? names->len : 0;
	for (u32 i = 0; i < netdev->statistics; i++) {
		struct picked picked = { .index = i };

		memcpy(picked.name, names->data + (size_t)i * ETH_GSTRING_LEN, ETH_GSTRING_LEN);
		if (!counts_pauses(picked.name))
			continue;
		netdev->picked = xgrow(netdev->picked, netdev->count, sizeof(picked));
		netdev->picked[netdev->count++] = picked;
	}
	free(names);
}

void pauses_read(struct pauses *pauses, const char *name,
		 void (*take)(void *context, const char *counter, u64 value), void *context)
{
	struct ethtool_drvinfo driver = { .cmd = ETHTOOL_GDRVINFO };
	struct ethtool_stats *values;
	char key[IF_NAMESIZE] = "";
	struct netdev *netdev;

	memcpy(key, name, strnlen(name, sizeof(key) - 1));
	netdev = table_get(&pauses->netdevs, key, NULL);
	netdev->read = true;
	if (!ask(pauses, netdev, &driver))
		return;
	if (driver.n_stats != netdev->statistics)
		pick_names(pauses, netdev, driver.n_stats);
	if (!netdev->count)
		return;

	values = xreallocarray(NULL, sizeof(*values) + ROOM_FOR(driver.n_stats) * sizeof(u64), 1);
	*values = (struct ethtool_stats){ ETHTOOL_GSTATS, netdev->statistics };
	if (ask(pauses, netdev, values) && values->n_stats == netdev->statistics)
		for (size_t i = 0; i < netdev->count; i++)
			take(context, netdev->picked[i].name, values->data[netdev->picked[i].index]);
	free(values);
}

static bool drop_if_unread(void *entry, void *context __attribute__((unused)))
{
	struct netdev *netdev = entry;
	bool unread = !netdev->read;

	if (unread)
		free(netdev->picked);
	netdev->read = false;
	return unread;
}

void pauses_forget_unread(struct pauses *pauses)
{
	table_remove_if(&pauses->netdevs, drop_if_unread, NULL);
}
