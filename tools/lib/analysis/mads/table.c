// SPDX-License-Identifier: GPL-2.0
/* MADs by requester, target and attribute. */
#include "tools/lib/analysis/base/latency.h"
#include "tools/lib/analysis/mads/mads.h"

#define STATUS_REDIRECT		0x0002
#define STATUS_NO_RECORDS	0x0300
#define STATUSES_KEPT		4

/* PerfMgt requests, and those a second, from which their busiest sender is named. */
#define LOAD_COUNT		100
#define LOAD_RATE		10

/* Most rows have no faults, and there may be a million rows. */
struct mad_faults {
	u64 retries, errors, unanswered, undecided, aborted;
	u32 most_sends;		/* of an unanswered request */
	u32 losses;		/* as of the unanswered */
	struct moment first_retry, first_error, first_unanswered, first_abort;
	u8 abort_status;
	struct {
		u16 status;
		u64 count;
	} statuses[STATUSES_KEPT];
};

struct mad_row {
	struct mad_row_key {
		struct parties parties;
		u16 attr;
		u8 base_ver, class, method;
		u8 pad[3];
	} key;
	u64 count;
	u32 pid;
	bool several_pids;
	struct moment first;
	s64 last;
	struct mad_faults *faults;	/* &no_faults until there is one */
	struct latency latency;
};

static struct mad_faults no_faults;

static struct mad_faults *own_faults(struct mad_row *row)
{
	if (row->faults == &no_faults)
		row->faults = xcalloc(1, sizeof(*row->faults));
	return row->faults;
}

static void free_row(struct mad_row *row)
{
	latency_clear(&row->latency);
	if (row->faults != &no_faults)
		free(row->faults);
}

void mad_rows_init(struct analysis *an)
{
	an->mads->rows = TABLE_OF(struct mad_row);
	an->mads->draft = TABLE_OF(struct mad_row);
}

static void free_rows(struct table *rows)
{
	struct mad_row *row;

	for_each_entry(row, rows)
		free_row(row);
	table_free(rows);
}

void mad_rows_free(struct analysis *an)
{
	free_rows(&an->mads->rows);
	free_rows(&an->mads->draft);
}

/* Every row, a draft in place of the one that it changes, then NULL. Free the array. */
static struct mad_row **current_rows(const struct mads *mads, size_t *count)
{
	struct mad_row **rows = xcalloc(mads->rows.count + mads->draft.count + 1, sizeof(void *));
	struct mad_row *row;

	*count = 0;
	for_each_entry(row, &mads->rows)
		rows[(*count)++] = table_find(&mads->draft, &row->key) ?: row;
	for_each_entry(row, &mads->draft)
		if (!table_find(&mads->rows, &row->key))
			rows[(*count)++] = row;
	return rows;
}

static void add_error(struct mad_row *row, const struct transaction *t)
{
	if (!own_faults(row)->errors++)
		row->faults->first_error = t->x.first;
	for (int i = 0; i < STATUSES_KEPT; i++) {
		if (row->faults->statuses[i].count && row->faults->statuses[i].status != t->status)
			continue;
		row->faults->statuses[i].status = t->status;
		row->faults->statuses[i].count++;
		break;
	}
}

/* The missing replies may be among events that were lost since. */
static void note_loss(const struct analysis *an, struct mad_row *row)
{
	if (row->faults == &no_faults || row->faults->losses == an->losses)
		return;
	row->faults->losses = an->losses;
	row->faults->undecided += row->faults->unanswered;
	row->faults->unanswered = 0;
	row->faults->most_sends = 0;
}

static void add_silence(struct analysis *an, struct mad_row *row, const struct transaction *t)
{
	if (!exchange_went_unanswered(an, &t->x, t->losses) ||
	    (t->x.sends == 1 && age_of(an, t->x.first.source, t->x.last) < row->latency.max)) {
		own_faults(row)->undecided++;
		return;
	}
	own_faults(row);
	note_loss(an, row);
	if (!row->faults->unanswered++)
		row->faults->first_unanswered = t->x.first;
	if (t->x.sends > row->faults->most_sends)
		row->faults->most_sends = t->x.sends;
}

static struct mad_row_key key_of(const struct transaction *t)
{
	struct mad_row_key key = {
		.parties = exchange_parties(&t->x),
		.attr = t->attr,
		.base_ver = t->base_ver,
		.class = t->x.key.class,
		.method = t->method,
	};

	key.parties.target = t->route ?: key.parties.target;
	return key;
}

