// SPDX-License-Identifier: GPL-2.0
/* Which graphics version a GPU has. */
#include "oa_reason/decode.h"

/* Intel gives each product a block of PCI IDs. */
static const struct {
	u16 first, last, version;
} products[] = {
	{ 0x0402, 0x042e, 700 },	/* Haswell */
	{ 0x0a02, 0x0a2e, 700 },
	{ 0x0c02, 0x0c2e, 700 },
	{ 0x0d02, 0x0d2e, 700 },
	{ 0x1602, 0x163e, 800 },	/* Broadwell */
	{ 0x22b0, 0x22b3, 800 },	/* Cherryview */
	{ 0x1902, 0x193d, 900 },	/* Skylake */
	{ 0x0a84, 0x0a84, 900 },	/* Broxton */
	{ 0x1a84, 0x1a85, 900 },
	{ 0x5a84, 0x5a85, 900 },
	{ 0x3184, 0x3185, 900 },	/* Gemini Lake */
	{ 0x5902, 0x593b, 900 },	/* Kaby Lake */
	{ 0x87c0, 0x87ca, 900 },	/* Amber Lake */
	{ 0x3e90, 0x3ea9, 900 },	/* Coffee Lake, Whiskey Lake */
	{ 0x9b21, 0x9bf6, 900 },	/* Comet Lake */
	{ 0x5a40, 0x5a5c, 1000 },	/* Cannon Lake */
	{ 0x8a50, 0x8a71, 1100 },	/* Ice Lake */
	{ 0x4541, 0x4571, 1100 },	/* Elkhart Lake */
	{ 0x4e51, 0x4e71, 1100 },	/* Jasper Lake */
	{ 0x9a40, 0x9af8, 1200 },	/* Tiger Lake */
	{ 0x4c80, 0x4c9a, 1200 },	/* Rocket Lake */
	{ 0x4626, 0x46d4, 1200 },	/* Alder Lake */
	{ 0xa720, 0xa7ad, 1200 },	/* Raptor Lake */
	{ 0x4905, 0x4909, 1210 },	/* DG1 */
	{ 0x5690, 0x56c2, 1255 },	/* DG2 */
	{ 0x0b69, 0x0be5, 1260 },	/* Ponte Vecchio */
	{ 0x7d51, 0x7d51, 1274 },	/* Arrow Lake H, inside the next block */
	{ 0x7dd1, 0x7dd1, 1274 },
	{ 0x7d40, 0x7dd5, 1270 },	/* Meteor Lake, Arrow Lake */
	{ 0xb640, 0xb640, 1270 },
	{ 0xe202, 0xe223, 2001 },	/* Battlemage */
	{ 0x6420, 0x64b0, 2004 },	/* Lunar Lake */
	{ 0xb080, 0xb0b0, 3000 },	/* Panther Lake */
	{ 0xfd80, 0xfd81, 3000 },	/* Wildcat Lake */
	{ 0xd740, 0xd74b, 3004 },	/* Nova Lake S */
	{ 0xd750, 0xd75f, 3510 },	/* Nova Lake P */
	{ 0x674c, 0x6750, 3511 },	/* Crescent Island */
};

u16 ft_oa_version(u32 pci_id)
{
	for (size_t i = 0; i < ARRAY_SIZE(products); i++)
		if (pci_id >= products[i].first && pci_id <= products[i].last)
			return products[i].version;
	return 0;
}
