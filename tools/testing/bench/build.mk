# SPDX-License-Identifier: GPL-2.0

TEST_TOOLS += $(O)/bench/guest-timer $(O)/bench/constant/plugin_constant.so

$(O)/bench/guest-timer: $(call objects,$(addprefix tools/testing/bench/guest-,timer.c frames.c))
	$(LINK)

$(call objects,tools/testing/bench/constant-plugin.c): FT_CFLAGS += -fPIC -Wno-unused-parameter \
	$(TRACEEVENT_CFLAGS)
$(O)/bench/constant/plugin_constant.so: private LDLIBS += -shared
$(O)/bench/constant/plugin_constant.so: $(call objects,tools/testing/bench/constant-plugin.c)
	$(LINK)
