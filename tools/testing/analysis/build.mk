# SPDX-License-Identifier: GPL-2.0
# Programs that show tests what the analysis gives to others than the summary.

TEST_TOOLS += $(O)/ask-often

$(O)/obj/tools/testing/analysis/%.o: FT_CFLAGS += $(LIBRARY_CFLAGS)

$(O)/ask-often: private LDLIBS += $(LIBRARY_LIBS)
$(O)/ask-often: $(call objects,tools/testing/analysis/ask-often.c) $(LIBCOMMAND) $(LIBRARIES)
	$(LINK)

ifdef VIEWER
TEST_TOOLS += $(O)/viewer-bars

$(call objects,tools/testing/analysis/viewer-bars.c): FT_CFLAGS += $(GTK_CFLAGS)

$(O)/viewer-bars: private LDLIBS += $(LIBRARY_LIBS) $(shell $(PKG_CONFIG) --libs gio-2.0)
$(O)/viewer-bars: $(call objects,tools/testing/analysis/viewer-bars.c \
			$(wildcard tools/viewer/model/*.c)) $(LIBRARIES)
	$(LINK)
endif
