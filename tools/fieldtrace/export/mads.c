// SPDX-License-Identifier: GPL-2.0
/*
 * A MAD's bytes without its secrets. Only what is known to hold neither a key
 * nor private data is copied, so an attribute that is not listed here is zero.
 * Offsets are those of the InfiniBand specification, volume 1, chapters 12 to 16.
 */
#include "tools/fieldtrace/export/export.h"

enum {
	RMPP_END = 36,
	VENDOR_DATA = 40,	/* after the RMPP header and an OUI */
	SA_AFTER_KEY = 44,
	SA_DATA = 56,
	DR_LIDS = 32,
	CLASS_DATA = 64,	/* of an SMP, and of performance management */
	SMP_DATA_BYTES = 64,
};

enum { ATTR_NOTICE = 0x02, TRAP_BAD_M_KEY = 256 };

/* A run of attributes, and the bytes of each that are secret. */
struct attributes {
	u16 first, last;
	u8 secret, secret_len;
};

static const struct attributes smp_attributes[] = {
	{ 0x10, 0x12, 0, 0 },	/* NodeDescription, NodeInfo, SwitchInfo */
	{ 0x14, 0x14, 0, 0 },	/* GUIDInfo */
	{ 0x15, 0x15, 0, 8 },	/* PortInfo: M_Key */
	{ 0x16, 0x1b, 0, 0 },	/* the P_Key, VL and forwarding tables */
	{ 0x20, 0x20, 8, 8 },	/* SMInfo: SM_Key */
	{ 0x31, 0x31, 0, 0 },	/* LedInfo */
	{ 0x33, 0x33, 0, 0 },	/* PortInfoExtended */
	{}
};

static const struct attributes sa_attributes[] = {
	{ 0x01, 0x01, 0, 0 },	/* ClassPortInfo */
	{ 0x03, 0x03, 0, 0 },	/* InformInfo */
	{ 0x11, 0x11, 0, 0 },	/* NodeRecord */
	{ 0x12, 0x12, 4, 8 },	/* PortInfoRecord: M_Key */
	{ 0x13, 0x17, 0, 0 },	/* the records of switches and their tables */
	{ 0x18, 0x18, 12, 8 },	/* SMInfoRecord: SM_Key */
	{ 0x20, 0x20, 0, 0 },	/* LinkRecord */
	{ 0x30, 0x30, 0, 0 },	/* GuidInfoRecord */
	{ 0x31, 0x31, 32, 144 },	/* ServiceRecord: ServiceKey, and the name and data after it */
	{ 0x33, 0x33, 0, 0 },	/* P_KeyTableRecord */
	{ 0x35, 0x36, 0, 0 },	/* PathRecord, VLArbitrationTableRecord */
	{ 0x38, 0x3a, 0, 0 },	/* MCMemberRecord, TraceRecord, MultiPathRecord */
	{ 0xf3, 0xf3, 0, 0 },	/* InformInfoRecord */
	{}
};

/* How much of each CM message comes before what its consumer supplies. */
static const u8 cm_public_bytes[] = {
	[0x01] = 72,		/* ClassPortInfo */
	[0x10] = 140,		/* REQ */
	[0x11] = 10,		/* MRA */
	[0x12] = 12,		/* REJ */
	[0x13] = 36,		/* REP */
	[0x14] = 8,		/* RTU */
	[0x15] = 12,		/* DREQ */
	[0x16] = 8,		/* DREP */
	[0x17] = 16,		/* SIDR_REQ */
	[0x18] = 24,		/* SIDR_REP */
	[0x19] = 64,		/* LAP */
	[0x1a] = 12,		/* APR */
};

static void keep(u8 *to, const u8 *mad, size_t from, size_t end)
{
	memcpy(to + from, mad + from, end - from);
}

static const struct attributes *find_attribute(const struct attributes *list, u16 attr)
{
	for (; list->first; list++)
		if (attr >= list->first && attr <= list->last)
			return list;
	return NULL;
}

