# SPDX-License-Identifier: GPL-2.0

TEST_TOOLS += $(O)/every-line
EVERY_LINE_OBJECTS := $(call objects,tools/testing/text/every-line.c)

$(EVERY_LINE_OBJECTS): FT_CFLAGS += $(LIBRARY_CFLAGS)

$(O)/every-line: private LDLIBS += $(LIBRARY_LIBS)
$(O)/every-line: $(EVERY_LINE_OBJECTS) $(LIBRARIES)
	$(LINK)
