/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading a command line. A wrong one ends the program with EXIT_USAGE and a message
 * that names the cause, so callers need no error paths.
 */
#ifndef FIELDTRACE_USAGE_H
#define FIELDTRACE_USAGE_H

#include <getopt.h>

#define EXIT_USAGE	2

/* Prints the message and where help is, and exits with EXIT_USAGE. */
void usage_error(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

/* The index of @word in @choices, which ends with NULL; else a usage error about @option. */
unsigned int choose(const char *option, const char *word, const char *const *choices);

/*
 * getopt_long(). It prints @help and exits for --help, and exits with a message for a bad
 * option. If @shorts begins with '+', options end at the first word that is not one.
 */
int command_getopt(int argc, char **argv, const char *shorts, const struct option *options,
		   const char *help);

#endif