static void add_to_row(struct analysis *an, struct mad_row *row, const struct transaction *t)
{
	if (!row->count) {
		row->first = t->x.first;
		row->pid = t->pid;
		row->faults = &no_faults;
	}
	row->last = t->x.last;
	row->several_pids |= row->pid != t->pid;
	row->count++;
	if (t->latency >= 0)
		latency_add(&row->latency, t->latency);
	if (t->x.sends > 1 && !own_faults(row)->retries)
		row->faults->first_retry = t->x.first;
	if (t->x.sends > 1)
		row->faults->retries += t->x.sends - 1;
	if (t->status)
		add_error(row, t);
	if (t->aborted && !own_faults(row)->aborted++) {
		row->faults->first_abort = t->x.first;
		row->faults->abort_status = t->abort_status;
	}
	if (!t->answered && !t->aborted && wants_reply(t->method))
		add_silence(an, row, t);
}

void mad_rows_add(struct analysis *an, const struct transaction *t)
{
	struct mad_row_key key = key_of(t);

	add_to_row(an, table_get(&an->mads->rows, &key, NULL), t);
}

void mad_rows_begin_draft(struct analysis *an)
{
	free_rows(&an->mads->draft);
}

void mad_rows_add_to_draft(struct analysis *an, const struct transaction *t)
{
	struct mad_row_key key = key_of(t);
	struct mad_row *row = table_get(&an->mads->draft, &key, NULL);
	const struct mad_row *settled = row->count ? NULL : table_find(&an->mads->rows, &key);

	if (settled) {
		*row = *settled;
		row->latency = latency_copy(&settled->latency);
		row->faults = &no_faults;
		if (settled->faults != &no_faults)
			*own_faults(row) = *settled->faults;
	}
	add_to_row(an, row, t);
}

void mad_rows_forget(struct analysis *an, s64 before)
{
	for (u32 i = an->mads->rows.count; i--;) {
		struct mad_row *row = table_at(&an->mads->rows, i);
		struct mad_row_key key = row->key;

		if (row->last >= before)
			continue;
		free_row(row);
		table_remove(&an->mads->rows, &key);
	}
}

static struct words name_in(const struct mad_row *row, const struct ft_names *names, u32 value)
{
	struct ft_mad_rec scope = { .base_ver = row->key.base_ver, .class = row->key.class };

	return as_name(names, &scope, value);
}

static struct words as_row(const struct mad_row *row)
{
	return words("%s -> %s: %s %s %s", as_requester(&row->key.parties).text,
		     row->key.parties.target, name_in(row, &ft_mad_class_names, row->key.class).text,
		     name_in(row, &ft_mad_attr_names, row->key.attr).text,
		     name_in(row, &ft_mad_method_names, row->key.method).text);
}

static struct words as_statuses(const struct mad_row *row)
{
	struct words list = {};

	for (int i = 0; i < STATUSES_KEPT && row->faults->statuses[i].count; i++)
		list = words("%s%s%s", list.text, i ? ", " : "",
			     name_in(row, &ft_mad_status_names, row->faults->statuses[i].status).text);
	return list;
}

/* These two are answers, though they come as a status. */
static bool only_informs(const struct mad_row *row)
{
	u16 status = row->faults->statuses[0].status;

	return !row->faults->statuses[1].count &&
	       (status == STATUS_REDIRECT ||
		(status == STATUS_NO_RECORDS && row->key.class == FT_CLASS_SA));
}

static void report(struct analysis *an, const struct mad_row *row, enum severity severity,
		   const char *kind, const struct moment *at, u64 count, struct words what)
{
	finding_between(add_finding(an, severity, kind, at, "%s%s", as_row(row).text, what.text),
			&row->key.parties, count, row->last);
}

static struct words as_silence(const struct mad_row *row)
{
	const struct mad_faults *faults = row->faults;

	if (row->count == 1)
		return words(" sent %s, never answered", as_times(faults->most_sends).text);
	return words(": %llu of %llu requests never answered%s", faults->unanswered, row->count,
		     faults->most_sends == 1 ? "" : words(", though sent up to %u times", faults->most_sends).text);
}

static void judge(struct analysis *an, struct mad_row *row)
{
	const struct mad_faults *faults = row->faults;

	note_loss(an, row);
	if (faults->unanswered)
		report(an, row, SEVERITY_ERROR, "mad-unanswered", &faults->first_unanswered,
		       faults->unanswered, as_silence(row));
	else if (faults->retries)
		report(an, row, SEVERITY_WARNING, "mad-retries", &faults->first_retry, faults->retries,
		       words(": %s for %s", as_count(faults->retries, "resend").text,
			     as_count(row->count, "request").text));
	if (faults->errors)
		report(an, row, only_informs(row) ? SEVERITY_NOTE : SEVERITY_WARNING, "mad-status",
		       &faults->first_error, faults->errors,
		       words(": %llu of %s answered with %s", faults->errors,
			     as_count(row->count, "request").text, as_statuses(row).text));
	if (faults->aborted)
		report(an, row, SEVERITY_ERROR, "rmpp-aborted", &faults->first_abort, faults->aborted,
		       words(": %llu of %s aborted before the last RMPP segment%s%s", faults->aborted,
			     as_count(row->count, "transfer").text, faults->abort_status ? ": " : "",
			     faults->abort_status ? as_name(&ft_rmpp_status_names, NULL, faults->abort_status).text : ""));
}

