/* SPDX-License-Identifier: GPL-2.0 */
/* Text from a file, made safe for where it goes. Each returns the new end, and adds no NUL. */
#ifndef FIELDTRACE_ESCAPE_H
#define FIELDTRACE_ESCAPE_H

#include <fieldtrace/text.h>

/* Room for what any of these makes of @len bytes. */
#define ESCAPED_MAX(len)	(6 * (len) + 8)

/* Control characters, and bytes that are not UTF-8, become \xNN. */
char *put_printable(char *p, const char *text, size_t len);

/* The same, in memory that the caller frees. */
char *printable(const char *text, size_t len);

/* Turns each \xNN back into its byte. @p may be @text. */
char *put_unescaped(char *p, const char *text, size_t len);

/* @text as one word of a shell's command line, quoted if need be. The caller frees it. */
char *shell_word(const char *text);

/* As put_printable(), as a JSON string with its quotes. */
char *json_put_string(char *p, const char *text, size_t len);

/* Quoted where it must be, and never what a spreadsheet would take for a formula. */
char *csv_put_string(char *p, const char *text, size_t len);

/* null unless it is finite. Unsigned integers are ft_put_dec()'s, and times time_put()'s. */
char *json_put_real(char *p, double value);
char *put_signed(char *p, s64 value);

#endif
