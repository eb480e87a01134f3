/* SPDX-License-Identifier: GPL-2.0 */
/*
 * From field tables to trace events.
 *
 * An event's print format is plain, so that trace-cmd and perf can parse it
 * with no plugin: every stored field by name. tracefs never uses it, because
 * ft_hook_events() points the event at the renderer instead.
 */
#ifndef FIELDTRACE_TRACE_H
#define FIELDTRACE_TRACE_H

#include <linux/trace_events.h>

#include <fieldtrace/table.h>

/* For TP_STRUCT__entry(). */
#define FT_ROW_NUMBER_ENTRY(r, name, type, ...)		__field(type, name)
#define FT_ROW_ARRAY_ENTRY(r, name, type, count, ...)	__array(type, name, count)
#define FT_ENTRY(TABLE)	TABLE(FT_ROW_NUMBER_ENTRY, FT_ROW_SKIP, FT_ROW_ARRAY_ENTRY, void)
#define FT_DEV_ENTRY(name)	FT_DEV_ENTRY_OF_LEN(ft_dev_len(name))
#define FT_DEV_ENTRY_OF_LEN(len)	__dynamic_array(char, dev, (len) + 1)

static inline size_t ft_dev_len(const char *name)
{
	return strnlen(name, FT_DEV_MAX - 1);
}

/*
 * For TP_printk(). Each display has a format and its arguments. libtraceevent
 * gets chained arithmetic wrong in silence, so none goes beyond a shift and a mask.
 */
#define FT_LENGTH_u8
#define FT_LENGTH_u16
#define FT_LENGTH_u32
#define FT_LENGTH_u64	"ll"

#define FT_FMT_DEC(key, l)	" " key ":%" l "u"
#define FT_FMT_VERSION		FT_FMT_DEC
#define FT_FMT_HEX2(key, l)	" " key ":0x%02" l "x"
#define FT_FMT_HEX4(key, l)	" " key ":0x%04" l "x"
#define FT_FMT_HEX6(key, l)	" " key ":0x%06" l "x"
#define FT_FMT_HEX8(key, l)	" " key ":0x%08" l "x"
#define FT_FMT_HEX16(key, l)	" " key ":0x%016" l "x"
#define FT_FMT_IPV4(key, l)	" " key ":%u.%u.%u.%u"
#define FT_FMT_GID(key, l)	" " key ":%pI6c"
#define FT_FMT_TEXT(key, l)	" " key ":%s"
#define FT_FMT_RAW		FT_FMT_TEXT
#define FT_FMT_PATH		FT_FMT_TEXT
#define FT_FMT_DEV(key, l)

#define FT_AND(...)		\
	, __VA_ARGS__
#define FT_ARG_DEC(field, n)	FT_AND(field)
#define FT_ARG_VERSION		FT_ARG_DEC
#define FT_ARG_HEX2		FT_ARG_DEC
#define FT_ARG_HEX4		FT_ARG_DEC
#define FT_ARG_HEX6		FT_ARG_DEC
#define FT_ARG_HEX8		FT_ARG_DEC
#define FT_ARG_HEX16		FT_ARG_DEC
#define FT_ARG_IPV4(field, n)	\
	FT_AND(field >> 24, (field >> 16) & 255, (field >> 8) & 255, field & 255)
#define FT_ARG_GID		FT_ARG_DEC
#define FT_ARG_TEXT		FT_ARG_DEC
#define FT_ARG_RAW(field, n)	FT_AND(__print_hex_str(field, n))
#define FT_ARG_PATH		FT_ARG_RAW
#define FT_ARG_DEV(field, n)

/* These let a list of names expand before the kernel's macro counts its arguments. */
#define FT_SYMBOLIC(...)	__print_symbolic(__VA_ARGS__)
#define FT_FLAGS(...)		__print_flags(__VA_ARGS__)

#define FT_ROW_NUMBER_FMT(r, name, type, bit, width, show, ...)	FT_FMT_##show(#name, FT_LENGTH_##type)
#define FT_ROW_ARRAY_FMT(r, name, type, count, bit, show, ...)	FT_FMT_##show(#name, "")
#define FT_FORMAT(TABLE)	TABLE(FT_ROW_NUMBER_FMT, FT_ROW_SKIP, FT_ROW_ARRAY_FMT, void)

#define FT_ROW_ARG(r, name, type, count, unused, show, ...)	FT_ARG_##show(__entry->name, count)
#define FT_ARGS(TABLE)		TABLE(FT_ROW_ARG, FT_ROW_SKIP, FT_ROW_ARG, void)

/*
 * For TP_fast_assign(): copies a record whose first member is @first, and the
 * name of its device. The ring is not zeroed, so these write every byte.
 */
#define FT_ASSIGN(first, rec)							\
	ft_assign(__entry, offsetof(typeof(*__entry), first), rec, sizeof(*(rec)))
#define FT_ASSIGN_WITH_DEV(first, rec, name)					\
	do {									\
		ft_assign(__entry, offsetof(typeof(*__entry), first), rec,	\
			  offsetof(typeof(*__entry), __data_loc_dev) -		\
			  offsetof(typeof(*__entry), first));			\
		ft_assign_dev(__entry, sizeof(*__entry), __entry->__data_loc_dev, name);	\
	} while (0)

static __always_inline void ft_assign(void *entry, size_t rec_offset, const void *rec, size_t size)
{
	/* A real-time kernel's longer header leaves a hole here. */
	memset(entry + sizeof(struct trace_entry), 0, rec_offset - sizeof(struct trace_entry));
	memcpy(entry + rec_offset, rec, size);
}

/*
 * The reservation includes the struct's padding of one word at most, and is
 * rounded up to a word. So what follows the name is in its last two words.
 */
static __always_inline void ft_assign_dev(void *entry, size_t entry_size, u32 loc, const char *dev)
{
	size_t offset = loc & 0xffff, len = loc >> 16;
	u32 *end = entry + ALIGN(entry_size + len, sizeof(u32));

	end[-1] = 0;
	if (entry_size > offset)
		end[-2] = 0;
	memcpy(entry + offset, dev, len - 1);
}

/* For a record that is not zeroed before it is filled. */
#define FT_ROW_BYTES(r, name, ...)	+ sizeof_field(r, name)
#define FT_ASSERT_NO_HOLE(r, TABLE)						\
	static_assert(sizeof(r) == 0 TABLE(FT_ROW_BYTES, FT_ROW_SKIP, FT_ROW_BYTES, r),	\
		      "a hole would publish old data")

struct ft_hook {
	struct trace_event_call *call;
	const struct ft_type *type;
	u16 rec_offset;
	u16 loc_offset;		/* of the tail's __data_loc; 0 if there is no tail */
	struct trace_event_functions funcs;
};

#define FT_RAW_OFFSET(class, member)	offsetof(struct trace_event_raw_##class, member)
#define FT_HOOK(event, its_type, class, first)					\
	{ .call = &event_##event, .type = (its_type), .rec_offset = FT_RAW_OFFSET(class, first) }
#define FT_HOOK_WITH_TAIL(event, its_type, class, first, tail)			\
	{ .call = &event_##event, .type = (its_type), .rec_offset = FT_RAW_OFFSET(class, first), \
	  .loc_offset = FT_RAW_OFFSET(class, __data_loc_##tail) }

void ft_hook_events(struct ft_hook *hooks, size_t count);

/* Each family's events. */
void ft_hook_packets(void);
void ft_hook_polls(void);
void ft_hook_mads(void);
void ft_hook_oa(void);
void ft_hook_verbs(void);

#endif
