// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "tools/lib/analysis/gpu/contexts.h"
#include "tools/lib/analysis/gpu/placer.h"

#define REASONS		7
#define STRETCHES_KEPT	1000

/* Contexts have 32 bits, and FT_OA_NO_CONTEXT is one of them. */
#define UNKNOWN		(1ULL << 32)

struct stretch {
	s64 start, end;
	u64 ticks;
};

/* One OA stream of a GPU. Each has its own run of timestamps and contexts. */
struct gpu {
	struct gpu_key {
		const struct source *source;
		const char *instance;
		char dev[FIELDTRACE_NAME_SIZE];
		u64 stream;
	} key;
	struct context *current;
	u64 current_id;		/* finds it again after entries have moved */
	u64 timestamp, ticks;
	u64 forgotten_ticks;	/* those of contexts that have been dropped */
	s64 time;		/* of the last report */
	s64 last_loss;
	u32 epoch;
	bool own_time;		/* its events are placed at the GPU's time */
	bool broken;		/* reports were lost since the last */
	bool in_stretch;
	u64 reports_lost, buffers_lost, stretch_count;
	struct moment first_loss;
	struct stretch *stretches;
	struct placer placer;
};

struct context {
	struct context_key {
		struct gpu_key gpu;
		u64 id;
	} key;
	u64 reports, ticks;
	s64 time;
	s64 last;		/* when it was last known to run */
	u64 reasons[REASONS + 1];	/* the last is for reports with none */
	u64 number;
};

struct contexts {
	struct table gpus, contexts;
	u64 contexts_seen;
	s64 forgotten_before;
};

static void init(struct analysis *an)
{
	an->contexts = xcalloc(1, sizeof(*an->contexts));
	an->contexts->gpus = TABLE_OF(struct gpu);
	an->contexts->contexts = TABLE_OF(struct context);
}

static void free_gpu(struct gpu *gpu)
{
	free(gpu->stretches);
	placer_free(&gpu->placer);
}

static void release(struct analysis *an)
{
	struct gpu *gpu;

	for_each_entry(gpu, &an->contexts->gpus)
		free_gpu(gpu);
	table_free(&an->contexts->gpus);
	table_free(&an->contexts->contexts);
	free(an->contexts);
}

static struct gpu *gpu_of(struct analysis *an, const struct item *item, const char *dev)
{
	struct gpu_key key = { item->source, item->instance, .stream = ft_oa_stream_of(&item->event) };
	struct gpu *gpu;

	memcpy(key.dev, dev, strnlen(dev, sizeof(key.dev)));
	gpu = table_get(&an->contexts->gpus, &key, NULL);
	gpu->own_time = !item_was_read_late(item);
	return gpu;
}

static struct context *context_of(struct analysis *an, struct gpu *gpu, u64 id)
{
	struct context *context = gpu->current;

	if (context && context->key.id == id)
		return context;
	context = table_get(&an->contexts->contexts, &(struct context_key){ gpu->key, id }, NULL);
	context->number = context->number ?: ++an->contexts->contexts_seen;
	return context;
}

static void extend_stretch(struct gpu *gpu, s64 time, u64 ticks)
{
	if (!gpu->in_stretch && gpu->stretch_count++ < STRETCHES_KEPT) {
		gpu->stretches = xgrow(gpu->stretches, gpu->stretch_count - 1, sizeof(struct stretch));
		gpu->stretches[gpu->stretch_count - 1] = (struct stretch){ .start = gpu->time };
	}
	if (gpu->stretch_count <= STRETCHES_KEPT) {
		gpu->stretches[gpu->stretch_count - 1].end = time;
		gpu->stretches[gpu->stretch_count - 1].ticks += ticks;
	}
}

/* Returns the context that the time since the last report belongs to. */
static const struct context *pass_time(struct analysis *an, struct gpu *gpu, u64 timestamp)
{
	struct context *context = gpu->broken ? context_of(an, gpu, UNKNOWN) : gpu->current;
	u64 ticks = timestamp - gpu->timestamp;

	if (!((timestamp | gpu->timestamp) >> 32))
		ticks = (u32)ticks;
	else if (timestamp < gpu->timestamp)
		ticks = 0;
	context->ticks += ticks;
	context->last = an->now.time;
	context->time = time_add(context->time, time_sub(an->now.time, gpu->time));
	gpu->ticks += ticks;
	if (gpu->broken || gpu->in_stretch)
		extend_stretch(gpu, an->now.time, ticks);
	gpu->in_stretch |= gpu->broken;
	return context;
}

