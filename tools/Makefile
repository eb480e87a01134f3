# SPDX-License-Identifier: GPL-2.0
# Rules for everything in user space. Run from the top of the checkout.
#
# Each program has a build.mk beside its source, which adds it to TOOLS, or to
# TEST_TOOLS if only tests need it, or to DEMO_TOOLS if the demo does.

O ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

# CPPFLAGS, CFLAGS and LDFLAGS are the user's. A build.mk adds to FT_CFLAGS
# and LDLIBS, for its own targets.
FT_CFLAGS := -std=gnu11 -Wall -Wextra $(if $(WERROR),-Werror) -I. -Iinclude

TRACEEVENT_CFLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags libtraceevent))
TRACEEVENT_LIBS = $(shell $(PKG_CONFIG) --libs libtraceevent)

ifndef V
Q := @
show = @printf '  %-7s %s\n' $(1) $@
endif

# $(call objects,SOURCES)
objects = $(patsubst %.c,$(O)/obj/%.o,$(1))

define COMPILE
$(call show,CC)
@mkdir -p $(@D)
$(Q)$(CC) $(FT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
endef

# Renamed into place, so that a running copy is never rewritten.
define LINK
$(call show,LD)
@mkdir -p $(@D)
$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@.new $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS)
@mv $@.new $@
endef

define ARCHIVE
$(call show,AR)
$(Q)rm -f $@.new && $(AR) rcs $@.new $^ && mv $@.new $@
endef

.DEFAULT_GOAL := tools
.DELETE_ON_ERROR:

include tools/lib/build.mk
include $(filter-out tools/lib/build.mk,$(wildcard tools/*/build.mk))
include $(wildcard tools/testing/*/build.mk)

tools: $(TOOLS)
test-tools: $(TEST_TOOLS) $(DEMO_TOOLS)
demo-tools: $(DEMO_TOOLS) $(PLUGIN)
tools test-tools demo-tools:
	@:

$(O)/obj/%.o: %.c
	$(COMPILE)

-include $(shell find $(O)/obj -name '*.d' 2>/dev/null)

.PHONY: tools test-tools demo-tools
