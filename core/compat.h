/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every difference between kernels and their configurations. What the
 * preprocessor cannot see is tested by compiling scripts/features.c.
 */
#ifndef FIELDTRACE_COMPAT_H
#define FIELDTRACE_COMPAT_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/ptrace.h>

#include "generated/features.h"

#ifndef FT_HAVE_NOFAULT_COPY
#error "fieldtrace needs Linux 5.10 or later"
#endif

#ifndef CONFIG_EVENT_TRACING
#error "fieldtrace needs a kernel with trace events (CONFIG_EVENT_TRACING)"
#endif

#ifndef CONFIG_NET
#error "fieldtrace needs a kernel with networking (CONFIG_NET)"
#endif

/* What an ftrace callback is given. */
#ifdef FT_HAVE_FTRACE_REGS
#define ft_ftrace_regs			ftrace_regs
#define ft_pt_regs(fregs)		ftrace_get_regs(fregs)
#else
#define ft_ftrace_regs			pt_regs
#define ft_pt_regs(fregs)		(fregs)
#endif

/*
 * Reading a traced function's first argument. From 6.2 ftrace offers it with
 * no full register set ("ftrace: abstract DYNAMIC_FTRACE_WITH_ARGS accesses"),
 * and that is all that arm64 has.
 */
#if defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS) && defined(FT_HAVE_FTRACE_ARGUMENTS)
#define FT_FTRACE_FLAGS			0
#define ft_first_argument(fregs)	ftrace_regs_get_argument(fregs, 0)
#elif defined(CONFIG_DYNAMIC_FTRACE_WITH_REGS) && defined(CONFIG_HAVE_FUNCTION_ARG_ACCESS_API)
#define FT_FTRACE_FLAGS			FTRACE_OPS_FL_SAVE_REGS
#define ft_first_argument(fregs)	regs_get_kernel_argument(ft_pt_regs(fregs), 0)
#endif

#if defined(ft_first_argument) && defined(CONFIG_KPROBES)
#define FT_HAVE_ENTRY_TAPS
#endif

#if defined(CONFIG_KRETPROBES) && defined(CONFIG_HAVE_FUNCTION_ARG_ACCESS_API)
#define FT_HAVE_RETURN_TAPS
#endif

#ifdef FT_HAVE_GET_KRETPROBE
#define ft_kretprobe_of(instance)	get_kretprobe(instance)
#else
#define ft_kretprobe_of(instance)	((instance)->rp)
#endif

#ifdef CONFIG_PERF_EVENTS
#define ft_reg_is_perf_register(type)	((type) == TRACE_REG_PERF_REGISTER)
#else
#define ft_reg_is_perf_register(type)	false
#endif

/* A range that holds all of a module's read-only data. */
#ifdef FT_HAVE_MODULE_MEMORY
#define ft_module_rodata(module)	((module)->mem[MOD_RODATA].base)
#define ft_module_rodata_size(module)	((module)->mem[MOD_RODATA].size)
#else
#define ft_module_rodata(module)	((module)->core_layout.base + (module)->core_layout.text_size)
#define ft_module_rodata_size(module)	((module)->core_layout.ro_size - (module)->core_layout.text_size)
#endif

/* How many of a module's exports have a CRC: all, or none. */
static inline unsigned int ft_module_crc_count(const struct module *module)
{
	unsigned int count = module->crcs ? module->num_syms : 0;

#ifdef FT_HAVE_GPL_CRCS
	count += module->gpl_crcs ? module->num_gpl_syms : 0;
#endif
	return count;
}

static inline u32 ft_module_crc(const struct module *module, unsigned int index)
{
	const void *crc = module->crcs + index;

#ifdef FT_HAVE_GPL_CRCS
	unsigned int plain = module->crcs ? module->num_syms : 0;

	if (index >= plain)
		crc = module->gpl_crcs + (index - plain);
#endif
	/* Before 5.19, POWER stores the distance to each. */
	if (IS_ENABLED(CONFIG_MODULE_REL_CRCS))
		crc += *(const s32 *)crc;
	return *(const u32 *)crc;
}

#endif
