// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "tools/lib/record/binding.h"
#include "tools/lib/record/stock.h"

/* No ring record is longer than this, so a format that says more is damaged. */
#define RECORD_MAX	0xffff

#define HFI1_TYPES(event, sent)			&ft_hfi1_##event[0], &ft_hfi1_##event[1],
#define IB_MAD_TYPE(system, event, fields)	&ft_stock_##event,

const struct ft_type *const ft_stock_types[] = {
	FT_HFI1_EVENTS(HFI1_TYPES) FT_IB_MAD_EVENTS(IB_MAD_TYPE) NULL
};

struct ft_binding {
	const struct ft_type *type;
	struct ft_layout layout;
	enum ft_order order;
	size_t least_size;
	/* If the file's layout is our own, but for members added at its end, where it starts; else 0. */
	unsigned int copy_from;
	unsigned int copy_len;
	struct ft_place tail;
	struct ft_place places[];	/* one for each of the layout's members; zero if the file lacks it */
};

static const struct ft_type *find_type(const struct ft_type *const *types,
				       const struct ft_format *format)
{
	for (; *types; types++)
		if (!strcmp((*types)->name, format->name) && !strcmp((*types)->system, format->system))
			break;
	return *types;
}

/* False if the format has the field in a shape that cannot be right. */
static bool locate(struct ft_binding *binding, struct ft_place *place,
		   const struct ft_format *format, const char *name, bool array)
{
	bool word;

	if (!format->find(format, name, place))
		return true;
	if (place->offset > RECORD_MAX || !place->size || place->size > RECORD_MAX)
		return false;
	if (binding->least_size < place->offset + place->size)
		binding->least_size = place->offset + place->size;
	if (place->dynamic)
		return array && place->size == sizeof(u32);
	word = place->size == 1 || place->size == 2 || place->size == 4 || place->size == 8;
	return array || word;
}

static void plan_copy(struct ft_binding *binding)
{
	const struct ft_member *member = binding->layout.members;
	const struct ft_place *place = binding->places;
	unsigned int start = place->offset;

	if ((binding->order == FT_BIG) != FT_BIG_ENDIAN)
		return;
	for (; member->name && place->size; member++, place++) {
		if (place->offset != start + member->offset || place->size != member->size ||
		    place->dynamic || member->big)
			return;
		binding->copy_len = member->offset + member->size;
	}
	for (; member->name; member++, place++)
		if (place->size)
			return;
	binding->copy_from = start;
}

struct ft_binding *ft_bind(const struct ft_format *format)
{
	const struct ft_type *type;
	struct ft_binding *binding;
	struct ft_layout layout;
	size_t count = 0, found = 0;
	bool sound;

	type = find_type(ft_types, format);
	if (type) {
		layout = (struct ft_layout){ type->members, type->size, type->tail, NULL };
	} else {
		type = find_type(ft_stock_types, format);
		if (!type)
			return NULL;
		layout = type->kind == FT_KIND_OTHER ? ft_stock_mad_layout(type) : ft_hfi1_layout;
	}

	while (layout.members[count].name)
		count++;
	binding = calloc(1, sizeof(*binding) + count * sizeof(*binding->places));
	if (!binding)
		return NULL;
	binding->type = type;
	binding->layout = layout;
	binding->order = format->big ? FT_BIG : FT_LITTLE;

	sound = !layout.tail || locate(binding, &binding->tail, format, layout.tail, true);
	for (size_t i = 0; sound && i < count; i++) {
		sound = locate(binding, &binding->places[i], format, layout.members[i].name,
			       layout.members[i].array);
		found += binding->places[i].size != 0;
	}
	if (!sound || !found) {
		free(binding);
		return NULL;
	}
	plan_copy(binding);
	return binding;
}

/* Copies up to @room bytes of an array. Returns how many, or -1 if it lies outside the record. */
static __always_inline int copy_array(const struct ft_binding *binding,
				      const struct ft_place *place, const u8 *data, size_t size,
				      u8 *to, size_t room)
{
	size_t offset = place->offset, len = place->size;

	if (place->dynamic) {
		u32 loc = ft_load(data + offset, sizeof(loc), binding->order);

		offset = loc & 0xffff;
		len = loc >> 16;
		if (offset + len > size)
			return -1;
	}
	if (len > room)
		len = room;
	memcpy(to, data + offset, len);
	return (int)len;
}

static void copy_members(const struct ft_binding *binding, const u8 *data, u8 *rec)
{
	memcpy(rec, data + binding->copy_from, binding->copy_len);
	if (binding->copy_len < binding->layout.size)
		memset(rec + binding->copy_len, 0, binding->layout.size - binding->copy_len);
}

static bool unpack_members(const struct ft_binding *binding, const u8 *data, size_t size, u8 *rec)
{
	const struct ft_place *place = binding->places;

	memset(rec, 0, binding->layout.size);
	for (const struct ft_member *m = binding->layout.members; m->name; m++, place++) {
		u64 value;

		if (!place->size)
			continue;
		if (m->array) {
			if (copy_array(binding, place, data, size, rec + m->offset, m->size) < 0)
				return false;
			continue;
		}
		value = ft_load(data + place->offset, place->size, binding->order);
		if (m->big && binding->order == FT_LITTLE)
			value = __builtin_bswap64(value) >> (64 - 8 * m->size);
		memcpy(rec + m->offset, (u8 *)&value + (FT_BIG_ENDIAN ? sizeof(value) - m->size : 0),
		       m->size);
	}
	return true;
}

bool ft_unpack(const struct ft_binding *binding, const void *data, size_t size,
	       struct ft_record *record)
{
	int tail_len;

	if (size < binding->least_size)
		return false;
	tail_len = copy_array(binding, &binding->tail, data, size, record->tail, sizeof(record->tail));
	if (tail_len < 0)
		return false;

	if (likely(binding->copy_from))
		copy_members(binding, data, (u8 *)&record->detail);
	else if (!unpack_members(binding, data, size, (u8 *)&record->detail))
		return false;
	ft_record_set(record, binding->type, tail_len);
	if (binding->layout.finish)
		binding->layout.finish(record);
	return true;
}
