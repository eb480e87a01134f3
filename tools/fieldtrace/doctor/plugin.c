// SPDX-License-Identifier: GPL-2.0
/* libtraceevent says nothing of a plugin that fails to load, so load it and print an event. */
#include <dlfcn.h>
#include <unistd.h>

#include <event-parse.h>

#include "tools/fieldtrace/doctor/doctor.h"
#include "tools/lib/util/util.h"

#define PLUGIN	"plugin_fieldtrace.so"

static const char format[] =
	"name: poll_overflow\nID: 1\nformat:\n"
	"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n"
	"\tfield:u64 missed;\toffset:8;\tsize:8;\tsigned:0;\n\n"
	"print fmt: \"no plugin\"\n";

static bool plugin_prints(struct tep_handle *tep)
{
	struct {
		u16 common[4];
		u64 missed;
	} data = { { 1 }, 7 };
	struct tep_record record = { .data = &data, .size = sizeof(data) };
	struct trace_seq seq;
	bool printed;

	tep_set_file_bigendian(tep, FT_BIG_ENDIAN ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	if (tep_parse_event(tep, format, strlen(format), "hfi_trace"))
		return false;
	trace_seq_init(&seq);
	tep_print_event(tep, &seq, &record, "%s", TEP_PRINT_INFO);
	trace_seq_terminate(&seq);
	printed = !strcmp(seq.buffer, "missed:7");
	trace_seq_destroy(&seq);
	return printed;
}

static void on_candidate(struct tep_handle *tep, const char *folder, const char *name, void *found)
{
	char **path = found;

	(void)tep;
	if (!*path && !strcmp(name, PLUGIN))
		*path = xasprintf("%s/%s", folder, name);
}

static void explain(const char *path)
{
	char *built = program_neighbour(PLUGIN), *word;

	if (path && !dlopen(path, RTLD_NOW))
		say(PROBLEM, "plugin", "it does not load: %s", dlerror());
	else if (path)
		say(PROBLEM, "plugin", "%s loads, but does not print our events", path);
	else
		say(PROBLEM, "plugin", "not where libtraceevent looks, so trace-cmd prints bare fields");

	if (!access(built, R_OK) && (!path || strcmp(path, built) != 0)) {
		word = shell_word(built);
		mend("install -D -m 644 -t ~/.local/lib/traceevent/plugins %s", word);
		free(word);
	} else {
		mend("make tools && sudo make install-tools   # in fieldtrace's source");
	}
	free(built);
}

void check_plugin(void)
{
	struct tep_handle *tep = allocated(tep_alloc());
	struct tep_plugin_list *plugins;
	char *path = NULL;

	tep_set_loglevel(TEP_LOG_NONE);
	tep_load_plugins_hook(tep, ".so", on_candidate, &path);
	plugins = tep_load_plugins(tep);
	if (plugin_prints(tep))
		say(FINE, "plugin", "%s loads and prints our events", path ?: PLUGIN);
	else
		explain(path);
	tep_unload_plugins(plugins, tep);
	tep_free(tep);
	free(path);
}
