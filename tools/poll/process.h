/* SPDX-License-Identifier: GPL-2.0 */
/*
 * This process's link to the recorder. It is made when it is first needed, and
 * again after fork(). In a child, the parent's slots all read as zero.
 */
#ifndef FIELDTRACE_POLL_PROCESS_H
#define FIELDTRACE_POLL_PROCESS_H

#include "tools/lib/record/poll_memory.h"

/* What programs link to, or what a preload replaces. All else is hidden. */
#define EXPORTED	__attribute__((visibility("default")))

/* For the rare path of a function whose usual one should save no register. */
#define noinline	__attribute__((__noinline__))

/* Valid once process_attach() has returned true. */
struct process {
	struct poll_memory *memory;
	struct poll_clock clock;
	u32 life;
	u32 pid;
};

extern struct process process __attribute__((visibility("hidden")));

/* False if no recorder is collecting, or it cannot be reached. It leaves errno alone. */
bool process_attach(void);

/* The calling thread's ID, with a system call only the first time. */
u32 process_thread(void);

#endif
