// SPDX-License-Identifier: GPL-2.0
/* Port counters, from the replies of performance management agents. */
#include "tools/lib/analysis/mads/parts.h"

#define CAPABILITY_XMIT_WAIT		(1U << 12)
#define CAPABILITY2_MORE_EXTENDED	(1U << 1)

struct column {
	const char *name;
	u16 offset;
	u8 size, width;
	bool decimal;
};

#define COLUMN(r, name, type, bit, width, show, ...)				\
	{ #name, offsetof(r, name), sizeof(type), width, FT_##show == FT_DEC },
#define COLUMNS(event, class, attr, name, TABLE)				\
	static const struct column event##_columns[] = {			\
		TABLE(COLUMN, FT_ROW_SKIP, FT_ROW_SKIP, struct ft_##event##_rec)	\
	};									\
	static_assert(ARRAY_SIZE(event##_columns) <= 32, "a block has a bit for each");
FT_PMA_ATTRIBUTES(COLUMNS)

#define ATTRIBUTE(event, class, attr, name, TABLE)				\
	[FT_DETAIL_##event] = { name, event##_columns, ARRAY_SIZE(event##_columns), attr },
static const struct attribute {
	const char *name;
	const struct column *columns;
	unsigned int count;
	u16 id;
} attributes[FT_DETAIL_NONE] = { FT_PMA_ATTRIBUTES(ATTRIBUTE) };

struct counter {
	u64 first, last, change;
	struct counter_moments {
		struct moment rose, saturated;
	} *moments;		/* NULL until an error counter rises, or it saturates */
};

/* How the counters of one block were cleared. */
struct clearings {
	const struct resetter *resetter;	/* the last */
	u64 resets;
	u64 falls;		/* with no reset to explain them */
	struct moment first_fall;
};

static struct clearings never_cleared;

/* One attribute of one port. There may be a million, so what most never need is kept apart. */
struct block {
	struct block_key {
		const char *target;
		u32 port, detail;
	} key;
	const struct source *source;	/* of the first read */
	s64 first, last;
	u32 resets_seen;	/* its target's, as of the last read */
	u32 epoch;
	u32 reads;
	u32 columns_read;	/* a bit for each */
	struct clearings *clearings;	/* &never_cleared until they are */
	/* While its counters stay as they were, just the first record, without its owner's part. */
	u8 *first_record;
	struct counter *counters;	/* NULL until then */
};

struct target {
	const char *key;
	u32 resets;
	/* From its ClassPortInfo. What an agent does not support may hold anything. */
	bool lacks_xmit_wait, lacks_more_extended;
};

struct resetter {
	struct resetter_key {
		struct parties parties;
		u32 port, attr;
	} key;
	u64 count;
	struct moment first;
};

struct counters {
	struct table blocks, targets, resetters;
};

static void init(struct analysis *an)
{
	an->counters = xcalloc(1, sizeof(*an->counters));
	an->counters->blocks = TABLE_OF(struct block);
	an->counters->targets = TABLE_OF(struct target);
	an->counters->resetters = TABLE_OF(struct resetter);
}

static void free_block(struct block *block)
{
	for (unsigned int i = 0; block->counters && i < attributes[block->key.detail].count; i++)
		free(block->counters[i].moments);
	free(block->counters);
	free(block->first_record);
	if (block->clearings != &never_cleared)
		free(block->clearings);
}

static struct block *block_of(struct analysis *an, const struct block_key *key)
{
	struct block *block = table_get(&an->counters->blocks, key, NULL);

	block->clearings = block->clearings ?: &never_cleared;
	return block;
}

static struct clearings *own_clearings(struct block *block)
{
	if (block->clearings == &never_cleared)
		block->clearings = xcalloc(1, sizeof(*block->clearings));
	return block->clearings;
}

static void release(struct analysis *an)
{
	struct block *block;

	for_each_entry(block, &an->counters->blocks)
		free_block(block);
	table_free(&an->counters->blocks);
	table_free(&an->counters->targets);
	table_free(&an->counters->resetters);
	free(an->counters);
}

/* Every attribute of counters begins with PortSelect. Its other decimal fields are the counters. */
static bool holds_counters(const struct attribute *attribute)
{
	return attribute->count && !strcmp(attribute->columns[0].name, "PortSelect");
}

static u64 value_of(const struct column *column, const struct item *item)
{
	return ft_load((const u8 *)item->event.rec + column->offset, column->size, FT_HOST);
}

static const struct attribute *attribute_of(u16 id)
{
	for (size_t i = 0; i < ARRAY_SIZE(attributes); i++)
		if (attributes[i].id == id && holds_counters(&attributes[i]))
			return &attributes[i];
	return NULL;
}

int counters_port_to_reset(const struct item *item)
{
	const struct attribute *attribute = &attributes[detail_of(item)];

	for (unsigned int i = 0; i < attribute->count; i++)
		if (!attribute->columns[i].decimal && value_of(&attribute->columns[i], item))
			return (int)value_of(&attribute->columns[0], item);
	return RESETS_NOTHING;
}

void counters_reset(struct analysis *an, const struct parties *parties, u16 attr, int port,
		    const struct moment *at)
{
	struct resetter_key key = { *parties, port, attr };
	const struct attribute *attribute = attribute_of(attr);
	struct resetter *resetter;
	struct clearings *clearings;
	struct block_key which;

	if (!attribute || port == RESETS_NOTHING)
		return;
	((struct target *)table_get(&an->counters->targets, &parties->target, NULL))->resets++;
	resetter = table_get(&an->counters->resetters, &key, NULL);
	if (!resetter->count++)
		resetter->first = *at;
	if (port == RESETS_UNKNOWN_PORT)
		return;
	which = (struct block_key){ parties->target, port, attribute - attributes };
	clearings = own_clearings(block_of(an, &which));
	clearings->resets++;
	clearings->resetter = resetter;
}

static bool counts_errors(const struct column *column)
{
	static const char *const signs[] = { "Error", "Discard", "Dropped", "Downed", "Unknown" };

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (strstr(column->name, signs[i]))
			return true;
	return false;
}

static struct counter counter_of(const struct block *block, unsigned int i)
{
	const struct column *columns = attributes[block->key.detail].columns, *column = &columns[i];
	u64 value;

	if (block->counters)
		return block->counters[i];
	value = ft_load(block->first_record + (column->offset - columns->offset), column->size, FT_HOST);
	return (struct counter){ value, .last = value };
}

static bool is_saturated(const struct counter *counter)
{
	return counter->moments && counter->moments->saturated.source;
}

static void spread_out(struct block *block)
{
	unsigned int count = attributes[block->key.detail].count;
	struct counter *counters = xcalloc(count, sizeof(*counters));

	for (unsigned int i = 0; i < count; i++)
		counters[i] = counter_of(block, i);
	block->counters = counters;
	free(block->first_record);
	block->first_record = NULL;
}

/* Returns whether the counter fell. PerfMgt counters stop at their top, and never wrap. */
static bool read_counter(struct analysis *an, struct block *block, unsigned int i, u64 value)
{
	const struct column *column = &attributes[block->key.detail].columns[i];
	bool saturated = value == ~0ULL >> (64 - column->width), known = block->columns_read >> i & 1;
	u64 last = counter_of(block, i).last;
	struct counter *counter;
	bool rose;

	block->columns_read |= 1U << i;
	if (value == last && !saturated)
		return false;
	if (!block->counters)
		spread_out(block);
	counter = &block->counters[i];
	if (known)
		counter->change += value < last ? value : value - last;
	else
		counter->first = value;
	counter->last = value;
	rose = counter->change && counts_errors(column);
	if ((rose || saturated) && !counter->moments)
		counter->moments = xcalloc(1, sizeof(*counter->moments));
	if (rose && !counter->moments->rose.source)
		counter->moments->rose = an->now;
	if (saturated && !is_saturated(counter))
		counter->moments->saturated = an->now;
	return known && value < last;
}

static bool is_supported(const struct target *target, enum ft_mad_detail detail,
			 const struct column *column)
{
	if (detail == FT_DETAIL_pma_counters && target->lacks_xmit_wait)
		return column->offset != offsetof(struct ft_pma_counters_rec, PortXmitWait);
	if (detail == FT_DETAIL_pma_counters_ext && target->lacks_more_extended)
		return column->offset < offsetof(struct ft_pma_counters_ext_rec, CounterSelect2);
	return true;
}

static void read_capabilities(struct target *target, const struct ft_pma_class_port_info_rec *info)
{
	target->lacks_xmit_wait = !(info->CapabilityMask & CAPABILITY_XMIT_WAIT);
	target->lacks_more_extended = !(info->CapabilityMask2 & CAPABILITY2_MORE_EXTENDED);
}

void counters_read(struct analysis *an, const char *target, const struct item *item)
{
	const struct attribute *attribute = &attributes[detail_of(item)];
	static const struct target unknown;
	const struct target *known = table_find(&an->counters->targets, &target) ?: &unknown;
	struct block_key key;
	struct block *block;
	bool fell = false;

	if (detail_of(item) == FT_DETAIL_pma_class_port_info)
		read_capabilities(table_get(&an->counters->targets, &target, NULL), item->event.rec);
	if (!holds_counters(attribute))
		return;
	key = (struct block_key){ target, value_of(attribute->columns, item), detail_of(item) };
	/* Some drivers leave PortSelect zero in their answers to sysfs. */
	if (!key.port && !item->mad->tid && !item->mad->slid && !item->source->capture)
		key.port = item->mad->port;
	block = block_of(an, &key);
	if (!block->reads) {
		size_t start = attribute->columns->offset, size = item->event.type->size - start;

		block->first_record = memcpy(xcalloc(1, size), (const u8 *)item->event.rec + start, size);
		block->source = an->now.source;
		block->first = an->now.time;
	}
	for (unsigned int i = 1; i < attribute->count; i++) {
		const struct column *column = &attribute->columns[i];

		if (column->decimal && is_supported(known, key.detail, column))
			fell |= read_counter(an, block, i, value_of(column, item));
	}
	if (block->epoch != an->epoch)
		block->clearings->falls = 0;
	else if (fell && known->resets == block->resets_seen && !own_clearings(block)->falls++)
		block->clearings->first_fall = an->now;
	block->epoch = an->epoch;
	block->resets_seen = known->resets;
	block->last = an->now.time;
	block->reads++;
}

static s64 span_of(const struct block *block)
{
	if (!same_clock(block->source, block->first, block->last))
		return 0;
	return time_sub(block->last, block->first);
}

static void judge(struct analysis *an, const struct block *block)
{
	const struct attribute *attribute = &attributes[block->key.detail];
	struct words port = words("%s port %u", block->key.target, block->key.port);

	for (unsigned int i = 1; block->counters && i < attribute->count; i++) {
		const struct counter *counter = &block->counters[i];
		const struct column *column = &attribute->columns[i];

		if (counter->change && counts_errors(column))
			add_finding(an, SEVERITY_WARNING, "counter-rose", &counter->moments->rose,
				    "%s: %s rose by %llu in %s, to %llu", port.text, column->name,
				    counter->change, as_time(span_of(block)).text, counter->last);
		if (is_saturated(counter))
			add_finding(an, SEVERITY_WARNING, "counter-saturated", &counter->moments->saturated,
				    "%s: %s is saturated at %llu in %s, and counts nothing until it is reset",
				    port.text, column->name, ~0ULL >> (64 - column->width),
				    attribute->name);
	}
	if (block->clearings->falls && block->epoch == an->epoch)
		add_finding(an, SEVERITY_NOTE, "counter-reset", &block->clearings->first_fall,
			    "%s: %s fell %s, reset by someone who is not in this trace", port.text,
			    attribute->name, as_times(block->clearings->falls).text);
}

static void conclude(struct analysis *an)
{
	const struct resetter *r;
	const struct block *block;

	for_each_entry(block, &an->counters->blocks)
		judge(an, block);
	for_each_entry(r, &an->counters->resetters)
		add_finding(an, SEVERITY_NOTE, "counter-reset", &r->first, "%s reset %s of %s%s%s",
			    as_requester(&r->key.parties).text, attribute_of(r->key.attr)->name,
			    r->key.parties.target, (int)r->key.port == RESETS_UNKNOWN_PORT ? "" :
			    words(" port %u", r->key.port).text,
			    r->count == 1 ? "" : words(" %llu times", r->count).text);
}

static void put_row(struct sheet *sheet, const struct block *block, unsigned int i)
{
	const struct attribute *attribute = &attributes[block->key.detail];
	const struct counter own = counter_of(block, i), *counter = &own;
	const struct clearings *clearings = block->clearings;
	struct words resetter = {};

	if (clearings->resetter)
		resetter = as_requester(&clearings->resetter->key.parties);
	sheet_text(sheet, "target", "target", block->key.target);
	sheet_count(sheet, "port", "port", block->key.port);
	sheet_text(sheet, "attribute", "attribute", attribute->name);
	sheet_text(sheet, "counter", "counter", attribute->columns[i].name);
	sheet_count(sheet, "reads", "reads", block->reads);
	sheet_count(sheet, "first", "first", counter->first);
	sheet_count(sheet, "last", "last", counter->last);
	if (block->reads > 1)
		sheet_count(sheet, "change", "change", counter->change);
	else
		sheet_unknown(sheet, "change", "change");
	sheet_rate(sheet, "rate", "per s", counter->change, span_of(block));
	sheet_flag(sheet, "saturated", "saturated", is_saturated(counter));
	sheet_faults(sheet, "resets", "resets", clearings->resets);
	sheet_text(sheet, "reset_by", "by", clearings->resetter ? resetter.text : NULL);
}

enum interest { TROUBLED, CHANGED, NOT_ZERO, ZERO };

static enum interest interest_of(const struct block *block, unsigned int i)
{
	const struct column *column = &attributes[block->key.detail].columns[i];
	const struct counter own = counter_of(block, i), *counter = &own;

	if (is_saturated(counter) || (counter->change && counts_errors(column)))
		return TROUBLED;
	return counter->change ? CHANGED : counter->first ? NOT_ZERO : ZERO;
}

static void put_table(struct analysis *an, struct sheet *sheet)
{
	const struct block *block;

	sheet_begin(sheet, "counters", "Counters");
	for (enum interest rank = TROUBLED; rank <= (sheet->every_row ? ZERO : NOT_ZERO); rank++) {
		for_each_entry(block, &an->counters->blocks) {
			const struct attribute *attribute = &attributes[block->key.detail];

			for (unsigned int i = 1; block->reads && i < attribute->count; i++)
				if (block->columns_read >> i & 1 && interest_of(block, i) == rank &&
				    sheet_row(sheet))
					put_row(sheet, block, i);
		}
	}
}

static void forget(struct analysis *an, s64 before)
{
	for (u32 i = an->counters->blocks.count; i--;) {
		struct block *block = table_at(&an->counters->blocks, i);
		struct block_key key = block->key;

		if (!block->reads || block->last >= before)
			continue;
		free_block(block);
		table_remove(&an->counters->blocks, &key);
	}
}

const struct family counter_family = {
	.init = init,
	.free = release,
	.conclude = conclude,
	.table = put_table,
	.forget = forget,
};