struct load {
	struct parties key;
	u64 count;
	struct moment first;
};

static void name_busiest(struct analysis *an, struct mad_row *const *rows)
{
	struct table loads = TABLE_OF(struct load);
	s64 duration = covered_time(an);
	struct load *load, *most = NULL;
	u64 total = 0;

	for (const struct mad_row *row; (row = *rows); rows++) {
		struct parties key = row->key.parties;

		if (row->key.class != FT_CLASS_PMA)
			continue;
		key.target = NULL;
		load = table_get(&loads, &key, NULL);
		if (!load->count)
			load->first = row->first;
		load->count += row->count;
		total += row->count;
		most = most && most->count >= load->count ? most : load;
	}
	if (most && most->count >= LOAD_COUNT && duration > 0 &&
	    most->count >= LOAD_RATE * ((double)duration / NSEC_PER_SEC))
		add_finding(an, SEVERITY_NOTE, "pma-load", &most->first,
			    "%s sent %llu of the %llu PerfMgt requests, %.0f a second",
			    as_requester(&most->key).text, most->count, total,
			    (double)most->count * NSEC_PER_SEC / duration);
	table_free(&loads);
}

void mad_rows_judge(struct analysis *an)
{
	size_t count;
	struct mad_row **rows = current_rows(an->mads, &count);

	for (size_t i = 0; i < count; i++)
		judge(an, rows[i]);
	name_busiest(an, rows);
	free(rows);
}

static int worst_first(const void *left, const void *right)
{
	const struct mad_row *a = *(void *const *)left, *b = *(void *const *)right;

	return DESCENDING(a->faults->unanswered + a->faults->aborted, b->faults->unanswered + b->faults->aborted) ?:
	       DESCENDING(a->faults->errors + a->faults->retries, b->faults->errors + b->faults->retries) ?:
	       DESCENDING(a->count, b->count) ?: DESCENDING(b->first.item, a->first.item);
}

static void put_row(struct sheet *sheet, struct mad_row *row, s64 duration)
{
	const struct parties *parties = &row->key.parties;
	struct words process = as_text(parties->comm, sizeof(parties->comm));

	sheet_text(sheet, "requester", "requester", parties->requester);
	sheet_text(sheet, "process", "process", parties->comm[0] ? process.text : NULL);
	if (row->pid && !row->several_pids)
		sheet_count(sheet, "pid", "pid", row->pid);
	else
		sheet_unknown(sheet, "pid", "pid");
	sheet_text(sheet, "target", "target", parties->target);
	sheet_text(sheet, "class", "class", name_in(row, &ft_mad_class_names, row->key.class).text);
	sheet_text(sheet, "attribute", "attribute",
		   name_in(row, &ft_mad_attr_names, row->key.attr).text);
	sheet_text(sheet, "method", "method", name_in(row, &ft_mad_method_names, row->key.method).text);
	sheet_count(sheet, "count", "count", row->count);
	sheet_rate(sheet, "rate", "per s", row->count, duration);
	sheet_faults(sheet, "retries", "retries", row->faults->retries);
	sheet_faults(sheet, "errors", "errors", row->faults->errors);
	sheet_nest(sheet, "statuses", CELL_BEGIN_GROUP);
	for (int i = 0; i < STATUSES_KEPT && row->faults->statuses[i].count; i++)
		sheet_count(sheet, name_in(row, &ft_mad_status_names, row->faults->statuses[i].status).text,
			    NULL, row->faults->statuses[i].count);
	sheet_nest(sheet, NULL, CELL_END_GROUP);
	sheet_faults(sheet, "aborted", "aborted", row->faults->aborted);
	sheet_faults(sheet, "unanswered", "unanswered", row->faults->unanswered);
	sheet_faults(sheet, "undecided", "undecided", row->faults->undecided);
	latency_cells(&row->latency, sheet);
}

void mad_rows_table(struct analysis *an, struct sheet *sheet)
{
	size_t count;
	struct mad_row **rows = current_rows(an->mads, &count);
	s64 duration = covered_time(an);

	qsort(rows, count, sizeof(void *), worst_first);
	sheet_begin(sheet, "mads", "MADs");
	for (size_t i = 0; i < count; i++)
		if (sheet_row(sheet))
			put_row(sheet, rows[i], duration);
	free(rows);
}
