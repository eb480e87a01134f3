// SPDX-License-Identifier: GPL-2.0
#include "verbs_trace/names.h"

FT_GROUP(qp, NULL, FT_KEYS(struct ft_qp_id, FT_QP_ID));
FT_GROUP(owner, NULL, FT_KEYS(struct ft_verbs_owner, FT_VERBS_OWNER));
FT_GROUP(port, NULL,
	 FT_ROW_BITS_KEY(struct ft_qp_id, port, port, 0, 32, DEC, .when = FT_IF_SET));
FT_GROUP(qpn, NULL, FT_ROW_BITS_KEY(struct ft_qp_id, qpn, qpn, 0, 32, HEX6));
FT_GROUP(qp_type, NULL,
	 FT_ROW_BITS_KEY(struct ft_qp_id, qp_type, qp_type, 0, 32, DEC, .names = &ft_qp_type_names));

FT_GROUP(creation, NULL, FT_KEYS(struct ft_qp_create_rec, FT_QP_SIZES)
			 FT_KEYS(struct ft_qp_create_rec, FT_VERBS_RESULT));

static void describe_create(const struct ft_event *event, struct ft_line *line)
{
	const struct ft_qp_create_rec *rec = event->rec;

	ft_line_dev(line, event->tail, event->tail_len);
	if (rec->err) {
		ft_line_add(line, &port, FT_QP_OF(rec));
		ft_line_add(line, &qp_type, FT_QP_OF(rec));
	} else {
		ft_line_add(line, &qp, FT_QP_OF(rec));
	}
	ft_line_add(line, &creation, rec);
	ft_line_add(line, &owner, FT_OWNER_OF(rec));
}

#define SETTING_GROUP(x, y, key, type, bit, member, ...)			\
	FT_GROUP(key, NULL, FT_ROW_NUMBER_KEY(struct ft_qp_modify_rec, key, type, 0, 0, __VA_ARGS__));
FT_QP_SETTINGS(SETTING_GROUP, 0, 0)

FT_GROUP(local_route, NULL, FT_KEYS(struct ft_qp_modify_rec, FT_QP_LOCAL_ROUTE));
FT_GROUP(global_route, NULL, FT_KEYS(struct ft_qp_modify_rec, FT_QP_GLOBAL_ROUTE));
FT_GROUP(call, NULL, FT_KEYS(struct ft_qp_modify_rec, FT_VERBS_RESULT)
		     FT_KEYS(struct ft_qp_modify_rec, FT_QP_CALL));

FT_GROUP(bad_port, NULL, FT_ROW_BITS_KEY(struct ft_qp_id, port, port, 0, 32, DEC));

