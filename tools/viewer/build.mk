# SPDX-License-Identifier: GPL-2.0
# The timeline viewer. Without GTK it is left out, and all else still builds.

ifneq ($(shell $(PKG_CONFIG) --exists gtk+-3.0 && echo y),)

VIEWER := $(O)/fieldtrace-view
VIEWER_OBJECTS := $(call objects,$(sort $(shell find tools/viewer -name '*.c')))
GTK_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags gtk+-3.0))

TOOLS += $(VIEWER)

$(VIEWER_OBJECTS): FT_CFLAGS += $(LIBRARY_CFLAGS) $(GTK_CFLAGS) \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68

$(VIEWER): LDLIBS += $(LIBRARY_LIBS) $(shell $(PKG_CONFIG) --libs gtk+-3.0)
$(VIEWER): $(VIEWER_OBJECTS) $(LIBRARIES)
	$(LINK)

endif
