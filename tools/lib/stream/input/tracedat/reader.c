// SPDX-License-Identifier: GPL-2.0
/* Merges the CPUs of every instance by time, and turns their records into items. */
#include "tools/lib/record/binding.h"
#include "tools/lib/record/marker.h"
#include "tools/lib/stream/input/mad_pairs.h"
#include "tools/lib/stream/input/tracedat/format.h"
#include "tools/lib/stream/input/tracedat/print.h"
#include "tools/lib/stream/input/tracedat/worker.h"
#include "tools/lib/util/heap.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

#define MAGIC		"\x17\x08\x44tracing"

/* With many CPUs each reads less at a time, so that together they stay in the cache. */
#define BATCH_MAX	(64 << 10)
#define BATCHES_BYTES	(1 << 20)

struct cpu {
	struct ring ring;
	bool any_event;
	s64 time;		/* of its last event */
	int pid;
	const char *comm;
	struct mad_pairs mads;
	struct page_texts texts;
};

/* The name of a task that a marker is about. Items point at it. */
struct task_name {
	char key[FT_COMM_SIZE];
	char nul;
};

struct trace {
	struct reader reader;
	struct tracedat file;
	struct rings rings;
	struct printer printer;
	struct cpu *cpus;
	size_t cpu_count;
	struct heap heap;
	bool taken;		/* the first CPU's record has been handed out */
	size_t refusals_told;
	s64 until;		/* the end of a live reader's round */
	bool hole_told;		/* in this round */
	s64 time;
	struct item item;
	struct ft_record record;
	struct table task_names;
};

static bool trace_probe(const u8 *head)
{
	return !memcmp(head, MAGIC, strlen(MAGIC));
}

static s64 next_time(const struct trace *trace, const struct cpu *cpu)
{
	if (unlikely(!cpu->ring.record))
		return cpu->any_event ? cpu->time : __LONG_LONG_MAX__;
	return clock_convert(&trace->file.clock, cpu->ring.stamp, cpu->ring.left.cpu);
}

static struct item *set_loss(struct item *item, u64 count, s64 span)
{
	item->kind = ITEM_LOSS;
	item->pid = -1;
	item->comm = NULL;
	item->loss.kind = LOSS_EVENTS;
	item->loss.count = count;
	item->loss.span = span;
	return item;
}

static struct item *tell_loss(struct trace *trace, struct cpu *cpu)
{
	struct item *item = &trace->item;
	bool bounded = cpu->any_event && cpu->ring.record && cpu->time <= item->time;

	cpu->ring.lost = false;
	return set_loss(item, cpu->ring.lost_count, bounded ? time_sub(item->time, cpu->time) : -1);
}

static struct item *tell_refusal(struct trace *trace)
{
	const struct refusal *refusal;

	if (trace->refusals_told == trace->file.refusal_count)
		return NULL;
	refusal = &trace->file.refusals[trace->refusals_told++];
	trace->item.time = trace->time;
	trace->item.cpu = refusal->cpu;
	trace->item.instance = refusal->instance;
	return set_loss(&trace->item, refusal->count, -1);
}

static struct item *tell_open_hole(struct trace *trace)
{
	trace->taken = false;
	for (size_t i = 0; !trace->hole_told && i < trace->cpu_count; i++) {
		if (!trace->cpus[i].ring.lost)
			continue;
		trace->hole_told = true;
		trace->item.time = trace->until;
		trace->item.cpu = trace->cpus[i].ring.left.cpu;
		return set_loss(&trace->item, 0, -1);
	}
	return NULL;
}

static void set_task(struct trace *trace, struct cpu *cpu, const struct format *format)
{
	int pid = format->pid_at ? (int)load32(cpu->ring.record + format->pid_at, trace->file.big) : -1;

	if (unlikely(pid != cpu->pid)) {
		struct live_rings *live = trace->rings.live;

		cpu->pid = pid;
		cpu->comm = live ? live->comm(live, pid) : tracedat_comm(&trace->file, pid);
	}
	trace->item.pid = pid < 0 ? -1 : pid;
	trace->item.comm = cpu->comm;
}