/* From DG2 to Meteor Lake, only the report of a switch says which context runs. */
static bool names_context(const struct ft_oa_report_rec *rec)
{
	return rec->ver < 1255 || rec->ver >= 2000 || rec->reason & FT_OA_CONTEXT_SWITCH ||
	       rec->ctx != FT_OA_NO_CONTEXT;
}

/* Returns the context that ran up to this report, or FT_OA_NO_CONTEXT if none is known to have. */
static u32 add_report(struct analysis *an, struct gpu *gpu, const struct ft_oa_report_rec *rec)
{
	u64 ran = UNKNOWN;

	gpu->broken |= gpu->epoch != an->epoch && gpu->current;
	if (gpu->current)
		ran = pass_time(an, gpu, rec->timestamp)->key.id;
	if (names_context(rec)) {
		gpu->current = context_of(an, gpu, rec->ctx);
		gpu->in_stretch = false;
	} else if (gpu->broken || !gpu->current) {
		gpu->current = context_of(an, gpu, UNKNOWN);
	}
	gpu->broken = false;
	gpu->epoch = an->epoch;
	gpu->timestamp = rec->timestamp;
	gpu->time = an->now.time;

	gpu->current_id = gpu->current->key.id;
	gpu->current->last = an->now.time;
	gpu->current->reports++;
	for (u32 set = rec->reason & ((1U << REASONS) - 1) ?: 1U << REASONS; set; set &= set - 1)
		gpu->current->reasons[__builtin_ctz(set)]++;
	return ran == UNKNOWN ? FT_OA_NO_CONTEXT : ran;
}

static void add_loss(struct analysis *an, struct gpu *gpu, bool whole_buffer)
{
	gpu->broken = true;
	gpu->last_loss = an->now.time;
	if (!gpu->first_loss.source)
		gpu->first_loss = an->now;
	if (whole_buffer)
		gpu->buffers_lost++;
	else
		gpu->reports_lost++;
}

static void add(struct analysis *an, const struct item *item)
{
	const struct ft_oa_report_rec *report = item->event.rec;
	const struct ft_oa_lost_rec *lost = item->event.rec;
	bool is_report = item->event.type->kind == FT_KIND_OA_REPORT;
	struct gpu *gpu = gpu_of(an, item, is_report ? report->dev : lost->dev);
	u32 ran = FT_OA_NO_CONTEXT;

	if (is_report && !report->defect)
		ran = add_report(an, gpu, report);
	else
		add_loss(an, gpu, !is_report && lost->lost == FIELDTRACE_OA_BUFFER_LOST);
	if (an->listener.item || an->listener.span)
		placer_add(an, &gpu->placer, item, gpu->ticks, ran);
}

static void finish(struct analysis *an)
{
	struct gpu *gpu;

	for_each_entry(gpu, &an->contexts->gpus)
		placer_finish(an, &gpu->placer);
}

static struct words as_gpu(const struct gpu *gpu)
{
	return as_device(gpu->key.source, gpu->key.dev, sizeof(gpu->key.dev));
}

static u64 ticks_kept(const struct gpu *gpu)
{
	return gpu->ticks - gpu->forgotten_ticks;
}

static void judge(struct analysis *an, struct gpu *gpu)
{
	struct context_key key = { gpu->key, UNKNOWN };
	const struct context *unknown = table_find(&an->contexts->contexts, &key);
	struct words what = {}, effect = {};

	if (gpu->reports_lost)
		what = words("reports %s%s", as_times(gpu->reports_lost).text,
			     gpu->buffers_lost ? " and " : "");
	if (gpu->buffers_lost)
		what = words("%sits whole buffer %s", what.text, as_times(gpu->buffers_lost).text);
	if (unknown && ticks_kept(gpu))
		effect = words(", so the context is unknown for %s, %.1f%% of the time",
			       (gpu->own_time ? as_time(unknown->time) :
				as_count(unknown->ticks, "tick")).text,
			       100.0 * unknown->ticks / ticks_kept(gpu));
	add_finding(an, SEVERITY_WARNING, "oa-lost", &gpu->first_loss, "%s: %s lost %s%s", as_gpu(gpu).text,
		    gpu->key.stream ? words("OA stream %llu", gpu->key.stream).text : "the OA stream",
		    what.text, effect.text)->last = gpu->last_loss;
}

static void conclude(struct analysis *an)
{
	struct gpu *gpu;

	for_each_entry(gpu, &an->contexts->gpus)
		if (gpu->first_loss.source)
			judge(an, gpu);
}

static int longest_first(const void *left, const void *right)
{
	const struct context *a = *(void *const *)left, *b = *(void *const *)right;

	return DESCENDING(a->ticks, b->ticks) ?: DESCENDING(b->number, a->number);
}

