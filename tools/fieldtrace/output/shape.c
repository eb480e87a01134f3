// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "tools/fieldtrace/output/shape.h"
#include "tools/lib/util/util.h"

struct draft {
	bool csv;
	struct step *steps;
	size_t count;
};

static void add(struct draft *draft, const struct column *column, struct step step)
{
	if (!column || (draft->csv && column->place < 0))
		return;
	for (size_t i = 0; i < draft->count; i++)
		if (draft->steps[i].column == column)
			return;
	step.column = column;
	step.string = column->string;
	draft->steps = xgrow(draft->steps, draft->count, sizeof(step));
	draft->steps[draft->count++] = step;
}

static void add_slot(struct draft *draft, const struct slot *slot, unsigned int part)
{
	const struct ft_field *field = slot->field;
	struct step step = { .kind = STEP_FIELD, .index = part, .slot = slot };

	if (!slot->value->string && !slot->absence && field->when == FT_ALWAYS &&
	    field->show != FT_VERSION && (field->size == 1 || (field->order == FT_HOST && field->size < 8))) {
		step.kind = field->size == 1 ? STEP_BYTE : field->size == 2 ? STEP_HOST16 : STEP_HOST32;
		step.offset = field->offset;
		step.shift = field->shift;
		step.mask = ft_bits(~0ULL, 0, field->width);
	}
	add(draft, slot->value, step);
	step.kind = STEP_NAME;
	add(draft, slot->name, step);
}

static void add_all(struct draft *draft, struct columns *columns, const struct item *item,
		    const struct ft_line *line)
{
	const struct slot *slot;

	add(draft, columns->common[KEY_TIME], (struct step){ .kind = STEP_TIME });
	add(draft, columns->time_ns, (struct step){ .kind = STEP_TIME_NS });
	/* Only our own events have the last two, whose columns a foreign field may share. */
	for (enum common_key key = KEY_SOURCE; key < (item->kind == ITEM_EVENT ? KEY_TEXT : KEY_DEV); key++)
		if (key != KEY_SOURCE || draft->csv || !item->source->alone)
			add(draft, columns->common[key], (struct step){ .kind = STEP_COMMON, .index = key });
	for (enum common_key key = KEY_MIRROR; draft->csv && key < COMMON_KEYS; key++)
		add(draft, columns->common[key], (struct step){ .kind = STEP_COMMON, .index = key });
	for (unsigned int i = 0; i < line->count; i++)
		for (slot = columns_of_group(columns, line->parts[i].group); slot->value; slot++)
			add_slot(draft, slot, i);
	if (item->kind == ITEM_LOSS) {
		add(draft, columns->count, (struct step){ .kind = STEP_COUNT });
		add(draft, columns->common[KEY_TEXT], (struct step){ .kind = STEP_ERROR });
	}
	if (item->kind != ITEM_FOREIGN)
		return;
	slot = columns_of_foreign(columns, item->foreign.type);
	for (unsigned int i = 0; slot[i].value; i++)
		add(draft, slot[i].value, (struct step){ .kind = STEP_FOREIGN, .index = i });
	add(draft, columns->common[KEY_TEXT], (struct step){ .kind = STEP_TEXT });
}

static int by_place(const void *a, const void *b)
{
	return ((const struct step *)a)->column->place - ((const struct step *)b)->column->place;
}

static void lead_csv(struct step *steps, size_t count, size_t columns)
{
	qsort(steps, count, sizeof(*steps), by_place);
	for (size_t i = 0, done = 0; i <= count; i++) {
		size_t place = i < count ? (size_t)steps[i].column->place : columns - 1;

		steps[i].lead_len = place - done;
		steps[i].lead = memset(xcalloc(place - done + STRIDE, 1), ',', place - done);
		done = place;
	}
}

static void lead_json(struct step *steps, size_t count)
{
	for (size_t i = 0; i <= count; i++) {
		steps[i].lead = xcalloc(COLUMN_NAME_MAX + STRIDE, 1);
		steps[i].lead_len = i == count ? sprintf(steps[i].lead, "}") :
				    sprintf(steps[i].lead, "%c\"%s\":%s", i ? ',' : '{',
					    steps[i].column->key, steps[i].string ? "\"" : "");
	}
}

struct shape *shape_make(struct shapes *shapes, const struct item *item, const void *type,
			 const struct ft_line *line)
{
	struct shape wanted = { .key = { .type = type, .count = line->count } }, *shape;
	struct draft draft = { .csv = shapes->csv };

	for (unsigned int i = 0; i < line->count; i++)
		wanted.key.groups[i] = line->parts[i].group;
	shape = table_get(&shapes->all, &wanted.key, NULL);
	if (shape->steps)
		return shape;
	add_all(&draft, shapes->columns, item, line);
	shape->steps = xgrow(draft.steps, draft.count, sizeof(*draft.steps));
	shape->steps[draft.count] = (struct step){ .kind = STEP_END };
	if (shapes->csv)
		lead_csv(shape->steps, draft.count, shapes->columns->chosen_count);
	else
		lead_json(shape->steps, draft.count);
	return shape;
}

void shapes_free(struct shapes *shapes)
{
	struct shape *shape;

	for_each_entry(shape, &shapes->all) {
		struct step *step = shape->steps;

		do
			free(step->lead);
		while (step++->kind != STEP_END);
		free(shape->steps);
	}
	table_free(&shapes->all);
}
