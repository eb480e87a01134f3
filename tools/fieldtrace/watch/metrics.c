// SPDX-License-Identifier: GPL-2.0
#include <time.h>

#include "tools/fieldtrace/watch/metrics.h"
#include "tools/lib/util/output.h"
#include "tools/lib/util/times.h"

static void describe(struct output *out, const char *name, const char *type, const char *help)
{
	output_printf(out, "# HELP fieldtrace_%s %s\n# TYPE fieldtrace_%s %s\n", name, help, name, type);
}

static void put_plain(struct output *out, const char *name, const char *type, const char *help, u64 value)
{
	describe(out, name, type, help);
	output_printf(out, "fieldtrace_%s %llu\n", name, value);
}

/* Text from the analysis is printable UTF-8, so only these two need an escape. */
static struct words as_label(const char *text)
{
	struct words label = {};
	char *p = label.text;

	static_assert(2 * ROW_TEXT_SIZE < sizeof(label.text), "any text fits");
	for (; *text; text++) {
		if (*text == '"' || *text == '\\')
			*p++ = '\\';
		*p++ = *text;
	}
	return label;
}

static void put_findings(struct output *out, const struct news *news)
{
	const struct tally *tally;

	describe(out, "findings_total", "counter", "Findings, each counted once.");
	for (size_t i = 0; (tally = news_tally(news, i)); i++)
		output_printf(out, "fieldtrace_findings_total{kind=\"%s\",severity=\"%s\"} %llu\n", tally->kind,
			      severity_name(tally->severity), tally->count);

	/* A counter that first appears at 1 shows Prometheus no increase, so alerts use this. */
	describe(out, "last_finding_timestamp_seconds", "gauge", "When the latest such finding was made.");
	for (size_t i = 0; (tally = news_tally(news, i)); i++)
		output_printf(out, "fieldtrace_last_finding_timestamp_seconds{kind=\"%s\",severity=\"%s\"} %lld\n",
			      tally->kind, severity_name(tally->severity), tally->latest / NSEC_PER_SEC);
}

static void put_peers(struct output *out, const struct table *peers)
{
	static const struct {
		const char *name, *help;
	} metrics[COUNTS] = {
		[COUNT_PACKETS] = { "packets_total", "RDMA packets to and from a peer." },
		[COUNT_BYTES] = { "bytes_total", "The bytes of those packets." },
		[COUNT_RESENT] = { "retransmitted_packets_total", "Those that had been sent before." },
		[COUNT_NAKS] = { "naks_total", "NAKs of any kind that those packets drew." },
	};
	const struct total *peer;

	for (size_t count = 0; count < COUNTS; count++) {
		describe(out, metrics[count].name, "counter", metrics[count].help);
		for_each_entry(peer, peers)
			output_printf(out, "fieldtrace_%s{device=\"%s\",peer=\"%s\",direction=\"%s\"} %llu\n",
				      metrics[count].name, as_label(peer->key.dev).text,
				      as_label(peer->key.name).text, peer->key.number ? "sent" : "received",
				      peer->counts.of[count]);
	}
}

static void put_counters(struct output *out, const struct table *counters)
{
	const struct total *counter;

	describe(out, "port_events_total", "counter", "What a port's counter of faults or congestion has risen by.");
	for_each_entry(counter, counters)
		output_printf(out, "fieldtrace_port_events_total{device=\"%s\",port=\"%u\",counter=\"%s\"} %llu\n",
			      as_label(counter->key.dev).text, counter->key.number,
			      as_label(counter->key.name).text, counter->counts.of[COUNT_RISE]);
}

bool metrics_write(const char *path, const struct board *board, const struct news *news)
{
	struct output out;

	if (!output_open(&out, path))
		return false;
	out.survive = true;
	put_plain(&out, "updated_timestamp_seconds", "gauge", "When this file was written.", time(NULL));
	put_plain(&out, "events_total", "counter", "Events that were analysed.", board->events);
	put_plain(&out, "trace_holes_total", "counter", "Times that events came faster than they could be read.",
		  board->losses);
	put_plain(&out, "lost_events_total", "counter", "Events known to be lost in those holes.", board->lost);
	put_plain(&out, "saved_files_total", "counter", "Files that the flight recorder wrote.", board->saved);
	put_findings(&out, news);
	put_peers(&out, &board->totals.peers);
	put_counters(&out, &board->totals.counters);
	return output_close(&out, true);
}
