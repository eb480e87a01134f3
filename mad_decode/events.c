// SPDX-License-Identifier: GPL-2.0
/* The MAD events, and the call that feeds them. */
#include <linux/export.h>
#include <linux/sched.h>

#include "core/source.h"
#include "mad_decode/record.h"

DEFINE_STATIC_KEY_FALSE(fieldtrace_mad_key);
EXPORT_SYMBOL_GPL(fieldtrace_mad_key);

FT_SOURCE_CALLBACKS(mad)

#define CREATE_TRACE_POINTS
#include "mad_decode/events.h"

#define DETAIL_HOOK(event, ...)							\
	FT_HOOK_WITH_TAIL(event, &ft_mad_detail_types[FT_DETAIL_##event], event, tid, dev),

static struct ft_hook hooks[] = {
	FT_HOOK_WITH_TAIL(mad_send, &ft_type_mad_send, mad, tid, dev),
	FT_HOOK_WITH_TAIL(mad_recv, &ft_type_mad_recv, mad, tid, dev),
	FT_MAD_DETAILS(DETAIL_HOOK)
};

void ft_hook_mads(void)
{
	ft_hook_events(hooks, ARRAY_SIZE(hooks));
}

#define DETAIL_CASE(event, ...)							\
	case FT_DETAIL_##event:							\
		trace_##event(&detail.event, dev, dev_len);			\
		break;

void fieldtrace_do_mad(const struct fieldtrace_mad_path *path, unsigned int flags,
		       const void *mad, size_t len)
{
	const char *dev = path->dev ?: "";
	size_t dev_len = ft_dev_len(dev);
	bool sent = flags & FIELDTRACE_OUT;
	union ft_mad_detail_rec detail;
	struct ft_mad_rec rec;
	enum ft_mad_detail which = ft_decode_mad(&rec, &detail, path, sent, mad, len);

	/* In an interrupt, current is only a bystander. */
	if (sent && in_task()) {
		rec.pid = task_tgid_nr(current);
		strscpy(rec.comm, current->comm, sizeof(rec.comm));
	}
	sent ? trace_mad_send(&rec, dev, dev_len) : trace_mad_recv(&rec, dev, dev_len);

	switch (which) {
	FT_MAD_DETAILS(DETAIL_CASE)
	case FT_DETAIL_NONE:
		break;
	}
}
EXPORT_SYMBOL_GPL(fieldtrace_do_mad);

void ft_trace_declined_mad(const struct fieldtrace_mad_path *path, const void *request)
{
	union ft_mad_detail_rec unused;
	struct ft_mad_rec rec;

	ft_decode_mad(&rec, &unused, path, false, request, FT_MAD_BYTES);
	rec.method = FT_METHOD_GET_RESP;
	rec.defect = FT_MAD_DECLINED;
	trace_mad_recv(&rec, path->dev, ft_dev_len(path->dev));
}
