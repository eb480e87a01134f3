// SPDX-License-Identifier: GPL-2.0
/* The module, and what may keep it from loading. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fieldtrace/version.h>

#include "tools/fieldtrace/doctor/doctor.h"
#include "tools/lib/util/util.h"

#define SECURE_BOOT	"/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
#define SIGNATURE_END	"~Module signature appended~\n"

/* The file that would be loaded. Nothing is known of the inside of a compressed one. */
struct module_file {
	char *path;		/* or NULL */
	bool installed;
	bool unsigned_for_sure;
	char release[128];
	char source[128];
};

static char *installed_path(const char *release)
{
	char *list = xasprintf("/lib/modules/%s/modules.dep", release), *line = NULL, *path = NULL;
	FILE *file = fopen(list, "re");
	size_t room = 0;

	while (file && !path && getline(&line, &room, file) > 0) {
		line[strcspn(line, ":")] = '\0';
		if (!strncmp(basename(line), "fieldtrace.ko", strlen("fieldtrace.ko")))
			path = xasprintf("/lib/modules/%s/%s", release, line);
	}
	if (file)
		fclose(file);
	free(line);
	free(list);
	return path;
}

/* The first word of a key=value string in .modinfo. */
static void modinfo(char *to, size_t room, const char *bytes, size_t len, const char *key)
{
	const char *at = memmem(bytes, len, key, strlen(key));

	for (at = at ? at + strlen(key) : bytes + len; at < bytes + len && *at > ' ' && --room;)
		*to++ = *at++;
}

static void inspect(struct module_file *module)
{
	int fd = open(module->path, O_RDONLY | O_CLOEXEC);
	size_t mark = strlen(SIGNATURE_END), len;
	struct stat file = {};
	char *bytes;

	if (fd < 0)
		return;
	fstat(fd, &file);
	len = file.st_size;
	bytes = mmap(NULL, len, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (bytes == MAP_FAILED)
		return;
	if (len > mark && !memcmp(bytes, "\177ELF", 4)) {
		modinfo(module->release, sizeof(module->release), bytes, len, "vermagic=");
		modinfo(module->source, sizeof(module->source), bytes, len, "srcversion=");
		module->unsigned_for_sure = memcmp(bytes + len - mark, SIGNATURE_END, mark);
	}
	munmap(bytes, len);
}

/* In a checkout, the one built beside this program comes first, if it is for this kernel. */
static struct module_file find_module(void)
{
	struct module_file built = { .path = program_neighbour("fieldtrace.ko") };
	struct module_file installed = { .path = installed_path(running_release()), .installed = true };

	inspect(&built);
	if (*built.release && (!installed.path || !strcmp(built.release, running_release()))) {
		free(installed.path);
		return built;
	}
	free(built.path);
	if (installed.path)
		inspect(&installed);
	return installed;
}

static void mend_by_loading(const struct module_file *module, bool usable, const char *first)
{
	char *word = shell_word(module->path ?: "");

	if (!usable)
		mend("make && sudo make install && %ssudo modprobe fieldtrace   # in fieldtrace's source, with the headers of %s",
		     first, running_release());
	else if (module->installed)
		mend("%ssudo modprobe fieldtrace", first);
	else
		mend("%ssudo insmod %s", first, word);
	free(word);
}

void check_module(void)
{
	static const char reload[] = "sudo rmmod fieldtrace && ";
	struct module_file module = find_module();
	bool usable = module.path && (!*module.release || !strcmp(module.release, running_release()));

	if (!exists(MODULE_DIR)) {
		if (usable)
			say(PROBLEM, "module", "not loaded");
		else if (module.path)
			say(PROBLEM, "module", "not loaded, and %s is for kernel %s, not %s", module.path,
			    module.release, running_release());
		else
			say(PROBLEM, "module", "not loaded, and not installed for kernel %s",
			    running_release());
		mend_by_loading(&module, usable, "");
	} else if (strcmp(first_line(MODULE_DIR "/version"), FIELDTRACE_VERSION) != 0) {
		say(PROBLEM, "module", "version %s is loaded, but this command is " FIELDTRACE_VERSION,
		    first_line(MODULE_DIR "/version"));
		mend_by_loading(&module, usable && *module.source &&
				strcmp(module.source, first_line(MODULE_DIR "/srcversion")), reload);
	} else if (usable && *module.source &&
		   strcmp(module.source, first_line(MODULE_DIR "/srcversion")) != 0) {
		say(PROBLEM, "module", "the one loaded was built from other source than %s", module.path);
		mend_by_loading(&module, true, reload);
	} else {
		say(FINE, "module", "version " FIELDTRACE_VERSION " is loaded, and matches this command");
	}
	free(module.path);
}

/* An EFI variable begins with four bytes of attributes. */
static bool secure_boot(void)
{
	return first_line(SECURE_BOOT)[4] == 1;
}

static void mend_by_signing(const struct module_file *module)
{
	char *word = shell_word(module->path ?: "fieldtrace.ko");

	mend("sudo /lib/modules/%s/build/scripts/sign-file sha256 /var/lib/dkms/mok.key /var/lib/dkms/mok.pub %s   # or your own key",
	     running_release(), word);
	mend("sudo mokutil --import /var/lib/dkms/mok.pub   # once; then reboot and confirm");
	free(word);
}

void check_lockdown(void)
{
	bool secure = secure_boot(), loaded = exists(MODULE_DIR);
	bool enforced = *first_line("/sys/module/module/parameters/sig_enforce") == 'Y';
	bool disabled = *first_line("/proc/sys/kernel/modules_disabled") == '1';
	const char *modes = first_line("/sys/kernel/security/lockdown");
	/* Where the mode cannot be read, assume what distributions do under Secure Boot. */
	bool locked = *modes ? !strstr(modes, "[none]") : secure;
	const char *why = !locked ? "module.sig_enforce" : secure ? "Secure Boot" : "lockdown";
	struct module_file module = find_module();

	if (strstr(modes, "[confidentiality]")) {
		say(PROBLEM, "lockdown", "confidentiality mode forbids all tracing");
		mend("sudo sed -i s/lockdown=confidentiality/lockdown=integrity/ /etc/default/grub && sudo update-grub   # then reboot");
	} else if (disabled && !loaded) {
		say(PROBLEM, "lockdown", "kernel.modules_disabled is set, so no module loads until a reboot");
		mend("echo fieldtrace | sudo tee /etc/modules-load.d/fieldtrace.conf   # then reboot");
	} else if (!locked && !enforced) {
		say(FINE, "lockdown", "%s; unsigned modules may load",
		    secure ? "none, though Secure Boot is on" : "none, and no Secure Boot");
	} else if (loaded) {
		say(FINE, "lockdown", "%s admits only signed modules, and this one is loaded", why);
	} else {
		say(module.unsigned_for_sure ? PROBLEM : NOTE, "lockdown", "%s admits only signed modules%s",
		    why, module.unsigned_for_sure ? ", and this one is not" :
						    "; if the key is rejected, sign and enrol");
		mend_by_signing(&module);
	}
	free(module.path);
}
