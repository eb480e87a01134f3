# SPDX-License-Identifier: GPL-2.0
# This file only dispatches: Kbuild describes the module, tools/Makefile the rest.

KDIR ?= /lib/modules/$(shell uname -r)/build
O ?= build

TOOLS_MAKE = $(MAKE) --no-print-directory -f tools/Makefile O=$(O)
T := tools/testing

# kbuild would take O for the kernel's own output folder.
MAKEOVERRIDES := $(filter-out O=%,$(MAKEOVERRIDES))
unexport O

# Two targets at once would build the same files. Each is parallel inside.
.NOTPARALLEL:

all: module tools

module:
	+@tools/build-module $(KDIR) $(O)/module/host
	@cp $(O)/module/host/fieldtrace.ko $(O)/

tools test-tools:
	+@$(TOOLS_MAKE) $@

demo:
	@$(T)/deps demo
	+@$(TOOLS_MAKE) -j$$(nproc) demo-tools
	@$(T)/demo/run

test-setup:
	@$(T)/deps test
	+@$(TOOLS_MAKE) -j$$(nproc) tools test-tools

check: test-setup
	@$(T)/run host

test: test-setup
	@$(T)/run host kunit 6.1 debug

test-kernels: test-setup
	@$(T)/run 5.10 rt 6.12 latest

test-kcfi: test-setup
	@$(T)/deps kcfi
	@$(T)/run kcfi

stress fuzz bench: test-setup
	@$(T)/$@/run

lint:
	@$(T)/deps lint
	@$(T)/lint

docs:
	@$(T)/deps docs
	sphinx-build -q -W --keep-going -d $(O)/doctrees Documentation $(O)/html

test-install:
	@$(T)/deps install
	@$(T)/run $(T)/install/*.test

include packaging/install.mk

clean:
	rm -rf $(O)

help:
	@echo 'make               the module for KDIR, and the tools, under build/'
	@echo 'make OFA_DIR=DIR   the same, for the RDMA stack in DIR (default: an installed OFED)'
	@echo 'make tools         the tools alone'
	@echo 'make demo          record real traffic in a guest'
	@echo 'make check         the tests that need no guest, in about a minute'
	@echo 'make test          unit tests, and end-to-end tests on two kernels'
	@echo 'make test-kernels  end-to-end tests on the other kernels'
	@echo 'make test-kcfi     end-to-end tests on a kernel built with Clang and kCFI'
	@echo 'make install, install-tools, install-dkms, uninstall, deb'
	@echo 'make stress, fuzz, bench, test-install, lint, docs, clean'

.PHONY: all module tools test-tools demo test-setup check test test-kernels stress fuzz bench \
	lint test-install test-kcfi docs clean help
