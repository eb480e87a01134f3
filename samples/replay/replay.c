// SPDX-License-Identifier: GPL-2.0
/*
 * An example driver with no hardware. It takes lines of text in
 * /sys/kernel/debug/fieldtrace_replay and makes the call that a real driver
 * would make for each:
 *
 *	KIND [OPTION...] [HEX]
 *
 * Documentation/replay.rst lists the kinds and the options.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/skbuff.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

/* hex2bin() left kernel.h in 6.4. sparse has no __has_include(). */
#ifdef __has_include
#if __has_include("linux/hex.h")
#include <linux/hex.h>
#endif
#endif

#include <fieldtrace/fieldtrace.h>

#define LINE_MAX_BYTES	(1 << 20)
#define QUEUES		64
#define NAME_SIZE	64
#define UNSET		U32_MAX

struct request {
	const char *dev;
	unsigned int flags;
	u32 port, split, skb, slid, dlid, sqpn, ver, bits, size, stream, queue, work;
	u8 *bytes;
	size_t len;
};

/* What has been written to one open file since its last newline. */
struct pending {
	size_t len;
	char text[LINE_MAX_BYTES + 1];
};

static DEFINE_MUTEX(lock);
static struct dentry *file;
static struct {
	struct fieldtrace_queue poll;
	char dev[NAME_SIZE];
} queues[QUEUES];

static int replay_split(const struct fieldtrace_port *port, const struct request *r)
{
	size_t head_len = min_t(size_t, r->split, r->len), rest_len = r->len - head_len;
	void *head = kmemdup(r->bytes, head_len, GFP_KERNEL);

	if (!head)
		return -ENOMEM;
	fieldtrace_packet_split(port, r->flags, head, head_len, r->bytes + head_len, rest_len);
	kfree(head);
	return 0;
}

static int replay_skb(const struct fieldtrace_port *port, const struct request *r)
{
	size_t linear = min_t(size_t, r->skb, r->len);
	int err;
	struct sk_buff *skb = alloc_skb_with_frags(linear, r->len - linear, 0, &err, GFP_KERNEL);

	if (!skb)
		return err;
	skb_put(skb, linear);
	skb->data_len = r->len - linear;
	skb->len = r->len;
	err = skb_store_bits(skb, 0, r->bytes, r->len);
	if (!err)
		fieldtrace_skb(port, r->flags, skb, 0);
	consume_skb(skb);
	return err;
}

static int replay_packet(const struct request *r, int link)
{
	struct fieldtrace_port port;
	int err = fieldtrace_port_init(&port, r->dev, r->port, link);

	if (err)
		return err;
	if (r->split != UNSET)
		err = replay_split(&port, r);
	else if (r->skb != UNSET)
		err = replay_skb(&port, r);
	else
		fieldtrace_packet(&port, r->flags, r->bytes, r->len);
	/* No ib_core lies behind this driver to record the MAD. */
	fieldtrace_packet_mad(&port, r->flags, r->bytes, r->len);
	return err;
}

static int replay_mad(const struct request *r, int unused)
{
	struct fieldtrace_mad_path path = {
		.dev = r->dev, .port = r->port, .slid = r->slid, .dlid = r->dlid, .sqpn = r->sqpn,
	};

	fieldtrace_mad(&path, r->flags, r->bytes, r->len);
	return 0;
}

enum { ONE_REPORT = -1, I915_BUFFER = -2, XE_BUFFER = -3 };

static int replay_oa(const struct request *r, int what)
{
	struct fieldtrace_oa_stream stream = {
		.version = r->ver, .report_size = r->size, .header_bits = r->bits,
		.number = r->stream,
	};

	if (strscpy_pad(stream.dev, r->dev, sizeof(stream.dev)) < 0)
		return -E2BIG;
	if (what == ONE_REPORT)
		fieldtrace_oa_report(&stream, r->bytes, r->len);
	else if (what == I915_BUFFER)
		fieldtrace_oa_i915_buffer(&stream, r->bytes, r->len);
	else if (what == XE_BUFFER)
		fieldtrace_oa_xe_buffer(&stream, r->bytes, r->len);
	else
		fieldtrace_oa_lost(&stream, what);
	return 0;
}

static int replay_poll(const struct request *r, int stop)
{
	struct fieldtrace_queue *poll;

	if (r->queue >= QUEUES)
		return -ERANGE;
	poll = &queues[r->queue].poll;
	if (strscpy(queues[r->queue].dev, r->dev, NAME_SIZE) < 0)
		return -E2BIG;
	if (stop)
		fieldtrace_poll_stop(poll);
	else
		fieldtrace_poll(poll, r->work);
	return 0;
}

static const struct {
	const char *name;
	int (*replay)(const struct request *r, int arg);
	int arg;
} kinds[] = {
	{ "ib",		 replay_packet,	FIELDTRACE_LINK_IB },
	{ "9b",		 replay_packet,	FIELDTRACE_LINK_9B },
	{ "16b",	 replay_packet,	FIELDTRACE_LINK_16B },
	{ "rocev1",	 replay_packet,	FIELDTRACE_LINK_ROCE_V1 },
	{ "rocev2",	 replay_packet,	FIELDTRACE_LINK_ROCE_V2 },
	{ "ethernet",	 replay_packet,	FIELDTRACE_LINK_ETHERNET },
	{ "mad",	 replay_mad },
	{ "oa",		 replay_oa,	ONE_REPORT },
	{ "i915",	 replay_oa,	I915_BUFFER },
	{ "xe",		 replay_oa,	XE_BUFFER },
	{ "lost-report", replay_oa,	FIELDTRACE_OA_REPORT_LOST },
	{ "lost-buffer", replay_oa,	FIELDTRACE_OA_BUFFER_LOST },
	{ "poll",	 replay_poll,	false },
	{ "poll-stop",	 replay_poll,	true },
};