/* A vendor's notice may hold anything after the issuer's LID and the count. */
static void keep_notice(u8 *to, const u8 *mad, size_t at)
{
	enum { DETAILS = 10, BAD_M_KEY = 24, SA_NOTICE_BYTES = 80 };
	bool generic = mad[at] & 0x80;

	keep(to, mad, at, at + DETAILS);
	if (generic)
		keep(to, mad, at, at + (at == SA_DATA ? SA_NOTICE_BYTES : SMP_DATA_BYTES));
	if (generic && ft_be16(mad + at + 4) == TRAP_BAD_M_KEY)
		memset(to + at + BAD_M_KEY, 0, 8);
}

static void keep_smp(u8 *to, const u8 *mad, const struct ft_mad_rec *rec)
{
	const struct attributes *known = find_attribute(smp_attributes, rec->attr);

	if (rec->class == FT_CLASS_DIRECTED) {
		keep(to, mad, DR_LIDS, DR_LIDS + 4);
		keep(to, mad, CLASS_DATA + SMP_DATA_BYTES, FT_MAD_BYTES);
	}
	if (rec->attr == ATTR_NOTICE)
		keep_notice(to, mad, CLASS_DATA);
	if (!known)
		return;
	keep(to, mad, CLASS_DATA, CLASS_DATA + SMP_DATA_BYTES);
	memset(to + CLASS_DATA + known->secret, 0, known->secret_len);
}

/* A table's records run on from one segment into the next, at the stride that its header gives. */
static void keep_sa(u8 *to, const u8 *mad, const struct ft_mad_rec *rec)
{
	const struct attributes *known = find_attribute(sa_attributes, rec->attr);
	size_t room = FT_MAD_BYTES - SA_DATA, stride = 8UL * ft_be16(mad + SA_AFTER_KEY);
	u64 before = rec->rmpp_flags && rec->rmpp_seg ? (rec->rmpp_seg - 1ULL) * room : 0;

	keep(to, mad, FT_MAD_HEADER_BYTES, RMPP_END);
	keep(to, mad, SA_AFTER_KEY, SA_DATA);
	if (rec->attr == ATTR_NOTICE)
		keep_notice(to, mad, SA_DATA);
	if (!known)
		return;
	if (!rec->rmpp_flags && stride < known->secret + known->secret_len)
		stride = room;
	/* With no stride, a key could be anywhere. */
	if (known->secret_len && stride < known->secret + known->secret_len)
		return;
	for (size_t i = 0; i < room; i++)
		if (!known->secret_len || (before + i) % stride - known->secret >= known->secret_len)
			to[SA_DATA + i] = mad[SA_DATA + i];
}

void mad_write_public(u8 *to, const u8 *bytes, size_t len)
{
	u8 mad[FT_MAD_BYTES] = {}, public[FT_MAD_BYTES] = {};
	union ft_mad_detail_rec detail;
	struct ft_mad_rec rec;

	memcpy(mad, bytes, len);
	ft_decode_mad(&rec, &detail, &(struct fieldtrace_mad_path){}, false, mad, sizeof(mad));
	keep(public, mad, 0, FT_MAD_HEADER_BYTES);
	if (rec.base_ver != FT_IB_BASE_VERSION)
		keep(public, mad, 0, rec.rmpp_flags ? RMPP_END : 0);
	else if (rec.class == FT_CLASS_SMP || rec.class == FT_CLASS_DIRECTED)
		keep_smp(public, mad, &rec);
	else if (rec.class == FT_CLASS_SA)
		keep_sa(public, mad, &rec);
	else if (rec.class == FT_CLASS_PMA)
		keep(public, mad, CLASS_DATA, FT_MAD_BYTES);
	else if (rec.class == FT_CLASS_CM && rec.attr < ARRAY_SIZE(cm_public_bytes))
		keep(public, mad, 0, FT_MAD_HEADER_BYTES + cm_public_bytes[rec.attr]);
	else if (rec.class >= 0x30 && rec.class <= 0x4f)
		keep(public, mad, 0, VENDOR_DATA);
	else if (rec.rmpp_flags)
		keep(public, mad, 0, RMPP_END);
	memcpy(to, public, len);
}