/* False unless the record is an event that our own tools wrote from user space. */
static bool set_marker(struct trace *trace, const struct ring *ring, const struct format *format)
{
	struct item *item = &trace->item;
	char comm[FT_COMM_SIZE];
	u32 start, task;

	if (strcmp(format->type.name, FT_MARKER_EVENT) != 0 || !format->type.count)
		return false;
	start = format->fields[0].offset;
	if (start > ring->size || !ft_marker_unpack(ring->record + start, ring->size - start, &trace->record))
		return false;
	item->kind = ITEM_EVENT;
	item->event = trace->record.event;
	item->mad = NULL;
	task = ft_marker_task(&item->event, comm);
	if ((int)task > 0) {
		item->pid = (int)task;
		item->comm = table_get(&trace->task_names, comm, NULL);
	}
	return true;
}

/* Returns NULL, or what is wrong with the record. */
static const char *set_event(struct trace *trace, struct cpu *cpu)
{
	const struct ring *ring = &cpu->ring;
	struct format *format = format_of(&trace->file, load16(ring->record, trace->file.big));
	struct item *item = &trace->item;

	if (unlikely(!format))
		return "one is of a type that the file has no format for";
	if (unlikely(!format->parsed))
		format_parse(format);
	if (unlikely(!format->sound || ring->size < format->least_size))
		return "one does not fit its format";
	set_task(trace, cpu, format);
	if (!format->binding) {
		if (set_marker(trace, ring, format))
			return NULL;
		item->kind = ITEM_FOREIGN;
		item->foreign.type = &format->type;
		item->foreign.data = ring->record;
		item->foreign.size = ring->size;
		trace->printer.ring = ring;
		trace->printer.texts = &cpu->texts;
		return NULL;
	}
	if (unlikely(!ft_unpack(format->binding, ring->record, ring->size, &trace->record)))
		return "one does not fit its format";
	item->kind = ITEM_EVENT;
	item->event = trace->record.event;
	item->mad = mad_pair(&cpu->mads, &trace->record);
	return NULL;
}

static struct item *trace_next(struct reader *reader)
{
	struct trace *trace = (struct trace *)reader;
	struct heap *heap = &trace->heap;
	struct item *item = &trace->item;
	const char *problem;
	struct cpu *cpu;

	if (likely(trace->taken)) {
		cpu = &trace->cpus[heap->nodes[0].index];
		if (unlikely(!ring_next(&trace->rings, &cpu->ring)))
			heap_pop(heap);
		else if (item->source->any_order)
			heap->nodes[0].time = next_time(trace, cpu);
		else
			heap_advance(heap, next_time(trace, cpu));
	}
	trace->taken = heap->count;
	if (unlikely(!heap->count))
		return tell_refusal(trace);
	if (unlikely(heap->nodes[0].time > trace->until))
		return tell_open_hole(trace);

	cpu = &trace->cpus[heap->nodes[0].index];
	if (likely(cpu->ring.record))
		trace->time = heap->nodes[0].time;
	item->time = trace->time;
	item->cpu = cpu->ring.left.cpu;
	item->instance = cpu->ring.left.instance;
	if (unlikely(cpu->ring.lost || !cpu->ring.record)) {
		trace->taken = !cpu->ring.record;
		return tell_loss(trace, cpu);
	}
	problem = set_event(trace, cpu);
	if (unlikely(problem)) {
		ring_damaged(&trace->rings, &cpu->ring, problem);
		cpu->ring.lost_count = 1;
		return tell_loss(trace, cpu);
	}
	cpu->any_event = true;
	cpu->time = item->time;
	return item;
}

static const struct foreign_type *trace_foreign_type(struct reader *reader, unsigned int index)
{
	struct tracedat *file = &((struct trace *)reader)->file;

	if (!index)
		systems_load_all(file);
	if (index >= file->format_count || !file->formats[index])
		return NULL;
	if (!file->formats[index]->parsed)
		format_parse(file->formats[index]);
	return &file->formats[index]->type;
}

