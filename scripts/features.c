// SPDX-License-Identifier: GPL-2.0
/*
 * The feature tests behind core/compat.h. A version number would not do, since
 * distributions backport these changes. Each names the release that has it first.
 */
#include <linux/types.h>

/* 5.8: the newest interface that has no fallback here. */
#ifdef TRY_NOFAULT_COPY
#include <linux/uaccess.h>
void *test = copy_from_user_nofault;
#endif

/* 5.11: ftrace's callbacks take a struct ftrace_regs, not a struct pt_regs. */
#ifdef TRY_FTRACE_REGS
#include <linux/ftrace.h>
static_assert(__same_type(ftrace_func_t, void (*)(unsigned long, unsigned long,
						  struct ftrace_ops *, struct ftrace_regs *)));
#endif

/* 5.11: an instance no longer points straight at its kretprobe. */
#ifdef TRY_GET_KRETPROBE
#include <linux/kprobes.h>
void *test = get_kretprobe;
#endif

/* 6.2: a struct ftrace_regs gives a function's arguments. */
#ifdef TRY_FTRACE_ARGUMENTS
#include <linux/ftrace.h>
#include <linux/ptrace.h>
static inline unsigned long test(struct ftrace_regs *fregs)
{
	return ftrace_regs_get_argument(fregs, 0);
}
#endif

/* 6.4: a module's memory is an array of regions, not a core_layout. */
#ifdef TRY_MODULE_MEMORY
#include <linux/module.h>
size_t test = offsetof(struct module, mem[MOD_RODATA]);
#endif

/* Until Linux 7, a module's GPL exports have a table of their own. */
#ifdef TRY_GPL_CRCS
#include <linux/module.h>
size_t test = offsetof(struct module, gpl_crcs);
#endif
