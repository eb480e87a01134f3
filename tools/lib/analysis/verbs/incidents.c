// SPDX-License-Identifier: GPL-2.0
/*
 * Failures that belong to no QP. Those of one owner with the same code are one
 * incident. Libraries learn what a device can do by asking for it, and a refusal
 * of that sort is only a note.
 */
#include <errno.h>

#include "tools/lib/analysis/verbs/parts.h"

enum incident_sort { CREATION, BAD_PORT, REGISTRATION, PAST_LIMIT, EVENT, COMPLETION };

struct incident {
	struct incident_key {
		const struct verbs_device *device;
		struct ft_verbs_owner owner;
		u32 sort;
		u64 code;		/* an errno, a port, an event's type or a status; or 0 */
	} key;
	struct moment at;
	s64 last;
	u64 count;
	bool overcome;			/* after the last failed creation, one succeeded */
	union {				/* the latest call, or the largest registration */
		struct ft_qp_modify_rec modification;
		struct ft_qp_create_rec creation;
		struct ft_mr_failed_rec registration;
	};
};

void incidents_init(struct verbs *verbs)
{
	verbs->incidents = TABLE_OF(struct incident);
}

static bool is_older(void *incident, void *before)
{
	return ((struct incident *)incident)->last < *(s64 *)before;
}

void incidents_forget(struct verbs *verbs, s64 before)
{
	table_remove_if(&verbs->incidents, is_older, &before);
}

static struct incident *add_incident(struct analysis *an, const struct item *item,
				     const struct ft_verbs_owner *owner, enum incident_sort sort,
				     u32 code)
{
	struct incident_key key = { verbs_device_of(an, item), *owner, sort, code };
	struct incident *incident = table_get(&an->verbs->incidents, &key, NULL);

	if (!incident->count++)
		incident->at = an->now;
	incident->last = item->time;
	return incident;
}

void creation_failed(struct analysis *an, const struct item *item)
{
	const struct ft_qp_create_rec *rec = item->event.rec;
	struct incident *incident = add_incident(an, item, FT_OWNER_OF(rec), CREATION, 0);

	incident->creation = *rec;
	incident->overcome = false;
}

void creation_succeeded(struct analysis *an, const struct item *item)
{
	const struct ft_qp_create_rec *rec = item->event.rec;
	struct incident_key key = { verbs_device_of(an, item), *FT_OWNER_OF(rec), CREATION, 0 };
	struct incident *incident = table_find(&an->verbs->incidents, &key);

	if (incident)
		incident->overcome = true;
}

void port_refused(struct analysis *an, const struct item *item)
{
	const struct ft_qp_modify_rec *rec = item->event.rec;

	add_incident(an, item, FT_OWNER_OF(rec), BAD_PORT, rec->port)->modification = *rec;
}

void registration_failed(struct analysis *an, const struct item *item)
{
	const struct ft_mr_failed_rec *rec = item->event.rec;
	struct incident *incident = add_incident(an, item, FT_OWNER_OF(rec),
						 rec->over_limit ? PAST_LIMIT : REGISTRATION, rec->err);

	if (rec->size >= incident->registration.size)
		incident->registration = *rec;
}

void device_had_event(struct analysis *an, const struct item *item)
{
	const struct ft_async_event_rec *rec = item->event.rec;

	/* An owner asks for this one, to know when to post more buffers. */
	if (rec->event_type != FT_ASYNC_SRQ_LIMIT_REACHED)
		add_incident(an, item, FT_OWNER_OF(rec), EVENT, rec->event_type);
}

void unknown_work_failed(struct analysis *an, const struct item *item)
{
	const struct ft_completion_error_rec *rec = item->event.rec;

	if (rec->status != FT_WC_WR_FLUSH_ERR)
		add_incident(an, item, FT_OWNER_OF(rec), COMPLETION, rec->status);
}

static bool is_unsupported(u32 err)
{
	return err == EOPNOTSUPP || err == EPROTONOSUPPORT;
}

static struct words as_repeats(const struct incident *incident)
{
	return incident->count > 1 ? words(" (%s)", as_times(incident->count).text) : words("%s", "");
}

/* "rxe0: rping (pid 7)". A request can fail before it is tied to a device. */
static struct words as_caller(const struct incident *incident)
{
	const struct verbs_device *device = incident->key.device;

	if (!device->key.name[0] && device->key.source->alone)
		return as_owner(&incident->key.owner);
	return words("%s: %s", as_verbs_device(device).text, as_owner(&incident->key.owner).text);
}

static struct finding *report_creation(struct analysis *an, const struct incident *incident)
{
	const struct ft_qp_create_rec *rec = &incident->creation;
	const char *cause = "";

