// SPDX-License-Identifier: GPL-2.0
#include "tools/fieldtrace/summary/writer.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

struct json_sheet {
	struct sheet sheet;
	struct output *out;
	bool in_array;
	bool in_row;
	bool comma;		/* a value came before, at this depth */
};

static void end_array(struct json_sheet *json)
{
	output_printf(json->out, "%s]", json->in_row ? "}\n" : "");
	json->in_row = false;
}

static void begin_table(struct sheet *sheet, const char *key, const char *title __attribute__((unused)))
{
	struct json_sheet *json = container_of(sheet, struct json_sheet, sheet);

	if (!key)
		return;
	if (json->in_array)
		end_array(json);
	output_printf(json->out, "%s\"%s\":[", json->in_array ? ",\n" : "{", key);
	json->in_array = true;
}

static bool begin_row(struct sheet *sheet)
{
	struct json_sheet *json = container_of(sheet, struct json_sheet, sheet);

	output_printf(json->out, "%s\n{", json->in_row ? "}," : "");
	json->in_row = true;
	json->comma = false;
	return true;
}

static char *put_value(char *p, const struct cell *cell)
{
	switch (cell->kind) {
	case CELL_UNKNOWN:
		return ft_put_literal(p, "null");
	case CELL_TEXT:
		return json_put_string(p, cell->text, strnlen(cell->text, OUTPUT_ROOM_MAX / 8));
	case CELL_FLAG:
		return stpcpy(p, cell->number ? "true" : "false");
	case CELL_MOMENT:
		return time_put(p, cell->time);
	case CELL_RATE:
	case CELL_BYTE_RATE:
	case CELL_SHARE:
		return json_put_real(p, cell->real);
	case CELL_BEGIN_GROUP:
		return ft_put_literal(p, "{");
	case CELL_BEGIN_LIST:
		return ft_put_literal(p, "[");
	default:
		return ft_put_dec(p, cell->number);
	}
}

static void put_cell(struct sheet *sheet, const struct cell *cell)
{
	struct json_sheet *json = container_of(sheet, struct json_sheet, sheet);
	bool opens = cell->kind == CELL_BEGIN_GROUP || cell->kind == CELL_BEGIN_LIST;
	char *p = output_room(json->out);

	if (cell->kind == CELL_END_GROUP || cell->kind == CELL_END_LIST) {
		*p++ = cell->kind == CELL_END_GROUP ? '}' : ']';
	} else if (cell->key || opens) {
		if (json->comma)
			*p++ = ',';
		if (cell->key)
			p = ft_put_literal(stpcpy(ft_put_literal(p, "\""), cell->key), "\":");
		p = put_value(p, cell);
	} else {
		return;
	}
	json->comma = !opens;
	json->out->at = p;
}

static void put_number(struct sheet *sheet, const char *key, u64 number)
{
	if (number)
		sheet_count(sheet, key, NULL, number);
	else
		sheet_unknown(sheet, key, NULL);
}

static void put_findings(struct analysis *an, struct sheet *sheet)
{
	size_t count;
	const struct finding *findings = analysis_findings(an, &count);

	sheet_begin(sheet, "findings", NULL);
	for (size_t i = 0; i < count && sheet_row(sheet); i++) {
		sheet_text(sheet, "severity", NULL, severity_name(findings[i].severity));
		sheet_text(sheet, "kind", NULL, findings[i].kind);
		sheet_text(sheet, "text", NULL, findings[i].text);
		sheet_moment(sheet, "time", NULL, findings[i].at.time);
		sheet_text(sheet, "file", NULL, findings[i].at.source->path);
		sheet_count(sheet, "event", NULL, findings[i].at.item + 1);
		put_number(sheet, "count", findings[i].size);
		sheet_text(sheet, "src", NULL, findings[i].src);
		sheet_text(sheet, "dst", NULL, findings[i].dst);
		put_number(sheet, "src_qpn", findings[i].src_qpn);
		put_number(sheet, "qpn", findings[i].qpn);
		put_number(sheet, "qps", findings[i].src ? findings[i].subjects : 0);
		sheet_flag(sheet, "guessed", NULL, findings[i].guessed);
		sheet_flag(sheet, "unexamined", NULL, findings[i].unexamined);
	}
}

void summary_write_json(struct analysis *an, struct output *out)
{
	struct json_sheet json = { { begin_table, begin_row, put_cell, true }, .out = out };

	put_findings(an, &json.sheet);
	analysis_tables(an, &json.sheet);
	end_array(&json);
	output_printf(out, "}\n");
}
