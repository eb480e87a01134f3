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

# OFED's headers need its backports read first, as in its own build. Its autoconf.h hides the
# kernel's, and only adds to it. The backports read printk.h, so pr_fmt() must be known by then.
ifneq ($(wildcard $(OFA_DIR)/include/linux/compat-2.6.h),)
ofa-flags += -D__OFED_BUILD__ '-Dpr_fmt(fmt)=KBUILD_MODNAME ": " fmt' \
	     -include $(objtree)/include/generated/autoconf.h \
	     -include $(srctree)/include/linux/kconfig.h \
	     -include $(OFA_DIR)/include/linux/compat-2.6.h
endif

# These are the only flags that come before the kernel's own include path.
NOSTDINC_FLAGS += $(ofa-flags)

# core/ reads no RDMA header. OFED would redefine its CONFIG_INFINIBAND, and make its
# module_init() import a symbol, where this module must load with no RDMA module present.
$(obj)/core/%.o: private ofa-flags :=

ifeq ($(FIELDTRACE_EXTRAS),y)
KBUILD_EXTRA_SYMBOLS += $(OFA_DIR)/Module.symvers
endif
endif

quiet_cmd_ft_features = GEN     $@
      cmd_ft_features = mkdir -p $(@D) && $(CONFIG_SHELL) $(src)/scripts/test-features $< \
			$(CC) $(filter-out -Wp$(comma)%,$(c_flags)) >$@

features := $(addprefix $(obj)/generated/,features rdma-features)

$(features:=.tested): $(obj)/generated/%.tested: $(src)/scripts/%.c $(src)/scripts/test-features \
		$(objtree)/include/generated/autoconf.h FORCE
	$(call if_changed,ft_features)

# Nothing is compiled again unless a result has changed.
filechk_ft_results = cat $<

$(features:=.h): %.h: %.tested FORCE
	$(call filechk,ft_results)

# Installing a stack changes nothing that make could depend on, so this always runs.
filechk_ft_stack = $(CONFIG_SHELL) $(src)/scripts/describe-stack $(KERNELRELEASE) \
		   $(objtree)/Module.symvers $(OFA_DIR)

$(obj)/generated/stack.h: FORCE
	$(call filechk,ft_stack)

$(addprefix $(obj)/,$(fieldtrace-y)): $(features:=.h) | $(obj)/generated/stack.h
$(obj)/core/layout.o $(obj)/generated/rdma-features.tested: $(obj)/generated/stack.h

targets += generated/features.tested generated/rdma-features.tested
clean-files += generated
