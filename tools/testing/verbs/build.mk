# SPDX-License-Identifier: GPL-2.0

TEST_TOOLS += $(O)/verbs-pair

$(O)/verbs-pair: LDLIBS += -libverbs
$(O)/verbs-pair: $(call objects,tools/testing/verbs/verbs-pair.c)
	$(LINK)

TEST_TOOLS += $(O)/verbs-query

$(O)/verbs-query: LDLIBS += -libverbs
$(O)/verbs-query: $(call objects,tools/testing/verbs/verbs-query.c)
	$(LINK)
