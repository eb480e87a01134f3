// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "tools/fieldtrace/watch/board.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* Puts a connection with a fault in this round above any that is only busy. */
#define TROUBLE_WEIGHT	1e15
/* A counter is shown as rising until it has been still for this long. */
#define RISING		(10 * NSEC_PER_SEC)

static const struct panel_column connection_columns[] = {
	{ "PROCESS", false, 0 }, { "DEVICE", false, 6 }, { "FROM", false, 1 }, { "TO", false, 0 },
	{ "TO QP", false, 0 }, { "STATE", false, 2 }, { "BYTES/S", true, 0 }, { "PKTS/S", true, 5 },
	{ "RESENT", true, 0 }, { "NAKS", true, 3 }, { "LATENCY", true, 0 }, { "P99", true, 4 }, {}
};

static const struct panel_column counter_columns[] = {
	{ "DEVICE", false, 0 }, { "PORT", true, 1 }, { "COUNTER", false, 0 }, { "ROSE BY", true, 0 },
	{ "PER S", true, 0 }, { "LAST ROSE", true, 2 }, { "SIGN OF", false, 3 }, {}
};

static const struct panel_column queue_columns[] = {
	{ "THREAD", false, 0 }, { "DEVICE", false, 0 }, { "KIND", false, 2 }, { "QUEUE", true, 0 },
	{ "WASTED", true, 0 }, { "TIME", true, 1 }, { "EMPTY POLLS", true, 3 }, {}
};

/* A QP that packets were seen for. A name of "" stands for any address. */
struct destination {
	struct destination_key {
		char name[ROW_TEXT_SIZE];
		u32 qpn;
	} key;
};

struct update {
	struct board *board;
	bool with_panels;
	struct table destinations;
};

void board_init(struct board *board)
{
	*board = (struct board){ .panels = {
		[PANEL_CONNECTIONS] = { .title = "Connections", .columns = connection_columns },
		[PANEL_COUNTERS] = { .title = "Counters that rise", .columns = counter_columns },
		[PANEL_QUEUES] = { .title = "Polled queues", .columns = queue_columns },
	} };
	totals_init(&board->totals);
}

static void clear_panels(struct board *board)
{
	for (struct panel *panel = board->panels; panel < board->panels + PANELS; panel++) {
		while (panel->count)
			free(panel->lines[--panel->count]);
		panel->total = 0;
	}
}

void board_free(struct board *board)
{
	clear_panels(board);
	totals_free(&board->totals);
	free(board->complaint);
}

void board_count_loss(struct board *board, const struct item *loss)
{
	if (loss->loss.kind == LOSS_INPUT)
		return;
	board->losses++;
	board->lost += loss->loss.count;
}

struct words as_amount(double amount)
{
	const char *prefix = "\0kMGTPE";

	for (; amount >= 999.5 && prefix[1]; prefix++)
		amount /= 1000;
	return words("%.*f%.1s", amount < 9.95 && (*prefix || amount != (int)amount), amount, prefix);
}

static double per_second(const struct board *board, u64 count)
{
	return board->interval > 0 ? (double)count * NSEC_PER_SEC / board->interval : 0;
}

/* An empty line in its place by weight, behind its equals; or NULL if it is too light to be shown. */
static struct panel_line *add_line(struct panel *panel, double weight)
{
	size_t at = panel->count;

	panel->total++;
	if (at == PANEL_LINES && weight <= panel->lines[at - 1]->weight)
		return NULL;
	if (at == PANEL_LINES)
		free(panel->lines[--at]);
	else
		panel->count++;
	for (; at && panel->lines[at - 1]->weight < weight; at--)
		panel->lines[at] = panel->lines[at - 1];
	panel->lines[at] = xcalloc(1, sizeof(struct panel_line));
	panel->lines[at]->weight = weight;
	return panel->lines[at];
}

/* @cells has one for each column, and then NULL. */
static void fill_line(struct panel_line *line, bool troubled, const char *const *cells)
{
	line->troubled = troubled;
	for (size_t i = 0; cells[i]; i++)
		snprintf(line->cells[i], sizeof(line->cells[i]), "%s", cells[i]);
}

static struct words as_duration(const struct row_cell *cell)
{
	return cell->known ? as_time(cell->time) : words("%s", "");
}

static struct words as_qpn(const struct row_cell *cell)
{
	return cell->known ? words("0x%06llx", cell->number) : words("%s", "");
}

static struct destination_key destination(const char *name, u32 qpn)
{
	struct destination_key key = { .qpn = qpn };

