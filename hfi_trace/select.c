// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/bitmap.h>
#include <linux/ctype.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>
#include <linux/sysfs.h>

#include "hfi_trace/netdev.h"
#include "hfi_trace/select.h"

#define TEXT_MAX	2048
#define QPN_MAX		0xffffff

struct list {
	int (*add)(struct ft_selection *selection, char *item);
	const char *wants;
	char text[TEXT_MAX];
};

static struct ft_selection buffers[2];
struct ft_selection __rcu *ft_selection = RCU_INITIALIZER(buffers);
DEFINE_STATIC_KEY_FALSE(ft_selection_key);

static int add_dev(struct ft_selection *s, char *item)
{
	if (s->nr_devs == FT_SELECT_MAX)
		return -E2BIG;
	return strscpy_pad(s->devs[s->nr_devs++], item, FIELDTRACE_NAME_SIZE) < 0 ? -EINVAL : 0;
}

/* Leading zeros do not make a number octal. */
static int parse_number(const char *text, u32 *value)
{
	return kstrtou32(text, text[0] == '0' && tolower(text[1]) == 'x' ? 16 : 10, value);
}

/* N or N-M. */
static int parse_range(char *item, u32 max, u32 *first, u32 *last)
{
	char *dash = strchr(item, '-');
	int err;

	if (dash)
		*dash = '\0';
	err = parse_number(item, first) ?: parse_number(dash ? dash + 1 : item, last);
	if (dash)
		*dash = '-';
	return err || *first > *last || *last > max ? -EINVAL : 0;
}

/* The bitmap takes 2 MB, and turns a packet down as fast for a long list as for a short one. */
static int add_qpn(struct ft_selection *s, char *item)
{
	u32 first, last;

	if (s->nr_qpns++ == FT_SELECT_MAX)
		return -E2BIG;
	if (parse_range(item, QPN_MAX, &first, &last))
		return -EINVAL;
	s->qpns = s->qpns ?: kvcalloc(BITS_TO_LONGS(QPN_MAX + 1), sizeof(long), GFP_KERNEL);
	if (!s->qpns)
		return -ENOMEM;
	bitmap_set(s->qpns, first, last - first + 1);
	return 0;
}

static int add_op(struct ft_selection *s, char *item)
{
	unsigned int before = s->nr_ops;
	u32 first, last;
	bool numeric = !parse_range(item, U8_MAX, &first, &last);

	if (!before)
		memset(s->refused_ops, true, sizeof(s->refused_ops));
	for (u32 op = 0; op <= U8_MAX; op++) {
		if (numeric ? op >= first && op <= last :
		    op < ft_op_names.count && !strcasecmp(item, ft_op_names.rows[op].text)) {
			s->refused_ops[op] = false;
			s->nr_ops++;
		}
	}
	return s->nr_ops > before ? 0 : -EINVAL;
}

static struct list lists[] = {
	{ add_dev, "a device name of up to 15 bytes" },
	{ add_qpn, "a QP number or a range of them" },
	{ add_op, "an opcode's name or number, or a range of numbers" },
};

/* What follows runs under the module's parameter lock. */
static int parse_list(struct ft_selection *s, const struct list *list, const char *name,
		      const char *text)
{
	static char copy[TEXT_MAX];
	char *item, *rest = copy;
	int err = strscpy(copy, text, sizeof(copy)) < 0 ? -E2BIG : 0;

	while (!err && (item = strsep(&rest, ", \t\r\n")))
		err = *item ? list->add(s, item) : 0;
	if (err == -E2BIG)
		pr_err("%s: more than %d items or %d bytes\n", name, FT_SELECT_MAX, TEXT_MAX - 1);
	else if (err == -EINVAL)
		pr_err("%s: \"%*pE\" is not %s\n", name, (int)strlen(item), item, list->wants);
	return err;
}

static void clear(struct ft_selection *s)
{
	kvfree(s->qpns);
	memset(s, 0, sizeof(*s));
}

/* The buffer that is not in use is clear. */
static int set_list(const char *text, const struct kernel_param *param)
{
	struct ft_selection *last = rcu_dereference_protected(ft_selection, true);
	struct ft_selection *next = &buffers[last == buffers];
	struct list *changed = param->arg;

	for (const struct list *list = lists; list < lists + ARRAY_SIZE(lists); list++) {
		int err = parse_list(next, list, param->name, list == changed ? text : list->text);

		if (err) {
			clear(next);
			return err;
		}
	}
	strscpy(changed->text, text, sizeof(changed->text));
	strim(changed->text);

	rcu_assign_pointer(ft_selection, next);
	if (next->nr_devs || next->nr_qpns || next->nr_ops)
		static_branch_enable(&ft_selection_key);
	else
		static_branch_disable(&ft_selection_key);
	ft_netdevs_select();
	synchronize_rcu();
	clear(last);
	return 0;
}

static int get_list(char *buffer, const struct kernel_param *param)
{
	const struct list *list = param->arg;

	return scnprintf(buffer, PAGE_SIZE, "%s\n", skip_spaces(list->text));
}

/* The kernel calls it as the module goes, even one that failed to load. */
static void free_lists(void *unused)
{
	clear(rcu_dereference_protected(ft_selection, true));
}

static const struct kernel_param_ops list_ops = { .set = set_list, .get = get_list, .free = free_lists };

module_param_cb(only_dev, &list_ops, &lists[0], 0644);
MODULE_PARM_DESC(only_dev, "record only these devices' packets, such as eth0,eth1");
module_param_cb(only_qpn, &list_ops, &lists[1], 0644);
MODULE_PARM_DESC(only_qpn, "record only packets to these QPs, such as 0x11,0x20-0x2f");
module_param_cb(only_op, &list_ops, &lists[2], 0644);
MODULE_PARM_DESC(only_op, "record only these opcodes, such as RC_ACKNOWLEDGE,0x81");
