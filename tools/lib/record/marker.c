// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <unistd.h>

#include "tools/lib/record/marker.h"

static const char magic[4] = { 'F', 'T', 'e', 'v' };

/* The bytes of a marker that have not been read yet. */
struct unread {
	const u8 *at, *end;
};

/* Copies a member between a record's byte order and a marker's, in either direction. */
static void copy_member(u8 *to, const u8 *from, const struct ft_member *member)
{
	bool swap = FT_BIG_ENDIAN && !member->array;

	for (unsigned int i = 0; i < member->size; i++)
		to[i] = from[swap ? member->size - 1 - i : i];
}

/* Returns the field's end, or NULL if it and a last NUL would pass @limit. */
static u8 *put_field(u8 *p, const u8 *limit, const char *name, const u8 *value, size_t len)
{
	size_t name_size = strlen(name) + 1;

	while (len && !value[len - 1])
		len--;
	if (!len)
		return p;
	if (len > U8_MAX || name_size + 1 + len >= (size_t)(limit - p))
		return NULL;
	memcpy(p, name, name_size);
	p += name_size;
	*p++ = len;
	memcpy(p, value, len);
	return p + len;
}

size_t ft_marker_pack(u8 *marker, const struct ft_event *event)
{
	const struct ft_type *type = event->type;
	const u8 *limit = marker + FT_MARKER_MAX;
	size_t name_size = strlen(type->name) + 1;
	u8 *p = marker + sizeof(magic) + name_size;

	memcpy(marker, magic, sizeof(magic));
	memcpy(marker + sizeof(magic), type->name, name_size);
	for (const struct ft_member *member = type->members; p && member->name; member++) {
		u8 value[U8_MAX];

		copy_member(value, (const u8 *)event->rec + member->offset, member);
		p = put_field(p, limit, member->name, value, member->size);
	}
	if (p && type->tail)
		p = put_field(p, limit, type->tail, event->tail, event->tail_len);
	if (!p)
		return 0;
	*p++ = '\0';
	return p - marker;
}

bool ft_marker_write(int fd, const struct ft_event *event)
{
	u8 marker[FT_MARKER_MAX];
	size_t len = ft_marker_pack(marker, event);

	if (!len) {
		errno = EMSGSIZE;
		return false;
	}
	return write(fd, marker, len) >= 0;
}

/* NULL if the marker ends first. */
static const char *take_name(struct unread *unread)
{
	const u8 *name = unread->at, *nul = memchr(name, '\0', unread->end - name);

	if (!nul)
		return NULL;
	unread->at = nul + 1;
	return (const char *)name;
}

static const u8 *take_value(struct unread *unread, size_t *len)
{
	const u8 *at = unread->at;

	if (at == unread->end || *at >= unread->end - at)
		return NULL;
	*len = *at;
	unread->at += 1 + *len;
	return at + 1;
}

static const struct ft_type *find_type(const struct ft_type *const *types, const char *name)
{
	while (*types && strcmp((*types)->name, name) != 0)
		types++;
	return *types;
}

static const struct ft_member *find_member(const struct ft_type *type, const char *name)
{
	for (const struct ft_member *member = type->members; member->name; member++)
		if (*member->name == *name && !strcmp(member->name, name))
			return member;
	return NULL;
}

static void set_field(struct ft_record *record, const char *name, const u8 *value, size_t len)
{
	const struct ft_type *type = record->event.type;
	const struct ft_member *member = find_member(type, name);
	u8 whole[U8_MAX];

	if (member) {
		memset(whole, 0, member->size);
		memcpy(whole, value, len);
		copy_member((u8 *)&record->detail + member->offset, whole, member);
	} else if (type->tail && !strcmp(name, type->tail)) {
		record->event.tail_len = len < sizeof(record->tail) ? len : sizeof(record->tail);
		memcpy(record->tail, value, record->event.tail_len);
	}
}

bool ft_marker_unpack(const void *marker, size_t size, struct ft_record *record)
{
	const struct ft_type *type;
	struct unread unread;
	const char *name;

	if (size < sizeof(magic) || memcmp(marker, magic, sizeof(magic)) != 0)
		return false;
	unread = (struct unread){ (const u8 *)marker + sizeof(magic), (const u8 *)marker + size };
	name = take_name(&unread);
	if (!name)
		return false;
	type = find_type(ft_user_types, name) ?: find_type(ft_types, name);
	if (!type)
		return false;

	memset(&record->detail, 0, type->size);
	ft_record_set(record, type, 0);
	while ((name = take_name(&unread)) && *name) {
		size_t len;
		const u8 *value = take_value(&unread, &len);

		if (!value)
			return false;
		set_field(record, name, value, len);
	}
	return name;
}

u32 ft_marker_task(const struct ft_event *event, char comm[FT_COMM_SIZE])
{
	const struct ft_type *type = event->type;
	const struct ft_member *id = find_member(type, "thread") ?: find_member(type, "pid");
	const struct ft_member *name = find_member(type, "comm");
	const u8 *rec = event->rec;

	if (!id || !name || name->size != FT_COMM_SIZE)
		return 0;
	memcpy(comm, rec + name->offset, FT_COMM_SIZE);
	return ft_load(rec + id->offset, id->size, FT_HOST);
}
