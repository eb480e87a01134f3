// SPDX-License-Identifier: GPL-2.0
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>

#include "tools/poll/interpose.h"

struct object {
	unsigned int skip;
	char path[PATH_MAX];
};

static int copy_path(struct dl_phdr_info *info, size_t size __attribute__((unused)), void *context)
{
	struct object *object = context;

	if (object->skip--)
		return false;
	snprintf(object->path, sizeof(object->path), "%s", info->dlpi_name);
	return true;
}

static bool is_ours(const void *symbol)
{
	Dl_info its, ours;

	return dladdr(symbol, &its) && dladdr(is_ours, &ours) && its.dli_fbase == ours.dli_fbase;
}

/* One object for each walk, because the loader's list is locked during it and dlopen() may not be called. */
static void *find_in_any_object(const char *name)
{
	struct object object;
	void *symbol = NULL;

	for (unsigned int index = 0; !symbol; index++) {
		void *handle;

		object.skip = index;
		if (!dl_iterate_phdr(copy_path, &object))
			break;
		handle = dlopen(object.path, RTLD_LAZY | RTLD_NOLOAD);
		if (!handle)
			continue;
		symbol = dlsym(handle, name);
		if (symbol && is_ours(symbol))
			symbol = NULL;
		dlclose(handle);
	}
	return symbol;
}

void *find_real(const char *name)
{
	int saved = errno;
	void *symbol = dlsym(RTLD_NEXT, name);

	if (!symbol) {
		symbol = find_in_any_object(name);
		/* Our failures are not for the program to find. */
		dlerror();
	}
	errno = saved;
	return symbol;
}
