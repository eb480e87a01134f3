// SPDX-License-Identifier: GPL-2.0
/* Whether the module was built for the RDMA stack that is loaded, as the module itself judged. */
#include <glob.h>

#include <fieldtrace/version.h>

#include "tools/fieldtrace/doctor/doctor.h"
#include "tools/lib/util/escape.h"
#include "tools/lib/util/util.h"

#define OFED		"/usr/src/ofa_kernel"
#define DKMS_NAME	"fieldtrace/" FIELDTRACE_VERSION
#define RELOAD		"sudo rmmod fieldtrace && sudo modprobe fieldtrace"

/* Where OFED keeps its headers for the running kernel, as a shell word to free; or NULL. */
static char *ofed_folder(void)
{
	char *pattern = xasprintf(OFED "/{*/%s,default}", running_release()), *word = NULL;
	glob_t found;

	if (!glob(pattern, GLOB_BRACE | GLOB_ONLYDIR, NULL, &found)) {
		word = shell_word(found.gl_pathv[0]);
		globfree(&found);
	}
	free(pattern);
	return word;
}

static void mend_by_rebuilding(bool replaced)
{
	char *found = replaced ? ofed_folder() : NULL;
	const char *folder = !replaced ? "" : found ?: "FOLDER";
	const char *hint = replaced && !found ? "; FOLDER has that stack's include/ and Module.symvers" : "";
	const char *release = running_release();

	if (exists("/var/lib/dkms/" DKMS_NAME))
		mend("sudo dkms remove " DKMS_NAME " -k %s; sudo OFA_DIR=%s dkms install " DKMS_NAME " -k %s && " RELOAD "   # builds it again%s",
		     release, folder, release, hint);
	else
		mend("sudo make OFA_DIR=%s install && " RELOAD "   # in fieldtrace's source%s", folder,
		     hint);
	free(found);
}

void check_ib_core(void)
{
	/* The taint O marks a module that was built outside the kernel's tree. */
	bool replaced = strchr(first_line("/sys/module/ib_core/taint"), 'O');
	const char *whose = replaced ? "a vendor's" : "the kernel's own";
	const char *verdict = first_line(MODULE_DIR "/parameters/ib_core");

	if (!*verdict || !strcmp(verdict, "absent"))
		return;
	if (!strcmp(verdict, "matches")) {
		say(FINE, "ib_core", "%s, which the module was built for", whose);
		return;
	}
	say(PROBLEM, "ib_core", "%s, whose structs %s those that the module was built for; on every device, only packets and NAPI polls are recorded",
	    whose, !strcmp(verdict, "differs") ? "differ from" : "are not known to be");
	mend_by_rebuilding(replaced);
}
