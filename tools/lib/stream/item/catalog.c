// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/record/binding.h"
#include "tools/lib/stream/item/catalog.h"

/* Those with "common_" are ftrace's names, which no event's own field has. */
const struct foreign_field common_keys[COMMON_KEYS] = {
	[KEY_TIME] = { "time", VALUE_SIGNED, 0 },
	[KEY_SOURCE] = { "source", VALUE_TEXT, 0 },
	[KEY_INSTANCE] = { "instance", VALUE_TEXT, 0 },
	[KEY_FRAME] = { "frame", VALUE_UNSIGNED, 0 },
	[KEY_CPU] = { "common_cpu", VALUE_UNSIGNED, 0 },
	[KEY_PID] = { "common_pid", VALUE_UNSIGNED, 0 },
	[KEY_COMM] = { "common_comm", VALUE_TEXT, 0 },
	[KEY_EVENT] = { "event", VALUE_TEXT, 0 },
	[KEY_DEV] = { "dev", VALUE_TEXT, 0 },
	[KEY_LINK] = { "link", VALUE_TEXT, 0 },
	[KEY_TEXT] = { "text", VALUE_TEXT, 0 },
	[KEY_MIRROR] = { "mirror", VALUE_TEXT, 0 },
	[KEY_OVERLAY] = { "overlay", VALUE_UNSIGNED, 0 },
};

const struct ft_type *known_type(unsigned int index)
{
	static const struct ft_type *const *const lists[] = {
		ft_types, ft_user_types, ft_capture_types, ft_stock_types,
	};

	for (size_t list = 0; list < ARRAY_SIZE(lists); list++)
		for (const struct ft_type *const *type = lists[list]; *type; type++)
			if (!index--)
				return *type;
	return NULL;
}

bool field_walk_next(struct field_walk *walk)
{
	for (; (walk->group = walk->type->groups[walk->group_at]); walk->group_at++) {
		while (walk->field_at < walk->group->count) {
			walk->field = &walk->group->fields[walk->field_at++];
			if (walk->field->when != FT_HIDDEN)
				return true;
		}
		walk->field_at = 0;
	}
	return false;
}
