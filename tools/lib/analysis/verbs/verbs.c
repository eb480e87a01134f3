// SPDX-License-Identifier: GPL-2.0
/* The family itself: hands each event to the file that follows it. */
#include "tools/lib/analysis/verbs/parts.h"

static void init(struct analysis *an)
{
	an->verbs = xcalloc(1, sizeof(*an->verbs));
	an->verbs->devices = TABLE_OF(struct verbs_device);
	life_init(an->verbs);
	ports_init(an->verbs);
	incidents_init(an->verbs);
	connections_init(an->verbs);
}

static void release(struct analysis *an)
{
	life_free(an->verbs);
	table_free(&an->verbs->devices);
	table_free(&an->verbs->ports);
	table_free(&an->verbs->incidents);
	table_free(&an->verbs->process_names);
	free(an->verbs);
}

const struct verbs_device *verbs_device_of(struct analysis *an, const struct item *item)
{
	struct verbs_device wanted = { .key.source = item->source };

	copy_device(wanted.key.name, sizeof(wanted.key.name), &item->event);
	return table_get(&an->verbs->devices, &wanted.key, NULL);
}

static void add_creation(struct analysis *an, const struct item *item)
{
	const struct ft_qp_create_rec *rec = item->event.rec;

	if (rec->err) {
		creation_failed(an, item);
	} else {
		creation_succeeded(an, item);
		qp_created(an, item);
	}
}

static void add_async_event(struct analysis *an, const struct item *item)
{
	const struct ft_async_event_rec *rec = item->event.rec;

	if (ft_async_has_qp(rec->event_type))
		qp_had_event(an, item);
	else if (rec->port)
		port_had_event(an, item);
	else
		device_had_event(an, item);
}

static void add_completion(struct analysis *an, const struct item *item)
{
	const struct ft_completion_error_rec *rec = item->event.rec;

	if (ft_qp_is_known(FT_QP_OF(rec)))
		qp_work_failed(an, item);
	else
		unknown_work_failed(an, item);
}

static void add(struct analysis *an, const struct item *item)
{
	switch (item->event.type->kind) {
	case FT_KIND_QP_CREATE:
		add_creation(an, item);
		break;
	case FT_KIND_QP_MODIFY:
		if (ft_modify_has_bad_port(item->event.rec))
			port_refused(an, item);
		else
			qp_modified(an, item);
		break;
	case FT_KIND_QP_DESTROY:
		qp_destroyed(an, item);
		break;
	case FT_KIND_ASYNC_EVENT:
		add_async_event(an, item);
		break;
	case FT_KIND_COMPLETION_ERROR:
		add_completion(an, item);
		break;
	default:
		registration_failed(an, item);
	}
}

static void conclude(struct analysis *an)
{
	ends_conclude(an);
	verdicts_conclude(an);
	ports_conclude(an);
	incidents_conclude(an);
}

static void forget(struct analysis *an, s64 before)
{
	life_forget(an->verbs, before);
	ports_forget(an->verbs, before);
	incidents_forget(an->verbs, before);
}

const struct family verbs_family = {
	.kinds = KIND_BIT(FT_KIND_QP_CREATE) | KIND_BIT(FT_KIND_QP_MODIFY) |
		 KIND_BIT(FT_KIND_QP_DESTROY) | KIND_BIT(FT_KIND_ASYNC_EVENT) |
		 KIND_BIT(FT_KIND_COMPLETION_ERROR) | KIND_BIT(FT_KIND_MR_FAILED),
	.init = init,
	.free = release,
	.add = add,
	.conclude = conclude,
	.table = qps_table,
	.finish = connections_finish,
	.forget = forget,
};
