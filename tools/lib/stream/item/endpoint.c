// SPDX-License-Identifier: GPL-2.0
#include <endian.h>

#include "tools/lib/stream/item/endpoint.h"

static void set_ipv4(struct endpoint *end, u32 address)
{
	u32 wire = htobe32(address);

	ft_gid_from_ipv4(end->gid, (const u8 *)&wire);
}

/* Within a subnet only some packets have a GRH, so there the LIDs stand for the ends. */
void packet_endpoints(const struct ft_event *event, const struct ft_packet_view *view,
		      struct endpoint ends[2])
{
	const struct ft_roce_rec *roce = event->rec;
	const struct ft_16b_rec *bypass = event->rec;
	const struct ft_ib_rec *ib = event->rec;

	memset(ends, 0, 2 * sizeof(*ends));
	if (event->type->kind == FT_KIND_IB) {
		ends[0].lid = ib->slid;
		ends[1].lid = ib->dlid;
	} else if (event->type->kind == FT_KIND_16B) {
		ends[0].lid = bypass->slid;
		ends[1].lid = bypass->dlid;
	} else if (view->addresses) {
		memcpy(ends[0].gid, view->addresses, sizeof(ends->gid));
		memcpy(ends[1].gid, view->addresses + sizeof(ends->gid), sizeof(ends->gid));
	} else if (roce->ipver == 4) {
		set_ipv4(&ends[0], roce->src);
		set_ipv4(&ends[1], roce->dst);
	}
}

void mad_endpoints(const struct ft_mad_rec *mad, struct endpoint ends[2])
{
	ends[0] = (struct endpoint){ .lid = mad->slid };
	ends[1] = (struct endpoint){ .lid = mad->dlid };
	if (mad->slid || mad->dlid)
		return;
	memcpy(ends[0].gid, mad->sgid, sizeof(ends->gid));
	memcpy(ends[1].gid, mad->dgid, sizeof(ends->gid));
}

char *endpoint_put(char *p, const struct endpoint *end)
{
	if (ft_gid_is_ipv4(end->gid))
		return ft_put_ipv4(p, ft_be32(end->gid + 12));
	if (!ft_all_zero(end->gid, sizeof(end->gid)))
		return ft_put_gid(p, end->gid);
	if (end->lid)
		return ft_put_number(ft_put_literal(p, "lid "), FT_HEX4, end->lid);
	return ft_put_literal(p, "local");
}
