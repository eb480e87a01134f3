/* SPDX-License-Identifier: GPL-2.0 */
/* Preloading the hooks for DPDK and libibverbs into a program. */
#ifndef FIELDTRACE_POLLS_PRELOAD_H
#define FIELDTRACE_POLLS_PRELOAD_H

/* The path of the hooks, which the caller frees; or NULL, after a warning. */
char *preload_find(void);

/* Changes this process's environment so that what it executes loads @path. */
void preload_add(const char *path);

#endif
