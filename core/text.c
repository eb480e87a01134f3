// SPDX-License-Identifier: GPL-2.0
/* The one renderer behind tracefs, the plugin and the command. */
#include <fieldtrace/text.h>

#define DEC_PAIRS(d)	d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"
#define HEX_PAIRS(d)	DEC_PAIRS(d) d "a" d "b" d "c" d "d" d "e" d "f"
#define FOR_DIGITS(X)	X("0") X("1") X("2") X("3") X("4") X("5") X("6") X("7") X("8") X("9")

static const char dec_pairs[] = FOR_DIGITS(DEC_PAIRS);

const char ft_hex_pairs[] = FOR_DIGITS(HEX_PAIRS) HEX_PAIRS("a") HEX_PAIRS("b") HEX_PAIRS("c")
			    HEX_PAIRS("d") HEX_PAIRS("e") HEX_PAIRS("f");

static __always_inline char *put_pair(char *p, size_t value)
{
	return ft_put_bytes(p, &dec_pairs[2 * value], 2);
}

static __always_inline char *put_four(char *p, u32 value)
{
	return put_pair(put_pair(p, value / 100), value % 100);
}

static __always_inline char *put_up_to_two(char *p, u32 value)
{
	if (value > 9)
		return put_pair(p, value);
	*p = (char)('0' + value);
	return p + 1;
}

static __always_inline char *put_up_to_four(char *p, u32 value)
{
	if (value < 100)
		return put_up_to_two(p, value);
	return put_pair(put_up_to_two(p, value / 100), value % 100);
}

char *ft_put_long_dec(char *p, u64 value)
{
	u32 low[4];
	int n = 0;

	for (; value >= 10000; n++)
		value = div_u64_rem(value, 10000, &low[n]);
	p = put_up_to_four(p, value);
	while (n--)
		p = put_four(p, low[n]);
	return p;
}

char *ft_put_version(char *p, u32 hundredths)
{
	p = ft_put_dec(p, hundredths / 100);
	if (!(hundredths % 100))
		return p;
	*p++ = '.';
	return put_pair(p, hundredths % 100);
}

char *ft_put_ipv4(char *p, u32 address)
{
	for (int shift = 24; shift >= 0; shift -= 8) {
		p = put_up_to_four(p, address >> shift & 0xff);
		*p++ = '.';
	}
	return p - 1;
}

/* RFC 5952: the first longest run of two or more zero groups becomes "::". */
char *ft_put_gid(char *p, const u8 *gid)
{
	size_t gap = 8, gap_len = 1, run = 0;

	if (ft_gid_is_ipv4(gid))
		return ft_put_ipv4(ft_put_literal(p, "::ffff:"), ft_be32(gid + 12));

	for (size_t i = 0; i < 8; i++) {
		run = ft_host16(gid + 2 * i) ? 0 : run + 1;
		if (run > gap_len) {
			gap_len = run;
			gap = i + 1 - run;
		}
	}
	for (size_t i = 0; i < 8; i++) {
		if (i == gap) {
			p = ft_put_literal(p, "::");
			i += gap_len - 1;
			continue;
		}
		if (i && i != gap + gap_len)
			*p++ = ':';
		p = ft_put_hex(p, ft_be16(gid + 2 * i), 1);
	}
	return p;
}

char *ft_put_text(char *p, const char *text, unsigned int size)
{
	for (const char *end = text + size; text < end; text++) {
		u8 c = *text;

		if (likely(c > ' ' && c <= '~' && c != '\\'))
			*p++ = (char)c;
		else if (c)
			p = ft_put_hex(ft_put_literal(p, "\\x"), c, 2);
		else
			break;
	}
	return p;
}

char *ft_put_raw(char *p, const u8 *bytes, size_t len)
{
	for (size_t i = 0; i < len; i++)
		p = ft_put_hex(p, bytes[i], 2);
	return p;
}

char *ft_put_mac(char *p, const u8 *mac)
{
	for (int i = 0; i < 6; i++)
		p = ft_put_literal(ft_put_hex(p, mac[i], 2), ":");
	return p - 1;
}

/* Written as the InfiniBand tools take it: 0 for the local port, then each hop. */
char *ft_put_path(char *p, const u8 *path, unsigned int size)
{
	*p++ = '0';
	for (unsigned int hop = 1; hop <= path[0] && hop < size; hop++) {
		*p++ = ',';
		p = ft_put_dec(p, path[hop]);
	}
	return p;
}

char *ft_put_array(char *p, const struct ft_field *f, const void *base)
{
	const u8 *bytes = ft_field_bytes(f, base);

	switch (f->show) {
	case FT_TEXT:
		return ft_put_text(p, (const char *)bytes, f->size);
	case FT_GID:
		return ft_put_gid(p, bytes);
	case FT_MAC:
		return ft_put_mac(p, bytes);
	case FT_PATH:
		return ft_put_path(p, bytes, f->size);
	default:
		return ft_put_raw(p, bytes, f->size);
	}
}

/* Bits with no name follow the named ones as one number. */
char *ft_put_flags(char *p, const struct ft_names *names, u32 value)
{
	u32 left = value;

	for (unsigned int i = 0; i < names->count; i++) {
		const struct ft_name *row = &names->rows[i];

		if (row->value ? value & row->value : !value) {
			p = ft_put_name(p, row);
			left &= ~row->value;
			if (!left)
				return p;
			*p++ = '|';
		}
	}
	return ft_put_number(p, FT_HEX, left);
}

static char *put_group(char *p, const struct ft_group *group, const void *base)
{
	p = ft_put_label(p, group->label);
	for (unsigned int i = 0; i < group->count; i++)
		p = ft_put_field(p, &group->fields[i], base);
	return p;
}

char *ft_render(char *p, const struct ft_event *event)
{
	struct ft_line line;
	char *start = p;

	ft_describe(event, &line);
	if (line.dev) {
		*p++ = '[';
		p = ft_put_text(p, line.dev, line.dev_size);
		*p++ = ']';
	}
	if (line.link) {
		p = ft_put_name(ft_put_literal(p, " ("), line.link);
		*p++ = ')';
	}
	for (const struct ft_part *part = line.parts; part < line.parts + line.count; part++) {
		if (part->group->text)
			p = part->group->text(p, part->base);
		else
			p = put_group(p, part->group, part->base);
	}
	/* Every field brings the space before it, which a line must not begin with. */
	if (unlikely(!line.dev && p > start))
		memmove(start, start + 1, --p - start);
	return p;
}
