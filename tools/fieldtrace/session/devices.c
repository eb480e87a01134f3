// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <fcntl.h>
#include <net/if.h>
#include <unistd.h>

#include "tools/fieldtrace/session/devices.h"
#include "tools/lib/util/typed.h"
#include "tools/lib/util/util.h"

#define NETDEVS		"/sys/class/net"
#define LOWER		"lower_"

static void append(struct names *names, const char *name)
{
	names->at = xgrow(names->at, names->count, sizeof(*names->at));
	names->at[names->count++] = xasprintf("%s", name);
}

bool names_have(const struct names *names, const char *name)
{
	for (size_t i = 0; i < names->count; i++)
		if (!strcmp(names->at[i], name))
			return true;
	return false;
}

void names_add(struct names *names, const char *name)
{
	if (!names_have(names, name))
		append(names, name);
}

void names_free_all(struct names *names)
{
	for (size_t i = 0; i < names->count; i++)
		free(names->at[i]);
	free(names->at);
	*names = (struct names){};
}

struct names names_in(const char *format, ...)
{
	const struct dirent *entry;
	struct names names = {};
	va_list args;
	DIR *folder;
	char *path;

	va_start(args, format);
	path = xvasprintf(format, args);
	va_end(args);
	folder = opendir(path);
	free(path);
	if (!folder)
		return names;
	while ((entry = readdir(folder)))
		if (entry->d_name[0] != '.')
			append(&names, entry->d_name);
	closedir(folder);
	return names;
}

bool read_line(char *line, size_t size, const char *format, ...)
{
	va_list args;
	ssize_t len;
	char *path;
	int fd;

	va_start(args, format);
	path = xvasprintf(format, args);
	va_end(args);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	free(path);
	if (fd < 0)
		return false;
	len = read(fd, line, size - 1);
	close(fd);
	if (len < 0)
		return false;
	line[len] = '\0';
	line[strcspn(line, "\n")] = '\0';
	return true;
}

/* The set grows as it is walked, which reaches every depth. */
static void add_lower_devices(struct names *netdevs)
{
	for (size_t i = 0; i < netdevs->count; i++) {
		struct names files = names_in(NETDEVS "/%s", netdevs->at[i]);

		for (size_t n = 0; n < files.count; n++)
			if (!strncmp(files.at[n], LOWER, strlen(LOWER)))
				names_add(netdevs, files.at[n] + strlen(LOWER));
		names_free_all(&files);
	}
}

void add_port_netdevs(struct names *netdevs, const char *dev, const char *port)
{
	char name[IF_NAMESIZE + 1];

	if (!read_line(name, sizeof(name), RDMA_DEVICES "/%s/ports/%s/gid_attrs/ndevs/0", dev, port))
		return;
	names_add(netdevs, name);
	add_lower_devices(netdevs);
}

static struct names netdevs_of(const char *dev)
{
	struct names ports = names_in(RDMA_DEVICES "/%s/ports", dev), netdevs = {};

	for (size_t i = 0; i < ports.count; i++)
		add_port_netdevs(&netdevs, dev, ports.at[i]);
	names_free_all(&ports);
	return netdevs;
}

/* It is only a warning, since the device may be made while we record. */
static void warn_if_absent(const char *name)
{
	static const char *const folders[] = { RDMA_DEVICES, NETDEVS, "/sys/class/drm", "/sys/bus/pci/devices" };
	struct suggestion suggestion = { .word = name };
	struct names all[ARRAY_SIZE(folders)];
	bool found = false;

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		all[i] = names_in("%s", folders[i]);
		found |= names_have(&all[i], name);
		for (size_t n = 0; n < all[i].count; n++)
			suggestion_offer(&suggestion, all[i].at[n]);
	}
	if (!found) {
		char *message = suggestion_message(&suggestion, "as yet no device is named");

		warnx("%s", message);
		free(message);
	}
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		names_free_all(&all[i]);
}

void add_other_names(struct names *devs)
{
	struct names rdma = names_in(RDMA_DEVICES), others = {};

	for (size_t i = 0; i < devs->count; i++)
		warn_if_absent(devs->at[i]);
	add_lower_devices(devs);
	for (size_t i = 0; i < rdma.count; i++) {
		struct names netdevs = netdevs_of(rdma.at[i]);

		for (size_t n = 0; n < netdevs.count; n++) {
			if (names_have(devs, rdma.at[i]))
				names_add(&others, netdevs.at[n]);
			if (names_have(devs, netdevs.at[n]))
				names_add(&others, rdma.at[i]);
		}
		names_free_all(&netdevs);
	}
	for (size_t i = 0; i < others.count; i++)
		names_add(devs, others.at[i]);
	names_free_all(&others);
	names_free_all(&rdma);
}
