# SPDX-License-Identifier: GPL-2.0
# The command. All of it but main() is an archive too, so that the fuzzers reach its outputs.

COMMAND := $(O)/fieldtrace
LIBCOMMAND := $(O)/libcommand.a
TOOLS += $(COMMAND)
DEMO_TOOLS += $(COMMAND)

COMMAND_MAIN := $(call objects,tools/fieldtrace/main.c)
LIBCOMMAND_OBJECTS := $(filter-out $(COMMAND_MAIN), \
	$(call objects,$(sort $(shell find tools/fieldtrace -name '*.c'))))

# What live tracing needs, beyond the library.
COMMAND_PACKAGES := libtracefs libmnl ncursesw
COMMAND_CFLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I $(COMMAND_PACKAGES)))
COMMAND_LIBS = $(shell $(PKG_CONFIG) --libs $(COMMAND_PACKAGES)) -ldl -pthread

$(COMMAND_MAIN) $(LIBCOMMAND_OBJECTS): FT_CFLAGS += $(LIBRARY_CFLAGS) $(COMMAND_CFLAGS)

$(LIBCOMMAND): $(LIBCOMMAND_OBJECTS)
	$(ARCHIVE)

$(COMMAND): private LDLIBS += $(COMMAND_LIBS) $(LIBRARY_LIBS)
$(COMMAND): $(COMMAND_MAIN) $(LIBCOMMAND) $(LIBRARIES)
	$(LINK)