#define SETTING_PART(line, rec, key, type, bit, ...)				\
	if ((rec)->mask & FT_QP_##bit)						\
		ft_line_add(line, &(key), rec);

static void describe_settings(const struct ft_event *event, struct ft_line *line,
			      const struct ft_group *subject)
{
	const struct ft_qp_modify_rec *rec = event->rec;

	ft_line_dev(line, event->tail, event->tail_len);
	ft_line_add(line, subject, FT_QP_OF(rec));
	FT_QP_SETTINGS(SETTING_PART, line, rec)
}

static void describe_modify(const struct ft_event *event, struct ft_line *line)
{
	const struct ft_qp_modify_rec *rec = event->rec;

	describe_settings(event, line, ft_modify_has_bad_port(rec) ? &bad_port : &qp);
	if (rec->mask & FT_QP_AV) {
		ft_line_add(line, &local_route, rec);
		if (rec->global)
			ft_line_add(line, &global_route, rec);
	}
	ft_line_add(line, &call, rec);
	ft_line_add(line, &owner, FT_OWNER_OF(rec));
}

/* All that the kernel tells of an existing QP's path. */
FT_GROUP(addresses, NULL,
	 FT_ROW_ARRAY_KEY(struct ft_qp_modify_rec, dgid, u8, 16, 0, GID, .when = FT_IF_SET)
	 FT_ROW_ARRAY_KEY(struct ft_qp_modify_rec, sgid, u8, 16, 0, GID, .when = FT_IF_SET));

static void describe_exists(const struct ft_event *event, struct ft_line *line)
{
	const struct ft_qp_modify_rec *rec = event->rec;

	describe_settings(event, line, &qp);
	ft_line_add(line, &addresses, rec);
	ft_line_add(line, &owner, FT_OWNER_OF(rec));
}

FT_GROUP(async_type, NULL, FT_KEYS(struct ft_async_event_rec, FT_ASYNC_TYPE));

static void describe_async(const struct ft_event *event, struct ft_line *line)
{
	const struct ft_async_event_rec *rec = event->rec;

	ft_line_dev(line, event->tail, event->tail_len);
	ft_line_add(line, ft_async_has_qp(rec->event_type) ? &qp : &port, FT_QP_OF(rec));
	ft_line_add(line, &async_type, rec);
	ft_line_add(line, &owner, FT_OWNER_OF(rec));
}

FT_GROUP(completion, NULL, FT_KEYS(struct ft_completion_error_rec, FT_COMPLETION)
			   FT_KEYS(struct ft_completion_error_rec, FT_COMPLETION_LAG));

static void describe_completion(const struct ft_event *event, struct ft_line *line)
{
	const struct ft_completion_error_rec *rec = event->rec;
	const struct ft_qp_id *id = FT_QP_OF(rec);

	ft_line_dev(line, event->tail, event->tail_len);
	ft_line_add(line, &port, id);
	if (ft_qp_is_known(id))
		ft_line_add(line, &qpn, id);
	if (ft_qp_type_is_known(id))
		ft_line_add(line, &qp_type, id);
	ft_line_add(line, &completion, rec);
	ft_line_add(line, &owner, FT_OWNER_OF(rec));
}

FT_GROUP(destruction, NULL, FT_KEYS(struct ft_qp_destroy_rec, FT_QP_DESTROY));
FT_GROUP(registration, NULL, FT_KEYS(struct ft_mr_failed_rec, FT_MR_FAILED));

#define VERBS_TYPE(event, class, KIND, its_describe, ...)			\
	FT_MEMBERS(event##_members, struct ft_##class##_rec, FT_##KIND);	\
	const struct ft_type ft_type_##event = {				\
		.system = "verbs_trace", .name = #event, .kind = FT_KIND_##KIND,	\
		.size = sizeof(struct ft_##class##_rec), .members = event##_members,	\
		.tail = "dev", .groups = FT_GROUPS(__VA_ARGS__), .describe = (its_describe), \
	}

#define AND_SETTING(x, y, key, ...)	\
	, &(key)
#define WITH_SETTINGS(group)		(group) FT_QP_SETTINGS(AND_SETTING, 0, 0)

VERBS_TYPE(qp_create, qp_create, QP_CREATE, describe_create,
	   &qp, &port, &qp_type, &creation, &owner);
VERBS_TYPE(qp_modify, qp_modify, QP_MODIFY, describe_modify,
	   WITH_SETTINGS(&qp), &bad_port, &local_route, &global_route, &call, &owner);
VERBS_TYPE(qp_exists, qp_modify, QP_MODIFY, describe_exists,
	   WITH_SETTINGS(&qp), &addresses, &owner);
VERBS_TYPE(qp_destroy, qp_destroy, QP_DESTROY, ft_describe_plain, &destruction);
VERBS_TYPE(async_event, async_event, ASYNC_EVENT, describe_async, &qp, &port, &async_type, &owner);
VERBS_TYPE(completion_error, completion_error, COMPLETION_ERROR, describe_completion,
	   &port, &qpn, &qp_type, &completion, &owner);
VERBS_TYPE(mr_failed, mr_failed, MR_FAILED, ft_describe_plain, &registration);
