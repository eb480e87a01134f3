// SPDX-License-Identifier: GPL-2.0
#include "oa_reason/names.h"

FT_FAST_GROUP(report, NULL, FT_KEYS(struct ft_oa_report_rec, FT_OA_REPORT));
FT_GROUP(lost, NULL, FT_KEYS(struct ft_oa_lost_rec, FT_OA_LOST));
FT_GROUP(defect, NULL,
	 FT_ROW_BITS_KEY(struct ft_oa_report_rec, ver, ver, 0, 16, VERSION, .names = &version_names)
	 FT_ROW_BITS_KEY(struct ft_oa_report_rec, defect, defect, 0, 8, DEC, .names = &defect_names)
	 FT_ROW_BITS_KEY(struct ft_oa_report_rec, stream, stream, 0, 32, DEC, .when = FT_IF_SET));

static void describe_report(const struct ft_event *event, struct ft_line *line)
{
	const struct ft_oa_report_rec *rec = event->rec;

	ft_line_dev(line, rec->dev, sizeof(rec->dev));
	ft_line_add(line, rec->defect ? &defect : &report, rec);
}

static void describe_lost(const struct ft_event *event, struct ft_line *line)
{
	const struct ft_oa_lost_rec *rec = event->rec;

	ft_line_dev(line, rec->dev, sizeof(rec->dev));
	ft_line_add(line, &lost, rec);
}

#define OA_TYPE(what, KIND, ...)						\
	FT_MEMBERS(what##_members, struct ft_oa_##what##_rec, FT_##KIND);	\
	const struct ft_type ft_type_oa_##what = {				\
		.system = "oa_reason", .name = "oa_" #what, .kind = FT_KIND_##KIND,	\
		.size = sizeof(struct ft_oa_##what##_rec), .members = what##_members,	\
		.groups = FT_GROUPS(__VA_ARGS__), .describe = describe_##what,	\
	}

OA_TYPE(report, OA_REPORT, &report, &defect);
OA_TYPE(lost, OA_LOST, &lost);
