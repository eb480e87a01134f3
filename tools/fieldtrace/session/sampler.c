// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>

#include "tools/fieldtrace/session/pauses.h"
#include "tools/fieldtrace/session/sampler.h"
#include "tools/fieldtrace/session/session.h"
#include "tools/lib/record/marker.h"
#include "tools/lib/util/table.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* ib_core answers from its last reading for 10 ms, counted in jiffies. */
#define LIFESPAN	(NSEC_PER_SEC / 50)

struct reading {
	struct reading_key {
		char dev[FT_DEV_MAX];
		char group[16];		/* a folder in sysfs, or a network device */
		char counter[FT_COUNTER_NAME_SIZE];
		u32 port;
	} key;
	u64 value;
	s64 time;
};

struct sampler {
	const struct scope *scope;
	int marker_fd;
	struct table readings;
	struct pauses *pauses;
	struct reading_key at;		/* what is being read */
	pthread_t thread;
	sem_t stop;
};

#define SET_NAME(array, name)	strncpy(array, name, sizeof(array) - 1)

/* One that fell was reset, or wrapped, or is no counter: how far it rose is not known. */
static void take_reading(void *context, const char *counter, u64 value)
{
	struct sampler *sampler = context;
	struct reading_key *key = &sampler->at;
	s64 now = session_now();
	struct reading *last;
	bool added;

	SET_NAME(key->counter, counter);
	last = table_get(&sampler->readings, key, &added);
	if (!added && value > last->value) {
		struct ft_port_counter_rec rec = {
			.port = key->port, .change = value - last->value, .value = value,
			.interval_ns = now - last->time,
		};

		memcpy(rec.counter, key->counter, sizeof(rec.counter));
		ft_marker_write(sampler->marker_fd, &(struct ft_event){
			&ft_type_port_counter, &rec, (const u8 *)key->dev, strlen(key->dev) + 1
		});
	}
	last->value = value;
	last->time = now;
}

static void read_group(struct sampler *sampler, const char *folder, const char *group)
{
	struct names counters = names_in("%s/%s", folder, group);

	SET_NAME(sampler->at.group, group);
	for (size_t i = 0; i < counters.count; i++) {
		const char *name = counters.at[i];
		char line[32];

		/* lifespan is a setting. A counter that the adapter lacks reads "N/A". */
		if (strcmp(name, "lifespan") != 0 &&
		    read_line(line, sizeof(line), "%s/%s/%s", folder, group, name) && isdigit((u8)*line))
			take_reading(sampler, name, strtoull(line, NULL, 10));
	}
	names_free_all(&counters);
}

static void read_port(struct sampler *sampler, const char *dev, const char *port)
{
	char *folder = xasprintf(RDMA_DEVICES "/%s/ports/%s", dev, port);
	struct names netdevs = {};

	sampler->at.port = strtoul(port, NULL, 10);
	read_group(sampler, folder, "hw_counters");
	read_group(sampler, folder, "counters");
	add_port_netdevs(&netdevs, dev, port);
	for (size_t i = 0; i < netdevs.count; i++) {
		SET_NAME(sampler->at.group, netdevs.at[i]);
		pauses_read(sampler->pauses, netdevs.at[i], take_reading, sampler);
	}
	names_free_all(&netdevs);
	free(folder);
}

static void read_device(struct sampler *sampler, const char *dev)
{
	char *folder = xasprintf(RDMA_DEVICES "/%s", dev);
	struct names ports = names_in("%s/ports", folder);

	sampler->at = (struct reading_key){};
	SET_NAME(sampler->at.dev, dev);
	read_group(sampler, folder, "hw_counters");
	for (size_t i = 0; i < ports.count; i++)
		read_port(sampler, dev, ports.at[i]);
	names_free_all(&ports);
	free(folder);
}

static bool was_not_read(void *reading, void *since)
{
	return ((struct reading *)reading)->time < *(s64 *)since;
}

static void read_all(struct sampler *sampler)
{
	struct names devs = names_in(RDMA_DEVICES);
	s64 start = session_now();

	for (size_t i = 0; i < devs.count; i++)
		if (scope_has_dev(sampler->scope, devs.at[i]))
			read_device(sampler, devs.at[i]);
	names_free_all(&devs);
	table_remove_if(&sampler->readings, was_not_read, &start);
	pauses_forget_unread(sampler->pauses);
}

static bool told_to_stop_within(struct sampler *sampler, s64 time)
{
	s64 until = time_add(session_now(), time);

	return !sem_clockwait(&sampler->stop, CLOCK_MONOTONIC,
			      &(struct timespec){ until / NSEC_PER_SEC, until % NSEC_PER_SEC });
}

static void *run(void *context)
{
	struct sampler *sampler = context;

	while (!told_to_stop_within(sampler, sampler->scope->interval))
		read_all(sampler);
	nanosleep(&(struct timespec){ .tv_nsec = LIFESPAN }, NULL);
	read_all(sampler);
	return NULL;
}

struct sampler *sampler_start(const struct scope *scope, int marker_fd)
{
	struct sampler *sampler = xcalloc(1, sizeof(*sampler));
	int error;

	sampler->scope = scope;
	sampler->marker_fd = marker_fd;
	sampler->readings = TABLE_OF(struct reading);
	sampler->pauses = pauses_new();
	sem_init(&sampler->stop, 0, 0);
	read_all(sampler);
	error = pthread_create(&sampler->thread, NULL, run, sampler);
	if (error)
		errx(EXIT_FAILURE, "cannot start a thread: %s", strerror(error));
	return sampler;
}

void sampler_stop(struct sampler *sampler)
{
	sem_post(&sampler->stop);
	pthread_join(sampler->thread, NULL);
	sem_destroy(&sampler->stop);
	pauses_free(sampler->pauses);
	table_free(&sampler->readings);
	free(sampler);
}
