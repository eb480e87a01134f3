// SPDX-License-Identifier: GPL-2.0
/*
 * Ports that go down or change. Drivers repeat PORT_ERR and PORT_ACTIVE freely,
 * so only a change from one to the other counts. A port is up until it says not.
 */
#include "tools/lib/analysis/verbs/parts.h"

void ports_init(struct verbs *verbs)
{
	verbs->ports = TABLE_OF(struct verbs_port);
}

void port_had_event(struct analysis *an, const struct item *item)
{
	const struct ft_async_event_rec *rec = item->event.rec;
	struct verbs_port_key key = { verbs_device_of(an, item), rec->port };
	struct verbs_port *port = table_get(&an->verbs->ports, &key, NULL);

	port->last = item->time;
	if (rec->event_type == FT_ASYNC_PORT_ERR) {
		if (port->down)
			return;
		port->down = true;
		port->last_down = an->now;
		if (port->downs++ == port->downs_forgotten)
			port->first_down = an->now;
	} else if (rec->event_type == FT_ASYNC_PORT_ACTIVE) {
		if (port->down)
			port->time_down = time_add(port->time_down,
						   time_sub(item->time, port->last_down.time));
		port->down = false;
	} else if (rec->event_type < 32) {
		if (!port->changes)
			port->first_change = an->now;
		port->changes |= 1U << rec->event_type;
	}
}

void ports_forget(struct verbs *verbs, s64 before)
{
	struct verbs_port *port;

	for_each_entry(port, &verbs->ports) {
		if (port->down || port->last >= before)
			continue;
		port->downs_forgotten = port->downs;
		port->time_down = 0;
		port->changes = 0;
	}
}

static u32 outages(const struct verbs_port *port)
{
	return port->downs - port->downs_forgotten;
}

void qp_joins_port(struct analysis *an, struct qp *qp, u32 number)
{
	qp->is.port = number;
	qp->port = table_get(&an->verbs->ports, &(struct verbs_port_key){ qp->device, number }, NULL);
	/* One that was not seen coming may have been there through every outage. */
	qp->downs_before = qp->watched ? qp->port->downs - qp->port->down : 0;
}

bool qp_met_outage(const struct qp *qp)
{
	if (qp->end != QP_ALIVE)
		return qp->met_outage;
	return qp->port && qp->port->downs > qp->downs_before;
}

/* Each owner is named once, with its first QP. */
static void count_user(struct port_users *users, const struct qp *qp)
{
	users->qps++;
	users->failed += qp->failed;
	for (size_t i = 0; i < ARRAY_SIZE(users->named); i++) {
		users->named[i] = users->named[i] ?: qp;
		if (!memcmp(FT_OWNER_OF(&users->named[i]->is), FT_OWNER_OF(&qp->is),
			    sizeof(struct ft_verbs_owner)))
			break;
	}
}

static struct words as_users(const struct port_users *users)
{
	struct words list = words("%s", "");
	size_t named = 0;

	if (!users->qps)
		return words("no QP is known to have been on it");
	for (; named < ARRAY_SIZE(users->named) && users->named[named]; named++) {
		const struct qp *qp = users->named[named];

		list = words("%s%sqp 0x%06x of %s%s", list.text, named ? ", " : "", qp->is.qpn,
			     as_owner(FT_OWNER_OF(&qp->is)).text,
			     qp_is_connected(qp) ? words(" to %s", as_far_end(qp).text).text : "");
	}
	return words("%s on it%s %s", as_count(users->qps, "QP").text,
		     users->qps > named ? ", such as" : ":", list.text);
}

static struct words as_outages(const struct analysis *an, const struct verbs_port *port)
{
	s64 open = port->down ? age_of(an, port->last_down.source, port->last_down.time) : 0;

	if (outages(port) > 1)
		return words("flaps: it went down %s in %s, for %s in all%s", as_times(outages(port)).text,
			     as_time(time_sub(port->last_down.time, port->first_down.time)).text,
			     as_time(time_add(port->time_down, open)).text,
			     port->down ? ", and was down when the trace ended" : "");
	if (port->down)
		return words("went down, and was still down when the trace ended%s",
			     open > 0 ? words(" %s later", as_time(open).text).text : "");
	return words("went down for %s", as_time(port->time_down).text);
}

static void report_outages(struct analysis *an, const struct verbs_port *port)
{
	const struct port_users *users = &port->users;
	bool harmed = users->failed || (port->down && users->qps);
	struct words failures = words("; %s failed", as_count(users->failed, "work request").text);
	struct finding *finding;

	finding = add_finding(an, harmed ? SEVERITY_ERROR : SEVERITY_WARNING,
			      outages(port) > 1 ? "port-flap" : "port-down", &port->first_down,
			      "%s port %llu %s; %s%s", as_verbs_device(port->key.device).text,
			      port->key.number, as_outages(an, port).text, as_users(users).text,
			      users->failed ? failures.text : "");
	finding->last = port->last_down.time;
	finding->size = outages(port);
}

static void report_changes(struct analysis *an, const struct verbs_port *port)
{
	struct words list = words("%s", "");

	for (u32 type = 0; type < 32; type++)
		if (port->changes >> type & 1)
			list = words("%s%s%s", list.text, *list.text ? ", " : "",
				     as_name(&ft_async_names, NULL, type).text);
	add_finding(an, SEVERITY_NOTE, "port-changed", &port->first_change,
		    "%s port %llu was reconfigured: %s", as_verbs_device(port->key.device).text,
		    port->key.number, list.text);
}

void ports_conclude(struct analysis *an)
{
	struct verbs_port *port;
	const struct qp *qp;

	for_each_entry(port, &an->verbs->ports)
		port->users = (struct port_users){};
	/* Every port has QP 0 or QP 1, and those tell nobody anything. */
	for_each_entry(qp, &an->verbs->qps)
		if (qp->is.qpn > 1 && qp_met_outage(qp))
			count_user(&qp->port->users, qp);
	for_each_entry(port, &an->verbs->ports) {
		if (outages(port))
			report_outages(an, port);
		if (port->changes)
			report_changes(an, port);
	}
}
