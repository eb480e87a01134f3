// SPDX-License-Identifier: GPL-2.0
/*
 * usage: stress-cycles MODULE COUNT
 *
 * Load, enable, disable and unload, with a filter, a hist trigger, an instance
 * and perf attached. One process does it all, since starting one in the debug
 * guest takes as long as a cycle.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CPUS		2
#define PATIENCE_MS	300000
#define PERF_BYTES	((size_t)getpagesize() * 2)
/* Each event costs a round of code patching, so only this often are all enabled. */
#define THOROUGH_EVERY	25

#define PACKETS		"events/hfi_trace/input_rocehdr/"
#define INSTANCE	"instances/cycles/"
#define HIST		"hist:keys=op,qpn:size=128 if len > 0"

static long cycle;
static struct pollfd perf[CPUS];
static void *perf_rings[CPUS];

static void must(bool ok, const char *what)
{
	if (!ok)
		err(1, "cycle %ld: %s", cycle, what);
}

static void put(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY);

	must(fd >= 0 && write(fd, text, strlen(text)) > 0, path);
	close(fd);
}

static void by_enable(bool on)
{
	static const char *const paths[][6] = {
		{ PACKETS "enable", "events/hfi_trace/poll_idle_end/enable",
		  "events/mad_decode/mad_send/enable", "events/oa_reason/oa_report/enable",
		  "events/verbs_trace/qp_modify/enable" },
		{ "events/hfi_trace/enable", "events/mad_decode/enable", "events/oa_reason/enable",
		  "events/verbs_trace/enable" },
	};

	for (const char *const *path = paths[cycle % THOROUGH_EVERY == 0]; *path; path++)
		put(*path, on ? "1" : "0");
}

static void by_trigger(bool on)
{
	put(PACKETS "trigger", on ? HIST : "!" HIST);
}

static void by_instance(bool on)
{
	if (on) {
		must(!mkdir(INSTANCE, 0700) || errno == EEXIST, INSTANCE);
		put(INSTANCE PACKETS "filter", "op < 0x20");
	}
	/* Removing an instance disables its events. */
	if (!on && cycle % THOROUGH_EVERY == 1)
		must(!rmdir(INSTANCE), INSTANCE);
	else
		put(INSTANCE PACKETS "enable", on ? "1" : "0");
}

static unsigned long event_id(void)
{
	int fd = open(PACKETS "id", O_RDONLY);
	char text[16] = "";

	must(fd >= 0 && read(fd, text, sizeof(text) - 1) > 0, PACKETS "id");
	close(fd);
	return strtoul(text, NULL, 10);
}

/* As "perf record -a" does it. */
static void by_perf(bool on)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT, .size = sizeof(attr), .config = event_id(),
		.sample_period = 1, .sample_type = PERF_SAMPLE_RAW, .wakeup_events = 1,
	};

	for (int cpu = 0; cpu < CPUS; cpu++) {
		if (!on) {
			munmap(perf_rings[cpu], PERF_BYTES);
			close(perf[cpu].fd);
			continue;
		}
		perf[cpu].fd = (int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, 0);
		perf[cpu].events = POLLIN;
		must(perf[cpu].fd >= 0, "perf_event_open");
		perf_rings[cpu] = mmap(NULL, PERF_BYTES, PROT_READ, MAP_SHARED, perf[cpu].fd, 0);
		must(perf_rings[cpu] != MAP_FAILED, "mapping perf's ring");
	}
}

static bool unload(void)
{
	return !syscall(SYS_delete_module, "fieldtrace", O_NONBLOCK);
}

static void run_cycle(const char *module)
{
	static void (*const holders[])(bool on) = { by_enable, by_perf, by_trigger, by_instance };
	const long count = sizeof(holders) / sizeof(*holders);
	int fd = open(module, O_RDONLY);

	must(fd >= 0 && !syscall(SYS_finit_module, fd, "", 0), module);
	close(fd);
	put(PACKETS "filter", "qpn != 0x123 && dev ~ \"v*\"");
	/* Each holder has its turn at being the first, and at being the last. */
	for (long i = 0; i < count; i++)
		holders[(cycle + i) % count](true);
	put("/sys/module/fieldtrace/parameters/only_dev", "v0,v1");
	if (poll(perf, CPUS, PATIENCE_MS) < 1)
		errx(1, "cycle %ld: no packet was sampled", cycle);
	for (long i = 0; i < count; i++) {
		if (unload() || errno != EWOULDBLOCK)
			errx(1, "cycle %ld: removing the module was not refused", cycle);
		holders[(cycle + i) % count](false);
	}
	must(unload(), "removing the module");
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: stress-cycles MODULE COUNT");
	must(!chdir("/sys/kernel/tracing"), "tracefs");
	while (cycle < strtol(argv[2], NULL, 10)) {
		run_cycle(argv[1]);
		if (++cycle % THOROUGH_EVERY == 0)
			dprintf(STDOUT_FILENO, "# %ld cycles\n", cycle);
	}
	must(!rmdir(INSTANCE) || errno == ENOENT, INSTANCE);
	return 0;
}
