// SPDX-License-Identifier: GPL-2.0
/* tracefs, and the switches that keep events out of it. */
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "tools/fieldtrace/doctor/doctor.h"

#define TRACEFS		"/sys/kernel/tracing"
#define KPROBES_ON	"/sys/kernel/debug/kprobes/enabled"

static void check_parameter(const char *name)
{
	const char *value = first_line(MODULE_DIR "/parameters/%s", name);

	if (!*value)
		return;
	say(NOTE, "module", "%s is %s, so other packets are not recorded", name, value);
	mend("echo | sudo tee " MODULE_DIR "/parameters/%s", name);
}

void check_tracefs(void)
{
	struct statfs fs;

	if (statfs(TRACEFS, &fs)) {
		say(PROBLEM, "tracefs", TRACEFS " is missing: this kernel lacks CONFIG_FTRACE, or this is a container");
		mend("grep CONFIG_FTRACE= /boot/config-%s   # on the host; boot a kernel that has it",
		     running_release());
	} else if (fs.f_type != TRACEFS_MAGIC) {
		say(PROBLEM, "tracefs", "not mounted");
		mend("sudo mount -t tracefs nodev " TRACEFS);
	} else if (access(TRACEFS "/tracing_on", W_OK)) {
		say(PROBLEM, "tracefs", "mounted, but this user cannot write to it: %m");
		mend("%s", geteuid() ? "sudo fieldtrace doctor   # and record with sudo" :
				       "mount -o remount,rw " TRACEFS);
	} else if (exists(MODULE_DIR) && !exists(TRACEFS "/events/hfi_trace")) {
		say(PROBLEM, "tracefs", "the module is loaded, but its events are missing");
		mend("sudo dmesg | grep -i -e fieldtrace -e tracefs   # says why");
	} else {
		say(FINE, "tracefs", "usable at " TRACEFS);
	}
	if (*first_line(TRACEFS "/tracing_on") == '0') {
		say(NOTE, "tracefs", "tracing is off; trace-cmd turns it on by itself");
		mend("echo 1 | sudo tee " TRACEFS "/tracing_on");
	}
	if (*first_line("/proc/sys/kernel/ftrace_enabled") == '0') {
		say(PROBLEM, "tracefs", "function hooks are off, which hides sent MADs, Soft-RoCE loopback and OA reports");
		mend("sudo sysctl kernel.ftrace_enabled=1");
	}
	if (*first_line(KPROBES_ON) == '0') {
		say(PROBLEM, "tracefs", "kprobes are off, which hides OA reports and reads of counters");
		mend("echo 1 | sudo tee " KPROBES_ON);
	}
	check_parameter("only_dev");
	check_parameter("only_qpn");
	check_parameter("only_op");
}
