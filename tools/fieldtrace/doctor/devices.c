// SPDX-License-Identifier: GPL-2.0
/* What can be seen of each RDMA device, which depends on who builds its packets. */
#include <glob.h>

#include "tools/fieldtrace/doctor/doctor.h"
#include "tools/lib/util/util.h"

#define DEVICES		"/sys/class/infiniband"

/* What ib_core shows of every device. */
#define VERBS		"QPs and their errors"

/* node_type begins with the number of an enum rdma_node_type. */
#define NODE_IWARP	4

static char *driver_of(const char *name)
{
	char *link = xasprintf(DEVICES "/%s/device/driver", name), *target = realpath(link, NULL);
	char *driver = xasprintf("%s", target ? basename(target) : "unknown driver");

	free(target);
	free(link);
	return driver;
}

static void describe_hardware(const char *name)
{
	char *driver = driver_of(name), *word = shell_word(name);
	bool roce = !strcmp(first_line(DEVICES "/%s/ports/1/link_layer", name), "Ethernet");

	if (exists(MODULE_DIR "/holders/%s", driver)) {
		say(FINE, name, "%s, which calls fieldtrace itself: packet headers, " VERBS ", MADs and polls",
		    driver);
	} else if (!strcmp(driver, "hfi1")) {
		say(NOTE, name, "stock hfi1: " VERBS ", MADs and polls; packet headers through its own events");
		mend("sudo trace-cmd record -e hfi1_ibhdrs -e mad_decode -e verbs_trace");
	} else if (!strncmp(driver, "mlx", 3)) {
		say(NOTE, name, "%s, %s: " VERBS ", MADs and the kernel's polls; packets are built in hardware, so capture them",
		    driver, roce ? "RoCE" : "InfiniBand");
		mend("sudo tcpdump -U -i %s -w - | fieldtrace report -   # libpcap needs RDMA support", word);
		if (!strncmp(driver, "mlx5", 4))
			say(NOTE, name, "QPs made through DEVX bypass ib_core and are not seen; run UCX with UCX_IB_MLX5_DEVX=no");
	} else {
		say(NOTE, name, "%s, %s: " VERBS ", MADs and the kernel's polls; no packets, but from a switch's mirror port",
		    driver, roce ? "RoCE" : "InfiniBand");
	}
	free(word);
	free(driver);
}

static void describe(const char *name)
{
	if (strtol(first_line(DEVICES "/%s/node_type", name), NULL, 10) == NODE_IWARP)
		say(NOTE, name, "iWARP, which has neither InfiniBand headers nor MADs: " VERBS ", and the kernel's polls");
	else if (*first_line(DEVICES "/%s/parent", name))
		say(FINE, name, "Soft-RoCE on %s: packet headers, " VERBS ", MADs and the kernel's polls",
		    first_line(DEVICES "/%s/parent", name));
	else
		describe_hardware(name);
}

void check_devices(void)
{
	glob_t found;

	if (glob(DEVICES "/*", 0, NULL, &found)) {
		say(NOTE, "devices", "no RDMA device; RoCE that passes through a network device is still seen");
		mend("sudo rdma link add rxe0 type rxe netdev eth0   # for Soft-RoCE, with your interface");
		return;
	}
	for (size_t i = 0; i < found.gl_pathc; i++)
		describe(basename(found.gl_pathv[i]));
	globfree(&found);
}
