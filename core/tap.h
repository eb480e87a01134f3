/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A tap attaches by name to a tracepoint or a function of the stock kernel, so
 * that this module imports no symbol from the module that has it.
 *
 * The module loader therefore checks nothing for us. In its place, each tap
 * names its module and says whose structs it reads, and the compiler holds its
 * handler against the kernel's declaration. Handlers run in any context.
 */
#ifndef FIELDTRACE_TAP_H
#define FIELDTRACE_TAP_H

#include <linux/kprobes.h>
#include <linux/tracepoint.h>

#include "core/compat.h"

#define FT_TAP_ARGS	7

/* Whose structs a tap's handlers read. */
enum ft_tap_reads {
	/* Only the kernel's own, which the module loader vouches for. */
	FT_READS_KERNEL,
	/* Any of <rdma/...>. The tap is attached only while ft_ib_core_matches(). */
	FT_READS_IB_CORE,
};

/* One call of a function that has a return tap. */
struct ft_call {
	unsigned long args[FT_TAP_ARGS];
	u64 kept[24];
};

/* A @type that the tap keeps from the entry of @call to its return. It is not zeroed. */
#define ft_kept(call, type)							\
	((type *)(call)->kept + BUILD_BUG_ON_ZERO(sizeof(type) > sizeof((call)->kept)))

/* Make one with the macros below, whose last arguments may be ".optional = true". */
struct ft_tap {
	const char *module;
	const char *name;
	const char *symbol;	/* of a function: "module:name" */
	enum ft_tap_reads reads;
	bool optional;		/* only some versions of its module have it, so absence is no failure */
	void *probe;
	void (*entry)(void *arg);
	bool (*begins)(struct ft_call *call);
	void (*returns)(const struct ft_call *call, long value);

	const struct module *owner;	/* NULL unless its module is loaded */
	bool attached;
	bool warned;
	struct tracepoint *tracepoint;
	union {
#ifdef FT_HAVE_ENTRY_TAPS
		struct ftrace_ops ops;
#endif
		struct kretprobe kretprobe;
	};
};

/*
 * @handler is a probe of the tracepoint @event, in @its_module or in vmlinux.
 * Include the header that declares the tracepoint: its check of a probe's type
 * is compiled here, and never called.
 */
#define FT_TRACEPOINT_TAP(its_module, event, handler, its_reads, ...)		\
	{ .module = #its_module, .name = #event, .reads = (its_reads),		\
	  .probe = __builtin_choose_expr(1, handler, check_trace_callback_type_##event(handler)), \
	  __VA_ARGS__ }

/* @handler gets the first argument of each call of @function. */
#define FT_ENTRY_TAP(its_module, function, handler, its_reads, ...)		\
	{ .module = #its_module, .name = #function, .symbol = #its_module ":" #function, \
	  .reads = (its_reads), .entry = (handler), __VA_ARGS__ }

/*
 * @at_entry sees each call of @function. Unless it says false, @at_return sees the result.
 * If it always says false, @at_return may be NULL.
 */
#define FT_RETURN_TAP(its_module, function, at_entry, at_return, its_reads, ...) \
	{ .module = #its_module, .name = #function, .symbol = #its_module ":" #function, \
	  .reads = (its_reads), .begins = (at_entry), .returns = (at_return), __VA_ARGS__ }

/*
 * A function's arguments come from registers, untyped. Where a public header
 * declares the function, state beside its handler the type that it assumes.
 */
#define FT_ASSERT_PROTOTYPE(function, ...)					\
	static_assert(__builtin_types_compatible_p(typeof(function), __VA_ARGS__),	\
		      #function " has not the prototype that its tap assumes")

/*
 * Attaches @tap if there is something to attach to, and reports the first
 * failure. Both calls do nothing if the tap is so already. They sleep, and take
 * ftrace's and kprobes' locks. The caller keeps them from running at once.
 */
void ft_tap_attach(struct ft_tap *tap);
void ft_tap_detach(struct ft_tap *tap);

#endif
