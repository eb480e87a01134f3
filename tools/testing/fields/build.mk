# SPDX-License-Identifier: GPL-2.0
# Programs that read the field tables.

FIELD_TOOLS := $(addprefix $(O)/field-,reference bounds) $(O)/oa-versions
TEST_TOOLS += $(FIELD_TOOLS)

$(FIELD_TOOLS): $(O)/%: $(O)/obj/tools/testing/fields/%.o $(LIBRECORD)
	$(LINK)
