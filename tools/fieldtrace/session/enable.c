// SPDX-License-Identifier: GPL-2.0
/* From a scope to the module, its events and their filters. */
#include <stdio.h>
#include <unistd.h>

#include <fieldtrace/version.h>

#include "tools/fieldtrace/session/parts.h"
#include "tools/lib/util/util.h"

#define MODULE_VERSION_FILE	"/sys/module/fieldtrace/version"
#define IB_CORE_FILE		"/sys/module/fieldtrace/parameters/ib_core"

/* The kernel's own account of connections, which tells of those that fail before any MAD. */
#define CMA_SYSTEM	"rdma_cma"
#define CMA_EVENT	"cm_event_handler"

static bool needs_module(const struct scope *scope)
{
	for (const struct ft_type *const *type = ft_types; *type; type++)
		if (scope_has_event(scope, *type))
			return true;
	return false;
}

/* In a checkout, the module that was built beside this program comes first. */
static void module_load(void)
{
	char *built = program_neighbour("fieldtrace.ko"), *problem = NULL;
	bool is_built = !access(built, R_OK);

	if (is_built)
		problem = helper_run((const char *[]){ "insmod", built, NULL });
	if (!is_built || problem) {
		char *second = helper_run((const char *[]){ "modprobe", "fieldtrace", NULL });

		/* Another session may have loaded it meanwhile. */
		if (access(MODULE_VERSION_FILE, F_OK))
			errx(EXIT_FAILURE, "the module is not loaded, and cannot be (%s)\n"
			     "'fieldtrace doctor' says how to mend that; '--event port_counter' needs no module",
			     problem ?: second ?: "modprobe did not load it");
		free(second);
	}
	free(problem);
	free(built);
}

void module_require(const struct scope *scope)
{
	char version[64], ib_core[16];

	if (!needs_module(scope))
		return;
	if (!read_line(version, sizeof(version), MODULE_VERSION_FILE))
		module_load();
	else if (strcmp(version, FIELDTRACE_VERSION) != 0)
		warnx("version %s of the module is loaded, but this command is " FIELDTRACE_VERSION, version);
	if (read_line(ib_core, sizeof(ib_core), IB_CORE_FILE) &&
	    (!strcmp(ib_core, "differs") || !strcmp(ib_core, "unknown")))
		warnx("MADs and verbs cannot be seen, since the module may not fit this ib_core: 'fieldtrace doctor' says how to mend that");
}

static const struct ft_member *member_named(const struct ft_type *type, const char *name)
{
	for (const struct ft_member *member = type->members; member->name; member++)
		if (!strcmp(member->name, name))
			return member;
	return NULL;
}

static void filter_devs(FILE *filter, const struct scope *scope, const struct ft_type *type)
{
	const struct ft_member *fixed = member_named(type, "dev");
	int room = fixed ? fixed->size : FT_DEV_MAX;

	if (!scope->devs.count || (!fixed && (!type->tail || strcmp(type->tail, "dev") != 0)))
		return;
	for (size_t i = 0; i < scope->devs.count; i++)
		fprintf(filter, "%sdev == \"%.*s\"", i ? " || " : " && (", room - 1, scope->devs.at[i]);
	fputc(')', filter);
}

static void filter_qpns(FILE *filter, const struct scope *scope, const struct ft_type *type)
{
	if (!scope->qpn_count || !member_named(type, "qpn"))
		return;
	for (size_t i = 0; i < scope->qpn_count; i++) {
		const struct qpn_range *range = &scope->qpns[i];

		fputs(i ? " || " : " && (", filter);
		if (range->first == range->last)
			fprintf(filter, "qpn == %u", range->first);
		else
			fprintf(filter, "(qpn >= %u && qpn <= %u)", range->first, range->last);
	}
	/* The events of a whole port or device have no QP, and concern every one. */
	fputs(type->kind > FT_KIND_ROCE ? " || qpn == 0)" : ")", filter);
}

/* Reading a standard counter in sysfs is a PerfMgt Get. By name, so that no session shows another's. */
static void filter_own_reads(FILE *filter, const struct ft_type *type)
{
	if (type->kind == FT_KIND_MAD || type->kind == FT_KIND_MAD_DETAIL)
		fputs(" && COMM != \"" SESSION_COMM "\"", filter);
}

static void set_filter(struct tracefs_instance *instance, const struct scope *scope,
		       const struct ft_type *type)
{
	char *text = NULL;
	size_t len = 0;
	FILE *filter = allocated(open_memstream(&text, &len));

	filter_devs(filter, scope, type);
	filter_qpns(filter, scope, type);
	filter_own_reads(filter, type);
	fclose(filter);
	if (len >= (size_t)getpagesize())
		errx(EXIT_USAGE, "--dev and --qpn name too many for one of ftrace's filters: use ranges");
	if (len && tracefs_event_file_write(instance, type->system, type->name, "filter",
					    text + strlen(" && ")) < 0)
		err(EXIT_FAILURE, "cannot set the filter of %s", type->name);
	free(text);
}

/* Not tracefs_event_enable(), which reads every system's folder for each call. */
static void turn_on(struct tracefs_instance *instance, const char *system, const char *name,
		    struct names *systems)
{
	if (tracefs_event_file_write(instance, system, name, "enable", "1") < 0)
		err(EXIT_FAILURE, "cannot enable %s:%s", system, name);
	names_add(systems, system);
}

struct names events_enable(struct tracefs_instance *instance, const struct scope *scope)
{
	struct names systems = {};

	for (const struct ft_type *const *at = ft_types; *at; at++) {
		const struct ft_type *type = *at;

		if (!scope_has_event(scope, type) ||
		    !tracefs_event_file_exists(instance, type->system, type->name, "enable"))
			continue;
		set_filter(instance, scope, type);
		turn_on(instance, type->system, type->name, &systems);
	}
	if (!systems.count && needs_module(scope))
		errx(EXIT_FAILURE, "the loaded module has none of those events: 'fieldtrace doctor' says why");
	if (!scope->events && tracefs_event_file_exists(instance, CMA_SYSTEM, CMA_EVENT, "enable"))
		turn_on(instance, CMA_SYSTEM, CMA_EVENT, &systems);
	return systems;
}
