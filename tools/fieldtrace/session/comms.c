// SPDX-License-Identifier: GPL-2.0
#include <tracefs.h>

#include "tools/fieldtrace/session/comms.h"
#include "tools/lib/record/record.h"
#include "tools/lib/util/util.h"

#define PLACES	32768

struct comms {
	struct task {
		int pid;
		char name[FT_COMM_SIZE];
	} tasks[PLACES];
};

static_assert(PLACES * (sizeof("4194304") + FT_COMM_SIZE) <= COMMS_TEXT_MAX, "every line fits");

struct comms *comms_new(void)
{
	return xcalloc(1, sizeof(struct comms));
}

void comms_free(struct comms *comms)
{
	free(comms);
}

void comms_refresh(struct comms *comms)
{
	char *text = tracefs_instance_file_read(NULL, "saved_cmdlines", NULL), *rest = text, *line;

	while ((line = strsep(&rest, "\n"))) {
		int pid = (int)strtol(line, &line, 10);
		struct task *task;

		if (pid <= 0 || *line++ != ' ' || !strcmp(line, "<...>"))
			continue;
		task = &comms->tasks[pid % PLACES];
		task->pid = pid;
		snprintf(task->name, sizeof(task->name), "%s", line);
	}
	free(text);
}

const char *comms_find(const struct comms *comms, int pid)
{
	const struct task *task = &comms->tasks[(unsigned int)pid % PLACES];

	return !pid ? "<idle>" : task->pid == pid ? task->name : NULL;
}

void comms_print(const struct comms *comms, FILE *to)
{
	for (const struct task *task = comms->tasks; task < comms->tasks + PLACES; task++)
		if (task->pid)
			fprintf(to, "%d %s\n", task->pid, task->name);
}
