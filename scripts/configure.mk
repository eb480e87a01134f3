# SPDX-License-Identifier: GPL-2.0
# What the module's build finds out before it compiles: which interfaces the kernel has, and
# which RDMA stack the module is for. Kbuild includes this after it has listed fieldtrace-y.

subdir-ccflags-y += -I$(obj)

# OFA_DIR is a vendor's RDMA stack. Unset, it is the one installed; empty, the kernel's own.
ifeq ($(origin OFA_DIR),undefined)
OFA_DIR := $(shell $(CONFIG_SHELL) $(src)/scripts/find-ofed $(KERNELRELEASE))
endif

ifneq ($(OFA_DIR),)
ofa-flags := -I$(OFA_DIR)/include -I$(OFA_DIR)/include/uapi

# OFED's headers need its backports read first, as in its own build. That reads printk.h too,
# so pr_fmt() cannot wait for the source file.
ifneq ($(wildcard $(OFA_DIR)/include/linux/compat-2.6.h),)
ofa-flags += -D__OFED_BUILD__ '-Dpr_fmt(fmt)=KBUILD_MODNAME ": " fmt' \
	     -include $(srctree)/include/linux/kconfig.h \
	     -include $(OFA_DIR)/include/linux/compat-2.6.h
endif

# These are the only flags that come before the kernel's own include path.
NOSTDINC_FLAGS += $(ofa-flags)

# OFED redefines module_init() to import a symbol, and this module must load without OFED.
$(obj)/core/module.o: ofa-flags :=

ifeq ($(FIELDTRACE_EXTRAS),y)
KBUILD_EXTRA_SYMBOLS += $(OFA_DIR)/Module.symvers
endif
endif

quiet_cmd_ft_features = GEN     $@
      cmd_ft_features = mkdir -p $(@D) && $(CONFIG_SHELL) $(src)/scripts/test-features $< \
			$(CC) $(filter-out -Wp$(comma)%,$(c_flags)) >$@

features := generated/features.h generated/rdma-features.h

$(addprefix $(obj)/,$(features)): $(obj)/generated/%.h: $(src)/scripts/%.c \
		$(src)/scripts/test-features $(objtree)/include/generated/autoconf.h FORCE
	$(call if_changed,ft_features)

# Installing a stack changes nothing that make could depend on, so this always runs.
filechk_ft_stack = $(CONFIG_SHELL) $(src)/scripts/describe-stack $(KERNELRELEASE) \
		   $(objtree)/Module.symvers $(OFA_DIR)

$(obj)/generated/stack.h: FORCE
	$(call filechk,ft_stack)

$(addprefix $(obj)/,$(fieldtrace-y)): $(addprefix $(obj)/,$(features)) | $(obj)/generated/stack.h
$(obj)/core/layout.o $(obj)/generated/rdma-features.h: $(obj)/generated/stack.h

targets += $(features)
clean-files += generated
