// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/kallsyms.h>
#include <linux/module.h>

#include "core/layout.h"
#include "core/tap.h"

/* How many calls of one function can be under way, asleep or not. */
#define RETURNS_PENDING	256

/* A function of a module that is built in has no prefix. */
static __maybe_unused const char *symbol_of(const struct ft_tap *tap)
{
	return tap->owner ? tap->symbol : tap->name;
}

/* Finds the tap's function, in its own module or in vmlinux and nowhere else. */
static __maybe_unused int look_up(const struct ft_tap *tap, unsigned long *address)
{
	/* Static for their size. The caller keeps attaches from running at once. */
	static char place[KSYM_SYMBOL_LEN];
	static struct kprobe lookup;
	int err;

	/* The exported way to look a name up that does not search every traceable function. */
	lookup = (struct kprobe){ .symbol_name = symbol_of(tap), .flags = KPROBE_FLAG_DISABLED };
	err = register_kprobe(&lookup);
	if (err)
		return err;
	*address = (unsigned long)lookup.addr;
	unregister_kprobe(&lookup);
	if (tap->owner)
		return 0;
	/* This gives "name [module]" for a function of some other module. */
	sprint_symbol_no_offset(place, *address);
	return strchr(place, '[') ? -ENOENT : 0;
}

#ifdef FT_HAVE_ENTRY_TAPS

/*
 * ftrace, not a kprobe: a kprobe drops every hit that interrupts another's
 * handler, as Soft-RoCE's tasklets do.
 */
static void entry_hit(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		      struct ft_ftrace_regs *fregs)
{
	container_of(ops, struct ft_tap, ops)->entry((void *)ft_first_argument(fregs));
}

/* Emptying a filter frees it. ftrace_free_filter() is not exported before 6.2. */
static void free_filter(struct ftrace_ops *ops)
{
	ftrace_set_filter(ops, NULL, 0, 1);
}

static int attach_entry(struct ft_tap *tap)
{
	unsigned long address;
	int err = look_up(tap, &address);

	if (err)
		return err;
	/* Unless it is permanent, kernel.ftrace_enabled=0 stops the tap in silence. */
	tap->ops = (struct ftrace_ops){
		.func = entry_hit,
		.flags = FT_FTRACE_FLAGS | FTRACE_OPS_FL_PERMANENT,
	};
	err = ftrace_set_filter_ip(&tap->ops, address, 0, 0) ?: register_ftrace_function(&tap->ops);
	if (err)
		free_filter(&tap->ops);
	return err;
}

static void detach_entry(struct ft_tap *tap)
{
	unregister_ftrace_function(&tap->ops);
	free_filter(&tap->ops);
}

#else

static int attach_entry(struct ft_tap *tap) { return -EOPNOTSUPP; }
static void detach_entry(struct ft_tap *tap) { }

#endif

#ifdef FT_HAVE_RETURN_TAPS

struct pending {
	const struct ft_tap *tap;
	struct ft_call call;
};

static int call_begins(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kretprobe *kretprobe = ft_kretprobe_of(instance);
	struct pending *pending = (struct pending *)instance->data;

	if (!kretprobe)
		return 1;
	pending->tap = container_of(kretprobe, struct ft_tap, kretprobe);
	for (unsigned int i = 0; i < FT_TAP_ARGS; i++)
		pending->call.args[i] = regs_get_kernel_argument(regs, i);
	return !pending->tap->begins(&pending->call);
}

static int call_returns(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct pending *pending = (struct pending *)instance->data;

	pending->tap->returns(&pending->call, regs_return_value(regs));
	return 0;
}

static int attach_return(struct ft_tap *tap)
{
	unsigned long address;
	int err = tap->owner ? 0 : look_up(tap, &address);

	if (err)
		return err;
	tap->kretprobe = (struct kretprobe){
		.kp.symbol_name = symbol_of(tap),
		.entry_handler = call_begins,
		.handler = call_returns,
		.data_size = sizeof(struct pending),
		.maxactive = RETURNS_PENDING,
	};
	return register_kretprobe(&tap->kretprobe);
}

static void detach_return(struct ft_tap *tap)
{
	unsigned long missed = tap->kretprobe.nmissed + tap->kretprobe.kp.nmissed;

	unregister_kretprobe(&tap->kretprobe);
	if (missed)
		pr_warn("missed %lu calls of %s\n", missed, tap->name);
}

#else

static int attach_return(struct ft_tap *tap) { return -EOPNOTSUPP; }
static void detach_return(struct ft_tap *tap) { }

#endif

/* Whether @err says only that there is nothing to trace, which is no failure. */
static bool is_absent(const struct ft_tap *tap, int err)
{
	bool module_is_there;

	/* One whose exit is running can no longer be probed. */
	if (tap->owner)
		module_is_there = tap->owner->state != MODULE_STATE_GOING;
	else if (!strcmp(tap->module, "ib_core"))
		module_is_there = IS_BUILTIN(CONFIG_INFINIBAND);
	else
		module_is_there = !strcmp(tap->module, "vmlinux");

	if (module_is_there)
		return err == -ENOENT && tap->optional;
	return err == -ENOENT || err == -EOPNOTSUPP;
}

void ft_tap_attach(struct ft_tap *tap)
{
	int err;

	if (tap->attached || (tap->reads == FT_READS_IB_CORE && !ft_ib_core_matches()))
		return;
	if (tap->entry)
		err = attach_entry(tap);
	else if (tap->begins)
		err = attach_return(tap);
	else if (tap->tracepoint)
		err = tracepoint_probe_register(tap->tracepoint, tap->probe, NULL);
	else
		err = -ENOENT;

	tap->attached = !err;
	if (!err || tap->warned || is_absent(tap, err))
		return;
	tap->warned = true;
	if (err == -EOPNOTSUPP)
		pr_warn("cannot attach to %s: the kernel lacks %s\n", tap->name,
			tap->entry ? "CONFIG_KPROBES or CONFIG_DYNAMIC_FTRACE" : "CONFIG_KRETPROBES");
	else
		pr_warn("cannot attach to %s: %pe\n", tap->name, ERR_PTR(err));
}

void ft_tap_detach(struct ft_tap *tap)
{
	if (!tap->attached)
		return;
	if (tap->entry)
		detach_entry(tap);
	else if (tap->begins)
		detach_return(tap);
	else
		tracepoint_probe_unregister(tap->tracepoint, tap->probe, NULL);
	tap->attached = false;
}
