/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FIELDTRACE_CLAIM_H
#define FIELDTRACE_CLAIM_H

#include <fieldtrace/fieldtrace.h>

DECLARE_STATIC_KEY_FALSE(ft_claims_key);

/* Whether any driver has claimed anything. */
static __always_inline bool ft_any_claim(void)
{
	return static_branch_unlikely(&ft_claims_key);
}

/* Whether a driver records @what of @dev, or of any device if NULL, so that the taps must not. */
bool ft_claimed(const struct device *dev, unsigned int what);

#endif
