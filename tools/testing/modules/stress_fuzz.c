// SPDX-License-Identifier: GPL-2.0
/*
 * Loading this makes `calls` seeded calls with random and malformed input.
 * Input lies in an allocation of its exact size, so KASAN sees any overrun.
 */
#include <linux/if_vlan.h>
#include <linux/module.h>
#include <linux/prandom.h>
#include <linux/skbuff.h>

#include <fieldtrace/fieldtrace.h>

#define LONGEST	400

static unsigned long calls, seed;
module_param(calls, ulong, 0444);
module_param(seed, ulong, 0444);
static char *plant = "";
module_param(plant, charp, 0444);
MODULE_PARM_DESC(plant, "a fault that the run must notice: overrun or leak");

static struct rnd_state state;
static u8 noise[65536 + 4 * LONGEST];
/* The input as it is made. It has room for the longest chain of headers. */
static u8 draft[2 * LONGEST];
static u8 *exact[2][LONGEST + 1];

static u32 below(u32 n)
{
	return reciprocal_scale(prandom_u32_state(&state), n);
}

#define PICK(...) ({ static const u32 of[] = { __VA_ARGS__ }; of[below(ARRAY_SIZE(of))]; })

static u8 *put16(u8 *at, u16 value)
{
	at[0] = value >> 8;
	at[1] = value;
	return at + 2;
}

/* Each of these shapes the noise at @at just enough to be decoded further. */
static void shape_mad(u8 *at)
{
	at[0] = 1;
	at[1] = below(8) ? PICK(0x04, 0x04, 0x04, 0x04, 0x07, 0x81, 0x01, 0x03) : at[1];
	at[3] = at[1] == 0x07 ? 0x03 : PICK(0x02, 0x81, 0x81, 0x01, 0x05);
	put16(at + 4, 0);
	put16(at + 16, below(at[1] == 0x07 || at[1] == 0x01 ? 0x20 : 0x100));
}

static void shape_transport(u8 *at)
{
	if (below(4))
		return;
	at[0] = 0x64;
	put16(at + 5, 0);
	at[7] = 1;
	shape_mad(at + 20);
}

static u8 *shape_ipv6(u8 *at)
{
	u8 *next = at + 6;

	at[0] = 0x60 | (at[0] & 0xf);
	at += 40;
	for (u32 n = PICK(0, 0, 1, 2, 6); n; n--) {
		*next = PICK(0, 43, 44, 60);
		at[1] = *next == 44 ? 0 : below(4);
		put16(at + 2, 0);
		next = at;
		at += 8 + 8 * at[1];
	}
	*next = 17;
	return at;
}

static void shape_roce_v2(u8 *at, bool ipv6)
{
	if (ipv6) {
		at = shape_ipv6(at);
	} else {
		at[0] = 0x40 | (below(2) ? 5 : below(16));
		put16(at + 6, PICK(0, 0x4000, 0x2000, 0x2001));
		at[9] = 17;
		at += 4 * (at[0] & 0xf);
	}
	put16(at + 2, 4791);
	put16(at + 4, below(2) ? LONGEST : below(64));
	shape_transport(at + 8);
}

static void shape_ethernet(u8 *at)
{
	u16 type = PICK(0x0800, 0x86dd, 0x8915);

	at += 12;
	for (u32 n = PICK(0, 0, 1, 2, 5); n; n--)
		at = put16(at, PICK(0x8100, 0x88a8)) + 2;
	at = put16(at, type);
	type == 0x8915 ? shape_transport(at + 40) : shape_roce_v2(at, type == 0x86dd);
}

static void shape_packet(u8 *at, unsigned int link)
{
	switch (link) {
	case FIELDTRACE_LINK_16B:
		at[8] = PICK(0x08, 0x09, 0x0a);
		at[8] == 0x08 ? shape_mad(at + 24) : shape_transport(at + (at[8] == 0x09 ? 16 : 56));
		break;
	case FIELDTRACE_LINK_ROCE_V1:
		shape_transport(at + 40);
		break;
	case FIELDTRACE_LINK_ROCE_V2:
		shape_roce_v2(at, below(2));
		break;
	case FIELDTRACE_LINK_ETHERNET:
		shape_ethernet(at);
		break;
	default:
		at[1] |= 2;
		shape_transport(at + (at[1] & 1 ? 48 : 8));
	}
}

static void shape_i915_records(u8 *at)
{
	for (u32 size; at < draft + LONGEST; at += max(size, 8U)) {
		size = below(4) ? PICK(8, 72, 136, 264) : below(48);
		put16(at, below(5) << 8);
		put16(at + 2, 0);
		put16(at + 6, swab16(size));
	}
}

/* Spoils the draft now and then, and says how much of it to offer. */
static size_t spoil(void)
{
	for (u32 n = PICK(0, 0, 1, 8); n; n--)
		draft[below(96)] = below(2) ? PICK(0, 0xff) : below(256);
	return below(2) ? LONGEST : below(below(2) ? 128 : LONGEST);
}

static const u8 *place(unsigned int which, size_t from, size_t len)
{
	return memcpy(exact[which][len], draft + from, len);
}

