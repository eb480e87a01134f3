# SPDX-License-Identifier: GPL-2.0

TEST_TOOLS += $(O)/churn

$(O)/churn: $(call objects,tools/testing/watch/churn.c)
	$(LINK)
