/* SPDX-License-Identifier: GPL-2.0 */
/* Durations and counts for people to read. Each function returns @text. */
#ifndef FIELDTRACE_VIEWER_UNITS_H
#define FIELDTRACE_VIEWER_UNITS_H

#include <fieldtrace/base.h>

#define UNITS_TEXT_MAX	48

/* The largest of 1 ns, 1 µs, 1 ms and 1 s that is no more than @time; at least 1 ns. */
s64 unit_for(s64 time);
const char *unit_name(s64 unit);

/* The least of 1, 2, 5, 10, 20 and so on that is no less than @least. */
s64 round_up_125(s64 least);
double round_up_real(double least);

/* "2.5 MB/s", for 2500000 and "B/s". */
char *amount_text(char *text, double amount, const char *unit);

/* @time in @unit, exactly and with no needless zeros: "1.25". */
char *scaled_text(char *text, s64 time, s64 unit);

/* The same in its own unit: "1.25 ms". */
char *duration_text(char *text, s64 time);

/* The start of a time as "report" prints it, with the decimals that tell @step apart. */
char *seconds_text(char *text, s64 time, s64 step);

/* To three figures. */
char *rough_duration_text(char *text, double time);

/* "1,234,567" */
char *count_text(char *text, u64 count);

#endif