static void trace_close(struct reader *reader)
{
	struct trace *trace = (struct trace *)reader;

	for (size_t i = 0; i < trace->cpu_count; i++) {
		free(trace->cpus[i].ring.pages);
		mad_pairs_free(&trace->cpus[i].mads);
		page_texts_free(&trace->cpus[i].texts);
	}
	page_texts_free(&trace->printer.single);
	tracedat_release(&trace->file);
	table_free(&trace->task_names);
	free(trace->rings.packed);
	free(trace->heap.nodes);
	free(trace->cpus);
	free(trace);
}

static void make_cpus(struct trace *trace, size_t count)
{
	trace->cpu_count = count;
	trace->cpus = xcalloc(count, sizeof(*trace->cpus));
	trace->heap.nodes = xcalloc(count, sizeof(*trace->heap.nodes));
}

/* Puts each CPU that has no record in hand into the merge, if it now has one. */
static void merge_idle_cpus(struct trace *trace)
{
	for (size_t i = 0; i < trace->cpu_count; i++) {
		struct cpu *cpu = &trace->cpus[i];

		cpu->pid = -1;
		if (!cpu->ring.record && ring_next(&trace->rings, &cpu->ring))
			heap_push(&trace->heap, next_time(trace, cpu), i);
	}
}

/* Buffers that overlap would let a small file give events without end. */
static bool start_cpus(struct trace *trace)
{
	struct tracedat *file = &trace->file;
	size_t count = file->extent_count;
	u64 bytes = 0;

	for (size_t i = 0; i < count; i++)
		bytes += file->extents[i].size;
	if (bytes > file->input->size)
		return source_fail(file->input->source, "damaged: its CPUs' events overlap");
	trace->rings = (struct rings){ .file = file, .batch = BATCH_MAX };
	while (trace->rings.batch * count > BATCHES_BYTES)
		trace->rings.batch /= 2;
	make_cpus(trace, count);
	for (size_t i = 0; i < count; i++)
		trace->cpus[i].ring.left = file->extents[i];
	merge_idle_cpus(trace);
	return true;
}

static bool start_live_cpus(struct trace *trace, struct live_rings *live)
{
	trace->rings = (struct rings){ .file = &trace->file, .live = live };
	make_cpus(trace, live->count);
	for (unsigned int i = 0; i < live->count; i++)
		trace->cpus[i].ring = (struct ring){
			.left = { .cpu = live->cpus[i], .page_size = live->page_size }, .live_index = i,
		};
	return true;
}

static struct reader *open_either(struct input *input, struct live_rings *live)
{
	struct trace *trace = xcalloc(1, sizeof(*trace));

	trace->reader = (struct reader){ trace_next, trace_close, trace_foreign_type };
	trace->file.input = input;
	trace->file.printer = &trace->printer;
	trace->printer.rings = &trace->rings;
	trace->until = __LONG_LONG_MAX__;
	trace->task_names = TABLE_OF(struct task_name);
	item_init(&trace->item, input->source);
	if (input_make_seekable(input) && tracedat_read_header(&trace->file) &&
	    (live ? start_live_cpus(trace, live) : start_cpus(trace))) {
		worker_note_file(&trace->file);
		return &trace->reader;
	}
	trace_close(&trace->reader);
	return NULL;
}

static struct reader *trace_open(struct input *input)
{
	return open_either(input, NULL);
}

struct reader *tracedat_open_live(struct input *formats, struct live_rings *live)
{
	return open_either(formats, live);
}

void tracedat_resume(struct reader *reader, u64 stamp)
{
	struct trace *trace = (struct trace *)reader;

	trace->until = clock_convert(&trace->file.clock, stamp, -1);
	trace->hole_told = false;
	merge_idle_cpus(trace);
}

const struct reader_kind tracedat_reader = { trace_probe, trace_open, ~0U };
