/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Choosing packets by device, QP and opcode. ftrace's filter runs after a
 * record has been built, and this before.
 */
#ifndef FIELDTRACE_HFI_SELECT_H
#define FIELDTRACE_HFI_SELECT_H

#include <linux/jump_label.h>
#include <linux/rcupdate.h>

#include "hfi_trace/decode.h"

#define FT_SELECT_MAX	64

/* A list with no items selects everything. */
struct ft_selection {
	unsigned int nr_devs, nr_qpns, nr_ops;
	bool refused_ops[256];
	unsigned long *qpns;	/* a bit for each QP number; NULL if the list has no items */
	char devs[FT_SELECT_MAX][FIELDTRACE_NAME_SIZE];
};

extern struct ft_selection __rcu *ft_selection;
DECLARE_STATIC_KEY_FALSE(ft_selection_key);

/* Whether any list has an item. */
static __always_inline bool ft_selecting(void)
{
	return static_branch_unlikely(&ft_selection_key);
}

/* The caller is in an RCU read-side section of any kind. */
static __always_inline const struct ft_selection *ft_current_selection(void)
{
	return rcu_dereference_check(ft_selection, rcu_read_lock_any_held());
}

/* @dev is padded with NULs. */
static __always_inline bool ft_selects_dev(const struct ft_selection *s, const char *dev)
{
	for (unsigned int i = 0; i < s->nr_devs; i++)
		if (ft_host64(s->devs[i]) == ft_host64(dev) &&
		    ft_host64(s->devs[i] + 8) == ft_host64(dev + 8))
			return true;
	return !s->nr_devs;
}

static __always_inline bool ft_selects_transport(const struct ft_selection *s, u8 op, u32 qpn)
{
	return !s->refused_ops[op] && (!s->qpns || test_bit(qpn, s->qpns));
}

/* @bth is whole. */
static __always_inline bool ft_selects_bth(const struct ft_selection *s, const u8 *bth)
{
	return ft_selects_transport(s, bth[0], ft_wire(bth, 40, 24));
}

/* From any context. A packet with no opcode or QP is on no list of those. */
static __always_inline bool ft_selects_packet(const struct ft_packet *p, enum ft_kind kind)
{
	const struct ft_selection *s;
	bool selected;

	rcu_read_lock_sched_notrace();
	s = ft_current_selection();
	if (likely(p->bth != ft_no_header))
		selected = ft_selects_bth(s, p->bth);
	else if (kind == FT_KIND_16B && ft_packet_is_mgmt(p))
		selected = ft_selects_transport(s, FT_OP_UD_SEND_ONLY, ft_wire(ft_packet_ext(p), 8, 24));
	else
		selected = !s->nr_qpns && !s->nr_ops;
	selected = selected && ft_selects_dev(s, p->port->dev);
	rcu_read_unlock_sched_notrace();
	return selected;
}

#endif
