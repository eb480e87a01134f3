/* SPDX-License-Identifier: GPL-2.0 */
/* For the preload's functions, which take the place of another library's and then call it. */
#ifndef FIELDTRACE_POLL_INTERPOSE_H
#define FIELDTRACE_POLL_INTERPOSE_H

/*
 * The definition of @name that the program would use without us, or NULL. It is
 * found even in a library that was opened with RTLD_LOCAL. It leaves errno alone.
 */
void *find_real(const char *name);

#define REAL(function)	((typeof(function) *)find_real(#function))

#endif
