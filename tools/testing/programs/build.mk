# SPDX-License-Identifier: GPL-2.0
# Programs that poll in user space.

POLLERS := tools/testing/programs
POLLER_FLAGS := -D_GNU_SOURCE -pthread

TEST_TOOLS += $(addprefix $(O)/,poll-collect poll-loops poll-cost verbs-polls)

$(call objects,$(wildcard $(POLLERS)/*.c)): FT_CFLAGS += $(POLLER_FLAGS)

$(O)/poll-collect: private LDLIBS += $(COMMAND_LIBS) $(LIBRARY_LIBS)
$(O)/poll-collect: $(call objects,$(POLLERS)/poll-collect.c) $(LIBCOMMAND) $(LIBRARIES)
	$(LINK)

$(O)/poll-loops $(O)/poll-cost: private LDLIBS += $(O)/$(POLL_SONAME) -Wl,-rpath,'$$ORIGIN' -pthread
$(O)/poll-loops $(O)/poll-cost: $(O)/%: $(O)/obj/$(POLLERS)/%.o $(O)/$(POLL_SONAME)
	$(LINK)

$(O)/verbs-polls: private LDLIBS += -ldl -pthread
$(O)/verbs-polls: $(call objects,$(POLLERS)/verbs-polls.c)
	$(LINK)

# These have the library or the hooks compiled in, so that the sanitizers see those too.
SANITIZED := $(foreach program,poll-loops verbs-polls,$(O)/$(program)-address $(O)/$(program)-thread)
TEST_TOOLS += $(SANITIZED)

$(O)/%-address: private SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
$(O)/%-thread: private SANITIZE := -fsanitize=thread
$(filter $(O)/poll-%,$(SANITIZED)): $(POLLERS)/poll-loops.c $(POLL_SOURCES)
$(filter $(O)/verbs-%,$(SANITIZED)): $(POLLERS)/verbs-polls.c $(HOOKS_SOURCES)
$(SANITIZED): $(wildcard tools/poll/*.h tools/poll/*/*.h $(POLLERS)/*.h) include/fieldtrace/poll.h \
	tools/lib/record/poll_memory.h
	$(call show,CC)
	$(Q)$(CC) $(FT_CFLAGS) $(POLLER_FLAGS) -O1 -g $(SANITIZE) -rdynamic -o $@ $(filter %.c,$^) -ldl

ifneq ($(shell $(PKG_CONFIG) --exists libdpdk && echo y),)
DPDK_CFLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags libdpdk))
DPDK_PARTS := bus_pci bus_vdev eal ethdev kvargs mbuf mempool mempool_ring meter net net_ring pci ring \
	telemetry
TEST_TOOLS += $(O)/dpdk-polls $(O)/dpdk-polls-static

$(O)/dpdk-polls: private DPDK_LINK := $(DPDK_PARTS:%=-lrte_%)
$(O)/dpdk-polls-static: private DPDK_LINK := -DONE_CALL $(O)/libfieldtrace-poll.a \
	-Wl,--whole-archive $(DPDK_PARTS:%=-l:librte_%.a) -Wl,--no-whole-archive -lnuma -lbsd -lm
$(O)/dpdk-polls $(O)/dpdk-polls-static: $(POLLERS)/dpdk-polls.c $(O)/libfieldtrace-poll.a
	$(call show,CC)
	$(Q)$(CC) $(FT_CFLAGS) $(POLLER_FLAGS) $(DPDK_CFLAGS) $(CFLAGS) -o $@ $< $(DPDK_LINK)
endif
