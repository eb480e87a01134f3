# SPDX-License-Identifier: GPL-2.0
# The command, and all of it but main() as a library for the viewer and the fuzzers.
#
# Its users compile with $(COMMAND_CFLAGS), depend on $(LIBCOMMAND) and then
# $(LIBFIELDTRACE), and add $(COMMAND_LIBS) to LDLIBS.

COMMAND := $(O)/fieldtrace
LIBCOMMAND := $(O)/libcommand.a
TOOLS += $(COMMAND)
DEMO_TOOLS += $(COMMAND)

COMMAND_MAIN := $(call objects,tools/fieldtrace/main.c)
LIBCOMMAND_OBJECTS := $(filter-out $(COMMAND_MAIN), \
	$(call objects,$(sort $(shell find tools/fieldtrace -name '*.c'))))

COMMAND_CFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -fno-strict-aliasing $(TRACEEVENT_CFLAGS)
COMMAND_LIBS = $(TRACEEVENT_LIBS) $(shell $(PKG_CONFIG) --libs zlib libzstd) -lm

$(COMMAND_MAIN) $(LIBCOMMAND_OBJECTS): FT_CFLAGS += $(COMMAND_CFLAGS)

$(LIBCOMMAND): $(LIBCOMMAND_OBJECTS)
	$(ARCHIVE)

$(COMMAND): private LDLIBS += $(COMMAND_LIBS) -ldl
$(COMMAND): $(COMMAND_MAIN) $(LIBCOMMAND) $(LIBFIELDTRACE)
	$(LINK)
