/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Whether the loaded ib_core lays its structs out as the headers that this
 * module was compiled with. MLNX_OFED and DOCA replace ib_core with one that has
 * the same names and other offsets, and since we import none of its symbols, the
 * module loader never objects. The answer is in the parameter ib_core.
 *
 * The caller keeps these calls from running at once.
 */
#ifndef FIELDTRACE_LAYOUT_H
#define FIELDTRACE_LAYOUT_H

#include <linux/module.h>

/* Judges @module, the loaded ib_core, once, and logs a refusal. NULL means that it has gone. */
void ft_ib_core_changed(const struct module *module);

/* True only if ib_core is there and is known to have our layout. */
bool ft_ib_core_matches(void);

#endif