static void put_stretches(struct sheet *sheet, const struct gpu *gpu)
{
	sheet_nest(sheet, "stretches", CELL_BEGIN_LIST);
	for (u64 i = 0; i < gpu->stretch_count && i < STRETCHES_KEPT; i++) {
		sheet_nest(sheet, NULL, CELL_BEGIN_GROUP);
		sheet_moment(sheet, "start", NULL, gpu->stretches[i].start);
		sheet_moment(sheet, "end", NULL, gpu->stretches[i].end);
		sheet_count(sheet, "ticks", NULL, gpu->stretches[i].ticks);
		sheet_nest(sheet, NULL, CELL_END_GROUP);
	}
	sheet_nest(sheet, NULL, CELL_END_LIST);
}

static void put_row(struct analysis *an, struct sheet *sheet, const struct context *context,
		    bool several_streams)
{
#define REASON_NAME(flag, name)	name,
	static const char *const reasons[REASONS + 1] = { FT_OA_REASONS(REASON_NAME) "unknown" };
	const struct gpu *gpu = table_find(&an->contexts->gpus, &context->key.gpu);
	u64 id = context->key.id;

	sheet_text(sheet, "dev", "gpu", as_gpu(gpu).text);
	sheet_count(sheet, "stream", several_streams ? "stream" : NULL, gpu->key.stream);
	sheet_text(sheet, "ctx", "context", id == UNKNOWN ? "unknown" :
		   id == FT_OA_NO_CONTEXT ? "none" : words("0x%08llx", id).text);
	sheet_share(sheet, "share", "share",
		    ticks_kept(gpu) ? (double)context->ticks / ticks_kept(gpu) : NAN);
	sheet_duration(sheet, "time_ns", "time", gpu->own_time ? context->time : -1);
	sheet_count(sheet, "ticks", "ticks", context->ticks);
	sheet_count(sheet, "reports", "reports", context->reports);
	sheet_nest(sheet, "reasons", CELL_BEGIN_GROUP);
	for (int i = 0; i <= REASONS; i++)
		sheet_faults(sheet, context->reasons[i] ? reasons[i] : NULL, reasons[i],
			     context->reasons[i]);
	sheet_nest(sheet, NULL, CELL_END_GROUP);
	sheet_faults(sheet, NULL, "stretches", id == UNKNOWN ? gpu->stretch_count : 0);
	if (id == UNKNOWN)
		put_stretches(sheet, gpu);
}

static void put_table(struct analysis *an, struct sheet *sheet)
{
	void **rows = sheet_sort(&an->contexts->contexts, longest_first);
	bool several_streams = false;
	struct gpu *gpu;

	for_each_entry(gpu, &an->contexts->gpus)
		several_streams |= gpu->key.stream != 0;
	sheet_begin(sheet, "contexts", "GPU contexts");
	for (u32 i = 0; i < an->contexts->contexts.count; i++)
		if (sheet_row(sheet))
			put_row(an, sheet, rows[i], several_streams);
	free(rows);
}

static bool drop_old_context(void *entry, void *analysis)
{
	const struct contexts *all = ((struct analysis *)analysis)->contexts;
	const struct context *context = entry;
	struct gpu *gpu;

	if (context->last >= all->forgotten_before)
		return false;
	gpu = table_find(&all->gpus, &context->key.gpu);
	gpu->forgotten_ticks += context->ticks;
	if (context->key.id == UNKNOWN) {
		gpu->stretch_count = 0;
		gpu->in_stretch = false;
	}
	return true;
}

/* A stream is kept while it has a context or a recent loss. */
static bool drop_old_stream(void *entry, void *analysis)
{
	struct analysis *an = analysis;
	struct gpu *gpu = entry;

	if (gpu->current)
		gpu->current = table_find(&an->contexts->contexts,
					  &(struct context_key){ gpu->key, gpu->current_id });
	if (gpu->last_loss < an->contexts->forgotten_before) {
		gpu->first_loss = (struct moment){};
		gpu->reports_lost = 0;
		gpu->buffers_lost = 0;
	}
	if (gpu->current || gpu->first_loss.source)
		return false;
	placer_finish(an, &gpu->placer);
	free_gpu(gpu);
	return true;
}

static void forget(struct analysis *an, s64 before)
{
	an->contexts->forgotten_before = before;
	table_remove_if(&an->contexts->contexts, drop_old_context, an);
	table_remove_if(&an->contexts->gpus, drop_old_stream, an);
}

const struct family context_family = {
	.kinds = KIND_BIT(FT_KIND_OA_REPORT) | KIND_BIT(FT_KIND_OA_LOST),
	.places_items = true,
	.init = init,
	.free = release,
	.add = add,
	.conclude = conclude,
	.table = put_table,
	.finish = finish,
	.forget = forget,
};
