// SPDX-License-Identifier: GPL-2.0
/*
 * The decoders and the renderer that the module shares, on buffers of their
 * exact size. The first byte says what the rest is, and the second how.
 */
#include <stdlib.h>

#include "tools/fieldtrace/export/export.h"
#include "tools/fieldtrace/output/rows.h"
#include "tools/lib/stream/item/catalog.h"
#include "tools/testing/fuzz/common.h"

enum { AS_MAD = FIELDTRACE_LINK_ETHERNET + 1, AS_OA, AS_RECORD };

static void show(const struct ft_event *event)
{
	static const struct source source = { .label = "input" };
	static char json[ROW_MAX];
	static u8 headers[HEADERS_MAX];
	static struct columns columns;
	static struct rows *rows;
	struct item item = { .source = &source, .event = *event };
	u32 len;

	if (!rows) {
		columns_init(&columns);
		rows = rows_json(&columns);
	}
	check_line(&item);
	rows_put(rows, json, &item);
	if (event->type->kind == FT_KIND_IB || event->type->kind == FT_KIND_ROCE)
		headers_write(headers, &item, &len);
}

static void as_packet(u8 link, u8 flags, const u8 *data, size_t size)
{
	struct fieldtrace_port port = { "dev", link, 1 };
	struct ft_record records[FT_RECORDS_PER_PACKET];
	struct ft_packet packet;

	ft_scan_begin(&packet, &port, flags & (FIELDTRACE_OUT | FIELDTRACE_SC4));
	if (!ft_scan(&packet, data, size))
		return;
	for (unsigned int i = 0, n = ft_record_packet(records, &packet, data + size); i < n; i++)
		show(&records[i].event);
}

static void as_mad(bool sent, const u8 *data, size_t size)
{
	struct fieldtrace_mad_path path = { .dev = "dev" };
	union ft_mad_detail_rec detail;
	struct ft_mad_rec mad;
	enum ft_mad_detail kind = ft_decode_mad(&mad, &detail, &path, sent, data, size);

	show(&(struct ft_event){ &ft_type_mad_send, &mad, data, size });
	if (kind != FT_DETAIL_NONE)
		show(&(struct ft_event){ &ft_mad_detail_types[kind], &detail, data, size });
}

static void as_oa(u8 how, const u8 *data, size_t size)
{
	struct fieldtrace_oa_stream stream = { "gpu", how / 2 * 25, size, how % 2 ? 64 : 32, how % 3 };
	struct ft_oa_report_rec report;

	ft_decode_oa(&report, &stream, data, size);
	show(&(struct ft_event){ &ft_type_oa_report, &report, NULL, 0 });
}

/* What a damaged ring could hold: any bytes as any type's record and tail. */
static void as_record(u8 index, const u8 *data, size_t size)
{
	const struct ft_type *type = NULL;
	void *rec;

	for (unsigned int i = 0; i <= index && known_type(i); i++)
		type = known_type(i);
	if (!type || size < type->size)
		return;
	rec = malloc(type->size);
	memcpy(rec, data, type->size);
	show(&(struct ft_event){ type, rec, data + type->size, size - type->size });
	free(rec);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size < 2)
		return 0;
	if (data[0] < AS_MAD)
		as_packet(data[0], data[1], data + 2, size - 2);
	else if (data[0] == AS_MAD)
		as_mad(data[1], data + 2, size - 2);
	else if (data[0] == AS_OA)
		as_oa(data[1], data + 2, size - 2);
	else
		as_record(data[1], data + 2, size - 2);
	return 0;
}
