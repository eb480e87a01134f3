# SPDX-License-Identifier: GPL-2.0
# What runs inside other people's programs: the library, and the hooks that record preloads.

POLL_SONAME := libfieldtrace-poll.so.0
POLL_SOURCES := $(addprefix tools/poll/,process.c slot.c spans.c dpdk/ports.c)
HOOKS_SOURCES := $(POLL_SOURCES) $(addprefix tools/poll/,interpose.c dpdk/hooks.c)

# Without libibverbs' headers its hooks are left out, and all else still builds.
ifneq ($(shell $(PKG_CONFIG) --exists libibverbs && echo y),)
HOOKS_SOURCES += $(wildcard tools/poll/verbs/*.c)
endif

TOOLS += $(O)/$(POLL_SONAME) $(O)/libfieldtrace-poll.a $(O)/fieldtrace-hooks.so.0

$(call objects,$(HOOKS_SOURCES)): FT_CFLAGS += -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -fPIC -fvisibility=hidden

# Never unloaded: DPDK may still hold its callbacks.
$(O)/$(POLL_SONAME): private LDLIBS += -shared -pthread -Wl,-soname,$(POLL_SONAME),-z,nodelete
$(O)/$(POLL_SONAME): $(call objects,$(POLL_SOURCES))
	$(LINK)

$(O)/libfieldtrace-poll.a: $(call objects,$(POLL_SOURCES))
	$(ARCHIVE)

# Its name must not end in .so, or TRACEEVENT_PLUGIN_DIR=build would load it as a plugin.
$(O)/fieldtrace-hooks.so.0: private LDLIBS += -shared -pthread -ldl
$(O)/fieldtrace-hooks.so.0: $(call objects,$(HOOKS_SOURCES))
	$(LINK)
