/* SPDX-License-Identifier: GPL-2.0 */
/* The right side of a comparison: every way in which its text can be read. */
#ifndef FIELDTRACE_OPERAND_H
#define FIELDTRACE_OPERAND_H

#include <fieldtrace/base.h>

struct operand {
	char *text;
	bool quoted;
	bool is_number, is_negative, is_hex, is_real, is_address;
	bool leading_zero;	/* 012, which is octal to some and hex or decimal to others */
	const char *label;	/* the name after the number, as in 0x11,RC_ACKNOWLEDGE; or NULL */
	u64 number;		/* two's complement if negative */
	u64 hex;		/* what it is if 0x is understood */
	double real;
	u8 gid[16];
	unsigned int prefix;	/* how many bits of gid count */
};

/* Keeps @text, which must come from malloc(). */
void operand_parse(struct operand *operand, char *text, bool quoted);

#endif
