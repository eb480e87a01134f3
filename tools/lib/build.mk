# SPDX-License-Identifier: GPL-2.0
# The module's own decoders and renderers, and what reads their records back.

LIBFIELDTRACE := $(O)/libfieldtrace.a
LIBFIELDTRACE_OBJECTS := $(call objects,core/text.c hfi_trace/poll/render.c oa_reason/products.c \
	$(foreach family,hfi_trace mad_decode oa_reason,$(family)/decode.c $(family)/render.c) \
	$(wildcard tools/lib/*.c))

# They go into the plugin too, and plugins are opened RTLD_GLOBAL.
$(LIBFIELDTRACE_OBJECTS): FT_CFLAGS += -fPIC -fvisibility=hidden -fno-strict-aliasing

$(LIBFIELDTRACE): $(LIBFIELDTRACE_OBJECTS)
	$(ARCHIVE)
