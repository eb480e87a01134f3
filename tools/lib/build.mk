# SPDX-License-Identifier: GPL-2.0
# Two archives. The plugin links only LIBRECORD. Other programs compile with
# $(LIBRARY_CFLAGS), depend on $(LIBRARIES), and add $(LIBRARY_LIBS) to LDLIBS.

# The module's own decoders and renderers, and what reads their records back.
LIBRECORD := $(O)/librecord.a
LIBRECORD_OBJECTS := $(call objects,core/text.c hfi_trace/poll/render.c oa_reason/products.c \
	$(wildcard */decode.c */render.c tools/lib/record/*.c))

# Plugins are opened RTLD_GLOBAL.
$(LIBRECORD_OBJECTS): FT_CFLAGS += -fPIC -fvisibility=hidden -fno-strict-aliasing

$(LIBRECORD): $(LIBRECORD_OBJECTS)
	$(ARCHIVE)

# Everything from a file's name to the conclusions.
LIBFIELDTRACE := $(O)/libfieldtrace.a
LIBFIELDTRACE_OBJECTS := $(call objects, \
	$(sort $(shell find $(addprefix tools/lib/,util stream analysis) -name '*.c')))

LIBRARIES := $(LIBFIELDTRACE) $(LIBRECORD)
LIBRARY_CFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -fno-strict-aliasing $(TRACEEVENT_CFLAGS)
LIBRARY_LIBS = $(TRACEEVENT_LIBS) $(shell $(PKG_CONFIG) --libs zlib libzstd) -lm

$(LIBFIELDTRACE_OBJECTS): FT_CFLAGS += $(LIBRARY_CFLAGS)

$(LIBFIELDTRACE): $(LIBFIELDTRACE_OBJECTS)
	$(ARCHIVE)
