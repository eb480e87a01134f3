# SPDX-License-Identifier: GPL-2.0
# Programs that make a guest's kernel poll.

DEMO_TOOLS += $(O)/poll-socket
TEST_TOOLS += $(O)/poll-disk

$(O)/poll-socket $(O)/poll-disk: $(O)/%: $(O)/obj/tools/testing/pollers/%.o
	$(LINK)