	if (incident->overcome)
		cause = "; a later attempt succeeded";
	else if (rec->err == EINVAL)
		cause = "; compare the sizes with ibv_devinfo -v";
	else if (rec->err == ENOMEM && rec->pid)
		cause = "; its queues may count against the locked-memory limit (ulimit -l)";
	return add_finding(an, incident->overcome || is_unsupported(rec->err) ? SEVERITY_NOTE : SEVERITY_ERROR,
			   "qp-create-failed", &incident->at,
			   "%s could not create a QP of type %s for %u sends of %u pieces, %u receives of %u pieces and %u bytes inline: %s%s%s",
			   as_caller(incident).text, as_name(&ft_qp_type_names, NULL, rec->qp_type).text,
			   rec->max_send_wr, rec->max_send_sge, rec->max_recv_wr, rec->max_recv_sge,
			   rec->max_inline_data, as_errno(rec->err).text, as_repeats(incident).text, cause);
}

static struct finding *report_bad_port(struct analysis *an, const struct incident *incident)
{
	const struct ft_qp_modify_rec *call = &incident->modification;

	return add_finding(an, SEVERITY_ERROR, "qp-modify-failed", &incident->at,
			   "%s: %s failed with %s%s: %s names port %u, which the device does not have",
			   as_caller(incident).text, as_change(call).text, as_errno(call->err).text,
			   as_repeats(incident).text, call->mask & FT_QP_AV ? "its path" : "it", call->port);
}

static struct words as_registration_cause(const struct ft_mr_failed_rec *rec)
{
	if (rec->over_limit)
		return words("; that is past its locked-memory limit of %s, with %s pinned already: raise ulimit -l, or LimitMEMLOCK for a service",
			     as_bytes(rec->limit).text, as_bytes(rec->pinned).text);
	if (rec->err == EFAULT && !rec->dmabuf)
		return words("; the range is not all mapped, is read-only, or is a device's memory");
	return words("%s", "");
}

static struct finding *report_registration(struct analysis *an, const struct incident *incident)
{
	const struct ft_mr_failed_rec *rec = &incident->registration;
	bool asking = !rec->size || is_unsupported(rec->err);

	return add_finding(an, asking ? SEVERITY_NOTE : SEVERITY_ERROR, "mr-failed", &incident->at,
			   "%s could not register %s of %s: %s%s%s", as_caller(incident).text,
			   as_bytes(rec->size).text, rec->dmabuf ? "a dma-buf" : "memory",
			   as_errno(rec->err).text, as_repeats(incident).text,
			   as_registration_cause(rec).text);
}

static enum severity severity_of_event(u32 type)
{
	switch (type) {
	case FT_ASYNC_CQ_ERR:
	case FT_ASYNC_DEVICE_FATAL:
	case FT_ASYNC_SRQ_ERR:
	case FT_ASYNC_WQ_FATAL:
		return SEVERITY_ERROR;
	case FT_ASYNC_PATH_MIG:
	case FT_ASYNC_PATH_MIG_ERR:
		return SEVERITY_WARNING;
	default:
		return SEVERITY_NOTE;
	}
}

static struct finding *report_event(struct analysis *an, const struct incident *incident)
{
	const struct ft_verbs_owner *owner = &incident->key.owner;
	bool owned = owner->pid || owner->module[0];

	return add_finding(an, severity_of_event(incident->key.code), "device-event", &incident->at,
			   "%s raised %s%s%s%s", as_verbs_device(incident->key.device).text,
			   as_async_event(incident->key.code).text, owned ? " for " : "",
			   owned ? as_owner(owner).text : "", as_repeats(incident).text);
}

static struct finding *report_completion(struct analysis *an, const struct incident *incident)
{
	return add_finding(an, SEVERITY_ERROR, "completion-error", &incident->at,
			   "%s: work on a QP that is not known failed with %s%s",
			   as_verbs_device(incident->key.device).text, as_status(incident->key.code).text,
			   as_repeats(incident).text);
}

void incidents_conclude(struct analysis *an)
{
	static struct finding *(*const report[])(struct analysis *, const struct incident *) = {
		[CREATION] = report_creation, [BAD_PORT] = report_bad_port,
		[REGISTRATION] = report_registration, [PAST_LIMIT] = report_registration,
		[EVENT] = report_event, [COMPLETION] = report_completion,
	};
	const struct incident *incident;

	for_each_entry(incident, &an->verbs->incidents) {
		struct finding *finding = report[incident->key.sort](an, incident);

		finding->last = incident->last;
		finding->size = incident->count;
	}
}
