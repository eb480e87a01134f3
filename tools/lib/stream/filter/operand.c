// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>

#include <fieldtrace/field.h>

#include "tools/lib/stream/filter/operand.h"
#include "tools/lib/util/util.h"

/* A value copied from a line brings its name along, as in 0x11,RC_ACKNOWLEDGE. */
static bool parse_integer(const char *text, int base, u64 *number)
{
	char *end;

	errno = 0;
	*number = strtoull(text, &end, base);
	return isxdigit((u8)*text) && !errno && end > text && (!*end || *end == ',');
}

static void parse_real(struct operand *operand)
{
	locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
	char *end;

	operand->real = strtod_l(operand->text, &end, plain);
	operand->is_real = strpbrk(operand->text, "0123456789") && !*end;
	freelocale(plain);
}

static void parse_address(struct operand *operand)
{
	const char *slash = strchrnul(operand->text, '/');
	char *address = xstrndup(operand->text, slash - operand->text);
	u8 ipv4[4];
	u64 bits = 128, given;

	if (inet_pton(AF_INET, address, ipv4) == 1) {
		ft_gid_from_ipv4(operand->gid, ipv4);
		bits = 32;
	}
	operand->is_address = bits == 32 || inet_pton(AF_INET6, address, operand->gid) == 1;
	operand->prefix = 128;
	free(address);
	if (!*slash)
		return;
	if (parse_integer(slash + 1, 10, &given) && !operand->label && given <= bits)
		operand->prefix -= bits - given;
	else
		operand->is_address = false;
}

void operand_parse(struct operand *operand, char *text, bool quoted)
{
	const char *digits = text + (*text == '-' || *text == '+'), *comma = strchr(text, ',');
	bool hex = digits[0] == '0' && tolower((u8)digits[1]) == 'x';

	*operand = (struct operand){ .text = text, .quoted = quoted, .label = comma ? comma + 1 : NULL };
	operand->is_number = parse_integer(digits, hex ? 16 : 10, &operand->number);
	operand->leading_zero = operand->is_number && !hex && *digits == '0' && operand->number > 7;
	operand->is_negative = *text == '-' && operand->number;
	if (operand->is_negative)
		operand->number = -operand->number;
	operand->is_hex = parse_integer(text, 16, &operand->hex);
	parse_real(operand);
	parse_address(operand);
}
