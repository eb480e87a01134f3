// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>
#include <unistd.h>

#include "tools/fieldtrace/session/pauses.h"
#include "tools/fieldtrace/session/sampler.h"
#include "tools/fieldtrace/session/session.h"
#include "tools/lib/record/marker.h"
#include "tools/lib/util/table.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* ib_core answers from its last reading for 10 ms, counted in jiffies. */
#define LIFESPAN	(NSEC_PER_SEC / 50)

/* Finding a counter costs ten times as much as reading it, so that is done when devices change. */
#define SEARCH_PERIOD	(60 * NSEC_PER_SEC)

struct counter {
	struct counter_key {
		char dev[FT_DEV_MAX];
		char group[16];		/* a folder in sysfs, or a network device */
		char name[FT_COUNTER_NAME_SIZE];
		u32 port;
	} key;
	char *path;		/* NULL for a network device's */
	int fd;			/* of that, or -1 if descriptors were short */
	u64 value;
	s64 time;		/* of the last reading, or 0 */
};

struct sampler {
	const struct scope *scope;
	int marker_fd;
	struct table counters;
	struct counter_key *netdevs;	/* with no name */
	size_t netdev_count;
	struct pauses *pauses;
	struct names devs;		/* as of the last search */
	s64 next_search;
	pthread_t thread;
	sem_t stop;
};

#define SET_NAME(array, name)	strncpy(array, name, sizeof(array) - 1)

static void find_in_group(struct sampler *sampler, struct counter_key key, const char *folder,
			  const char *group)
{
	struct names names = names_in("%s/%s", folder, group);

	SET_NAME(key.group, group);
	for (size_t i = 0; i < names.count; i++) {
		struct counter *counter;
		bool added;

		/* This one is a setting. */
		if (!strcmp(names.at[i], "lifespan"))
			continue;
		SET_NAME(key.name, names.at[i]);
		counter = table_get(&sampler->counters, &key, &added);
		if (!added)
			continue;
		counter->path = xasprintf("%s/%s/%s", folder, group, names.at[i]);
		counter->fd = sampler->counters.count < sysconf(_SC_OPEN_MAX) / 2 ?
			      open(counter->path, O_RDONLY | O_CLOEXEC) : -1;
	}
	names_free_all(&names);
}

static void find_in_port(struct sampler *sampler, struct counter_key key, const char *port)
{
	char *folder = xasprintf(RDMA_DEVICES "/%s/ports/%s", key.dev, port);
	struct names netdevs = {};

	key.port = strtoul(port, NULL, 10);
	find_in_group(sampler, key, folder, "hw_counters");
	find_in_group(sampler, key, folder, "counters");
	add_port_netdevs(&netdevs, key.dev, port);
	for (size_t i = 0; i < netdevs.count; i++) {
		SET_NAME(key.group, netdevs.at[i]);
		sampler->netdevs = xgrow(sampler->netdevs, sampler->netdev_count, sizeof(key));
		sampler->netdevs[sampler->netdev_count++] = key;
	}
	names_free_all(&netdevs);
	free(folder);
}

static void find_in_device(struct sampler *sampler, const char *dev)
{
	char *folder = xasprintf(RDMA_DEVICES "/%s", dev);
	struct names ports = names_in("%s/ports", folder);
	struct counter_key key = {};

	SET_NAME(key.dev, dev);
	find_in_group(sampler, key, folder, "hw_counters");
	for (size_t i = 0; i < ports.count; i++)
		find_in_port(sampler, key, ports.at[i]);
	names_free_all(&ports);
	free(folder);
}

static bool same_names(const struct names *a, const struct names *b)
{
	for (size_t i = 0; i < a->count && a->count == b->count; i++)
		if (strcmp(a->at[i], b->at[i]) != 0)
			return false;
	return a->count == b->count;
}

static void search_if_due(struct sampler *sampler, s64 now)
{
	struct names devs = names_in(RDMA_DEVICES);
	bool changed = !same_names(&devs, &sampler->devs);

	names_free_all(&sampler->devs);
	sampler->devs = devs;
	if (!changed && now < sampler->next_search)
		return;
	/* A new device's folder is there before its ports' are, so look again next time. */
	sampler->next_search = changed ? now : now + SEARCH_PERIOD;
	free(sampler->netdevs);
	sampler->netdevs = NULL;
	sampler->netdev_count = 0;
	for (size_t i = 0; i < devs.count; i++)
		if (scope_has_dev(sampler->scope, devs.at[i]))
			find_in_device(sampler, devs.at[i]);
}

/* One that fell was reset, or wrapped, or is no counter: how far it rose is not known. */
static void take_reading(const struct sampler *sampler, struct counter *counter, u64 value)
{
	const struct counter_key *key = &counter->key;
	s64 now = session_now();

	if (counter->time && value > counter->value) {
		struct ft_port_counter_rec rec = {
			.port = key->port, .change = value - counter->value, .value = value,
			.interval_ns = now - counter->time,
		};

		memcpy(rec.counter, key->name, sizeof(rec.counter));
		ft_marker_write(sampler->marker_fd, &(struct ft_event){
			&ft_type_port_counter, &rec, (const u8 *)key->dev, strlen(key->dev) + 1
		});
	}
	counter->value = value;
	counter->time = now;
}

static void read_file(struct sampler *sampler, struct counter *counter)
{
	char line[32] = "";

	if (counter->fd < 0)
		read_line(line, sizeof(line), "%s", counter->path);
	else if (pread(counter->fd, line, sizeof(line) - 1, 0) < 0 && errno == ENODEV)
		sampler->next_search = 0;
	/* A counter that the adapter lacks reads "N/A". */
	if (isdigit((u8)*line))
		take_reading(sampler, counter, strtoull(line, NULL, 10));
}

struct pause_reader {
	struct sampler *sampler;
	struct counter_key key;
};

static void take_pause(void *context, const char *name, u64 value)
{
	struct pause_reader *reader = context;

	SET_NAME(reader->key.name, name);
	take_reading(reader->sampler, table_get(&reader->sampler->counters, &reader->key, NULL), value);
}

static bool drop_if_unread(void *entry, void *since)
{
	struct counter *counter = entry;

	if (counter->time >= *(s64 *)since)
		return false;
	if (counter->path && counter->fd >= 0)
		close(counter->fd);
	free(counter->path);
	return true;
}

static void read_all(struct sampler *sampler)
{
	s64 start = session_now();
	struct counter *counter;

	search_if_due(sampler, start);
	for_each_entry(counter, &sampler->counters)
		if (counter->path)
			read_file(sampler, counter);
	for (size_t i = 0; i < sampler->netdev_count; i++)
		pauses_read(sampler->pauses, sampler->netdevs[i].group, take_pause,
			    &(struct pause_reader){ sampler, sampler->netdevs[i] });
	table_remove_if(&sampler->counters, drop_if_unread, &start);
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
	sampler->counters = TABLE_OF(struct counter);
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
	table_remove_if(&sampler->counters, drop_if_unread, &(s64){ __LONG_LONG_MAX__ });
	table_free(&sampler->counters);
	names_free_all(&sampler->devs);
	free(sampler->netdevs);
	free(sampler);
}