/* Split anywhere between the linear part and a second buffer. */
static void call_skb(const struct fieldtrace_port *port, unsigned int flags, size_t len)
{
	size_t linear = below(len + 1), pulled = below(linear + 1);
	struct sk_buff *skb = alloc_skb(linear, GFP_KERNEL | __GFP_NOFAIL);
	struct sk_buff *rest = alloc_skb(len - linear, GFP_KERNEL | __GFP_NOFAIL);

	skb_put_data(skb, draft, linear);
	skb_put_data(rest, draft + linear, len - linear);
	skb_shinfo(skb)->frag_list = rest;
	skb->len += rest->len;
	skb->data_len = rest->len;
	skb_pull(skb, pulled);
	if (!below(4))
		__vlan_hwaccel_put_tag(skb, htons(ETH_P_8021Q), below(0x10000));
	if (!below(4)) {
		skb_shinfo(skb)->gso_size = PICK(1, 13, 64, 1024, 0xffff);
		skb_shinfo(skb)->gso_type = SKB_GSO_UDP_L4;
	}
	fieldtrace_skb(port, flags, skb, below(8) ? -pulled : below(4 * LONGEST) - 2 * LONGEST);
	consume_skb(skb);
}

static void call_packet(unsigned int flags, bool shaped)
{
	struct fieldtrace_port port = { .dev = "fuzz", .link = below(8), .port = below(256) };
	u32 way = below(64);
	size_t len, cut;

	if (shaped)
		shape_packet(draft, port.link);
	len = spoil();
	cut = below(len + 1);
	if (!way)
		call_skb(&port, flags, len);
	else if (way < 12)
		fieldtrace_packet_split(&port, flags, place(0, 0, cut), cut,
					place(1, cut, len - cut), len - cut);
	else if (way < 24)
		fieldtrace_packet_mad(&port, flags, place(0, 0, len), len);
	else
		fieldtrace_packet(&port, flags, place(0, 0, len), len);
}

static void call_mad(unsigned int flags, bool shaped)
{
	static const char name[] = "a-name-that-is-longer-than-any-that-ib_core-would-let-a-device-have";
	struct fieldtrace_mad_path path;
	size_t len;

	memcpy(&path, noise + below(65536), sizeof(path));
	path.dev = below(16) ? name + below(sizeof(name)) : NULL;
	if (shaped)
		shape_mad(draft);
	len = spoil();
	fieldtrace_mad(&path, flags, place(0, 0, len), len);
}

static void call_oa(bool shaped)
{
	struct fieldtrace_oa_stream stream = {
		.dev = "fuzz",
		.version = below(2) ? PICK(0, 750, 800, 900, 1255, 2001) : below(0x10000),
		.report_size = below(8) ? PICK(0, 128, 256, 576) : below(LONGEST),
		.header_bits = PICK(32, 64, 0, 255),
	};
	u32 way = below(8);
	size_t len;

	if (shaped)
		shape_i915_records(draft);
	len = spoil();
	if (way == 0)
		fieldtrace_oa_lost(&stream, below(4));
	else if (way == 1)
		fieldtrace_oa_xe_buffer(&stream, place(0, 0, len), len);
	else if (way == 2)
		fieldtrace_oa_i915_buffer(&stream, place(0, 0, len), len);
	else
		fieldtrace_oa_report(&stream, place(0, 0, len), len);
}

static void call_one(void)
{
	unsigned int flags = below(256), family = below(8);
	bool shaped = below(8);

	memcpy(draft, noise + below(65536), sizeof(draft));
	if (family < 4)
		call_packet(flags, shaped);
	else if (family < 7)
		call_mad(flags, shaped);
	else
		call_oa(shaped);
}

static noinline void plant_fault(void)
{
	static const struct fieldtrace_port port = { .dev = "planted" };

	/* The read past the end is then fieldtrace's own. */
	if (!strcmp(plant, "overrun")) {
		memset(draft, 0x02, sizeof(draft));
		fieldtrace_packet(&port, FIELDTRACE_IN, place(0, 0, 16), 20);
	}
	if (!strcmp(plant, "leak"))
		exact[0][LONGEST] = NULL;
}

static int __init fuzz_init(void)
{
	prandom_seed_state(&state, seed);
	for (size_t len = 0; len <= LONGEST; len++) {
		exact[0][len] = kmalloc(len, GFP_KERNEL | __GFP_NOFAIL);
		exact[1][len] = kmalloc(len, GFP_KERNEL | __GFP_NOFAIL);
	}
	for (unsigned long i = 0; i < calls; i++) {
		if (i % 16384 == 0)
			prandom_bytes_state(&state, noise, sizeof(noise));
		if (i % 256 == 0)
			cond_resched();
		call_one();
	}
	plant_fault();
	for (size_t len = 0; len <= LONGEST; len++) {
		kfree(exact[0][len]);
		kfree(exact[1][len]);
	}
	return 0;
}
module_init(fuzz_init);

static void __exit fuzz_exit(void)
{
}
module_exit(fuzz_exit);

MODULE_DESCRIPTION("Random and malformed input through fieldtrace's public calls");
MODULE_LICENSE("GPL");
