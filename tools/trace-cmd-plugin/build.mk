# SPDX-License-Identifier: GPL-2.0

PLUGIN := $(O)/plugin_fieldtrace.so
PLUGIN_OBJECTS := $(call objects,tools/trace-cmd-plugin/plugin.c)
TOOLS += $(PLUGIN)

$(PLUGIN_OBJECTS): FT_CFLAGS += -fPIC -fvisibility=hidden $(TRACEEVENT_CFLAGS)

# Not linked to libtraceevent: it must use its host's copy, and perf may carry its own.
$(PLUGIN): private LDLIBS += -shared
$(PLUGIN): $(PLUGIN_OBJECTS) $(LIBRECORD)
	$(LINK)