#define NUMBER(name)	{ #name "=", offsetof(struct request, name) }

static const struct {
	const char *prefix;
	size_t offset;
} numbers[] = {
	NUMBER(port), NUMBER(split), NUMBER(skb), NUMBER(slid), NUMBER(dlid), NUMBER(sqpn),
	NUMBER(ver), NUMBER(bits), NUMBER(size), NUMBER(stream), NUMBER(queue), NUMBER(work),
};

/* The bytes get a buffer of their exact size, so that KASAN sees a read past them. */
static int parse_hex(struct request *r, const char *word)
{
	size_t digits = strlen(word);

	if (r->len || digits % 2)
		return -EINVAL;
	r->len = digits / 2;
	r->bytes = kmalloc(r->len, GFP_KERNEL);
	return r->bytes ? hex2bin(r->bytes, word, r->len) : -ENOMEM;
}

static int parse_word(struct request *r, const char *word)
{
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		if (str_has_prefix(word, numbers[i].prefix))
			return kstrtou32(strchr(word, '=') + 1, 0, (void *)r + numbers[i].offset);

	if (str_has_prefix(word, "dev="))
		r->dev = strchr(word, '=') + 1;
	else if (!strcmp(word, "out"))
		r->flags |= FIELDTRACE_OUT;
	else if (!strcmp(word, "sc4"))
		r->flags |= FIELDTRACE_SC4;
	else if (*word && strcmp(word, "in"))
		return parse_hex(r, word);
	return 0;
}

static int replay_line(char *line)
{
	struct request r = {
		.dev = "replay0", .port = 1, .split = UNSET, .skb = UNSET, .ver = 1200, .bits = 32,
		.size = 256, .bytes = ZERO_SIZE_PTR,
	};
	char *rest = strim(line), *word = strsep(&rest, " \t");
	size_t kind = 0;
	int err;

	if (!*word || *word == '#')
		return 0;
	while (kind < ARRAY_SIZE(kinds) && strcmp(word, kinds[kind].name))
		kind++;
	err = kind < ARRAY_SIZE(kinds) ? 0 : -EINVAL;
	while (!err && rest) {
		word = strsep(&rest, " \t");
		err = parse_word(&r, word);
	}
	if (err)
		pr_err("\"%*pE\" is not a kind, an option or whole bytes in hex\n",
		       (int)strnlen(word, 40), word);
	else
		err = kinds[kind].replay(&r, kinds[kind].arg);
	kfree(r.bytes);
	return err;
}

static int replay_lines(struct pending *pending)
{
	char *line = pending->text, *end = line + pending->len, *newline;
	int err = 0;

	while (!err && (newline = memchr(line, '\n', end - line))) {
		*newline = '\0';
		err = replay_line(line);
		line = newline + 1;
		cond_resched();
	}
	if (!err && end - line == LINE_MAX_BYTES)
		err = -E2BIG;
	pending->len = err ? 0 : end - line;
	memmove(pending->text, line, pending->len);
	return err;
}

static ssize_t replay_write(struct file *filp, const char __user *text, size_t len, loff_t *pos)
{
	struct pending *pending = filp->private_data;
	int err = -EFAULT;

	mutex_lock(&lock);
	len = min(len, LINE_MAX_BYTES - pending->len);
	if (!copy_from_user(pending->text + pending->len, text, len)) {
		pending->len += len;
		err = replay_lines(pending);
	}
	mutex_unlock(&lock);
	return err ?: (ssize_t)len;
}

static int replay_open(struct inode *inode, struct file *filp)
{
	struct pending *pending = kvmalloc(sizeof(*pending), GFP_KERNEL);

	if (!pending)
		return -ENOMEM;
	pending->len = 0;
	filp->private_data = pending;
	return nonseekable_open(inode, filp);
}

static int replay_release(struct inode *inode, struct file *filp)
{
	struct pending *pending = filp->private_data;

	/* The last line need not end with a newline. */
	pending->text[pending->len] = '\0';
	mutex_lock(&lock);
	replay_line(pending->text);
	mutex_unlock(&lock);
	kvfree(pending);
	return 0;
}

static const struct file_operations replay_fops = {
	.owner = THIS_MODULE,
	.open = replay_open,
	.write = replay_write,
	.release = replay_release,
};

static int __init replay_init(void)
{
	for (unsigned int i = 0; i < QUEUES; i++)
		fieldtrace_poll_init(&queues[i].poll, queues[i].dev, i);
	file = debugfs_create_file(KBUILD_MODNAME, 0200, NULL, NULL, &replay_fops);
	return PTR_ERR_OR_ZERO(file);
}
module_init(replay_init);

static void __exit replay_exit(void)
{
	debugfs_remove(file);
	for (unsigned int i = 0; i < QUEUES; i++)
		fieldtrace_poll_stop(&queues[i].poll);
}
module_exit(replay_exit);

MODULE_DESCRIPTION("Example driver that replays packets, MADs, OA reports and polls to fieldtrace");
MODULE_LICENSE("GPL");
