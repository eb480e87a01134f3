# SPDX-License-Identifier: GPL-2.0
# Programs that show tests what the analysis gives to others than the summary.

ASKERS := $(O)/ask-often $(O)/forgetful
TEST_TOOLS += $(ASKERS)

$(O)/obj/tools/testing/analysis/%.o: FT_CFLAGS += $(LIBRARY_CFLAGS)

$(ASKERS): private LDLIBS += $(LIBRARY_LIBS)
$(ASKERS): $(O)/%: $(O)/obj/tools/testing/analysis/%.o $(LIBCOMMAND) $(LIBRARIES)
	$(LINK)

ifdef VIEWER
TEST_TOOLS += $(O)/viewer-bars

$(call objects,tools/testing/analysis/viewer-bars.c): FT_CFLAGS += $(GTK_CFLAGS)

$(O)/viewer-bars: private LDLIBS += $(LIBRARY_LIBS) $(shell $(PKG_CONFIG) --libs gio-2.0)
$(O)/viewer-bars: $(call objects,tools/testing/analysis/viewer-bars.c \
			$(wildcard tools/viewer/model/*.c)) $(LIBRARIES)
	$(LINK)
endif