	snprintf(key.name, sizeof(key.name), "%s", name);
	return key;
}

static void show_flow(struct update *update, const struct row *row, struct counts rise)
{
	struct destination_key exact = destination(row->dst.text, row->qpn.number);
	struct destination_key anywhere = destination("", row->qpn.number);
	struct board *board = update->board;
	bool troubled = rise.of[COUNT_RESENT] || rise.of[COUNT_NAKS];
	struct panel_line *line = add_line(&board->panels[PANEL_CONNECTIONS],
					   troubled * TROUBLE_WEIGHT + rise.of[COUNT_BYTES]);

	table_get(&update->destinations, &exact, NULL);
	table_get(&update->destinations, &anywhere, NULL);
	if (!line)
		return;
	fill_line(line, troubled, (const char *[]){
		row->process.text, row->dev.text, row->src.text, row->dst.text, as_qpn(&row->qpn).text, "",
		as_amount(per_second(board, rise.of[COUNT_BYTES])).text,
		as_amount(per_second(board, rise.of[COUNT_PACKETS])).text,
		as_amount(row->retransmitted.number).text,
		as_amount(row->naks.number + row->rnr_naks.number).text,
		as_duration(&row->latency_p50_ns).text, as_duration(&row->latency_p99_ns).text, NULL
	});
}

/* On an offloaded adapter a connection is known only by its QP, and has no rate. */
static void show_qp(struct update *update, const struct row *row)
{
	struct destination_key peer = destination(row->dst.text, row->dest_qpn.number);
	bool troubled = row->failed.number;
	struct panel_line *line;

	if (!row->dest_qpn.known || (row->ended.known && !troubled) || table_find(&update->destinations, &peer))
		return;
	line = add_line(&update->board->panels[PANEL_CONNECTIONS], troubled * TROUBLE_WEIGHT);
	if (line)
		fill_line(line, troubled, (const char *[]){
			row->process.text, row->dev.text, row->src.text, row->dst.text,
			as_qpn(&row->dest_qpn).text, row->state.text, NULL
		});
}

static void show_counter(struct board *board, const struct row *row)
{
	s64 age = time_sub(board->now, row->last.time);
	bool rising = age < RISING;
	struct panel_line *line;

	/* One that means a fault stays until it is forgotten. */
	if (!rising && !row->kind.known)
		return;
	line = add_line(&board->panels[PANEL_COUNTERS], 2 * row->kind.known + rising);
	if (line)
		fill_line(line, rising && row->kind.known, (const char *[]){
			row->dev.text, words("%llu", row->port.number).text, row->counter.text,
			as_amount(row->change.number).text, as_amount(rising ? row->last_per_s.real : 0).text,
			words("%lld s ago", age / NSEC_PER_SEC).text, row->kind.text, NULL
		});
}

static void show_queue(struct board *board, const struct row *row)
{
	struct panel_line *line = add_line(&board->panels[PANEL_QUEUES], row->share.real);

	if (line)
		fill_line(line, false, (const char *[]){
			row->comm.text, row->dev.text, row->kind.text, words("%llu", row->queue.number).text,
			row->share.known ? words("%.0f%%", 100 * row->share.real).text : "",
			as_duration(&row->wasted_ns).text, as_amount(row->polls.number).text, NULL
		});
}

static void take_row(void *context, enum row_table table, const struct row *row)
{
	struct update *update = context;
	struct board *board = update->board;
	struct counts rise = {};

	if (table == TABLE_FLOWS)
		rise = totals_add_flow(&board->totals, row);
	else if (table == TABLE_PORT_COUNTERS)
		totals_add_counter(&board->totals, row);
	if (!update->with_panels)
		return;
	if (table == TABLE_FLOWS)
		show_flow(update, row, rise);
	else if (table == TABLE_QPS)
		show_qp(update, row);
	else if (table == TABLE_PORT_COUNTERS)
		show_counter(board, row);
	else
		show_queue(board, row);
}

void board_update(struct board *board, struct analysis *an, s64 now, bool with_panels)
{
	struct update update = { board, with_panels, TABLE_OF(struct destination) };
	u64 events = board->earlier_events + analysis_events(an) - board->own_events;

	board->interval = board->totals.looks ? time_sub(now, board->now) : 0;
	board->now = now;
	board->event_rate = per_second(board, events - board->events);
	board->events = events;
	clear_panels(board);
	totals_begin_look(&board->totals, now);
	rows_walk(an, take_row, &update);
	totals_end_look(&board->totals);
	table_free(&update.destinations);
}
