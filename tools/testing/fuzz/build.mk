# SPDX-License-Identifier: GPL-2.0
# ./run builds these in a folder of their own, with clang and its sanitizers.

FUZZERS := $(addprefix $(O)/fuzz-,file record filter)
FUZZ_OBJECTS := $(call objects,$(wildcard tools/testing/fuzz/*.c))

$(FUZZ_OBJECTS): FT_CFLAGS += $(LIBRARY_CFLAGS)

$(FUZZERS): private LDLIBS += -fsanitize=fuzzer -Wl,--wrap=guarded $(LIBRARY_LIBS)
$(FUZZERS): $(O)/fuzz-%: $(O)/obj/tools/testing/fuzz/%.o $(O)/obj/tools/testing/fuzz/common.o \
			 $(LIBCOMMAND) $(LIBRARIES)
	$(LINK)

fuzzers: $(FUZZERS)
	@:
.PHONY: fuzzers
