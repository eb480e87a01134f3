# SPDX-License-Identifier: GPL-2.0

subdir-ccflags-y := -I$(src) -I$(src)/include -DCONFIG_FIELDTRACE -std=gnu11

obj-m := fieldtrace.o

fieldtrace-y := $(addprefix core/,module.o claim.o layout.o source.o tap.o text.o trace.o)
fieldtrace-y += $(addprefix hfi_trace/,decode.o render.o events.o taps.o netdev.o select.o skb.o)
fieldtrace-y += $(addprefix hfi_trace/poll/,render.o events.o taps.o)
fieldtrace-y += $(addprefix mad_decode/,decode.o render.o events.o taps.o)
fieldtrace-y += $(addprefix oa_reason/,decode.o render.o events.o taps.o products.o)
fieldtrace-y += $(addprefix verbs_trace/,render.o events.o)
fieldtrace-y += $(addprefix verbs_trace/taps/,async.o completion.o mr.o owner.o qp.o)

include $(src)/scripts/configure.mk

# What only tests need. It is not part of an installed source tree.
ifeq ($(FIELDTRACE_EXTRAS),y)
obj-m += samples/replay/ tools/testing/modules/adapter/
obj-m += $(patsubst $(src)/%.c,%.o,$(filter-out %.mod.c,$(wildcard $(src)/tools/testing/modules/*.c)))
ifdef CONFIG_KUNIT
obj-m += kunit/
endif
endif
