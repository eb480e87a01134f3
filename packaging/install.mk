# SPDX-License-Identifier: GPL-2.0
# Installing and uninstalling. The top Makefile includes this.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
# "fieldtrace record" looks here, from wherever it is.
HOOKSDIR := $(BINDIR)/../lib/fieldtrace
MANDIR ?= $(PREFIX)/share/man/man1
HEADERDIR ?= $(PREFIX)/include/fieldtrace
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions
DATADIR ?= $(PREFIX)/share/fieldtrace
UNITDIR ?= $(PREFIX)/lib/systemd/system
PKG_CONFIG ?= pkg-config

# libtraceevent looks beside itself and under ~/.local, never in /usr/local.
ifneq ($(filter /usr /usr/local,$(PREFIX:/=)),)
PLUGINDIR ?= $(or $(shell $(PKG_CONFIG) --variable=libdir libtraceevent), \
	$(error libtraceevent's development files are missing: set PLUGINDIR))/traceevent/plugins
else
PLUGINDIR ?= $(PREFIX)/lib/traceevent/plugins
endif

VERSION := $(shell cut -s -d '"' -f 2 include/fieldtrace/version.h)
HEADERS := fieldtrace.h descriptors.h
POLL_HEADERS := poll.h dpdk.h ethdev.h
POLL_LIBRARY := libfieldtrace-poll
PROGRAMS := fieldtrace fieldtrace-view
UNIT := fieldtrace-watch.service
DKMS_SOURCE := /usr/src/fieldtrace-$(VERSION)
RELEASE = $(shell PATH=$$PATH:/sbin modinfo -F vermagic $(O)/fieldtrace.ko | cut -d ' ' -f 1)
STRIP ?= $(CROSS_COMPILE)strip

install: install-tools install-headers install-module

# The viewer is installed if it was built.
install-tools: tools install-poll-library
	install -D -t "$(DESTDIR)$(BINDIR)" $$(ls $(PROGRAMS:%=$(O)/%) 2>/dev/null)
	install -D -m 644 -t "$(DESTDIR)$(PLUGINDIR)" $(O)/plugin_fieldtrace.so
	install -D -m 644 -t "$(DESTDIR)$(HOOKSDIR)" $(O)/fieldtrace-hooks.so.0
	install -D -m 644 -t "$(DESTDIR)$(MANDIR)" tools/*/*.1
	install -D -m 644 tools/fieldtrace/fieldtrace.bash "$(DESTDIR)$(COMPLETIONDIR)/fieldtrace"
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)" packaging/alerts.yml
	sed 's|@BINDIR@|$(BINDIR)|' packaging/$(UNIT) | install -D -m 644 /dev/stdin "$(DESTDIR)$(UNITDIR)/$(UNIT)"

# Only root can tell the loader of it, and under a PREFIX of one's own there is no need.
LDCONFIG = $(if $(DESTDIR),,[ "$$(id -u)" != 0 ] || /sbin/ldconfig)

install-poll-library: tools
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(O)/$(POLL_LIBRARY).so.0 $(O)/$(POLL_LIBRARY).a
	ln -sf $(POLL_LIBRARY).so.0 "$(DESTDIR)$(LIBDIR)/$(POLL_LIBRARY).so"
	install -D -m 644 -t "$(DESTDIR)$(HEADERDIR)" $(POLL_HEADERS:%=include/fieldtrace/%)
	sed 's|@VERSION@|$(VERSION)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(patsubst %/,%,$(dir $(HEADERDIR)))|' \
		packaging/fieldtrace-poll.pc | \
		install -D -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/fieldtrace-poll.pc"
	$(LDCONFIG)

install-headers:
	install -D -m 644 -t "$(DESTDIR)$(HEADERDIR)" $(HEADERS:%=include/fieldtrace/%)

install-module: UPDATES = $(DESTDIR)/lib/modules/$(RELEASE)/updates
install-module: module
	install -D -m 644 $(O)/module/host/Module.symvers "$(UPDATES)/fieldtrace.symvers"
	$(STRIP) --strip-debug -o "$(UPDATES)/fieldtrace.ko" $(O)/fieldtrace.ko
	chmod 644 "$(UPDATES)/fieldtrace.ko"
	$(if $(DESTDIR),,/sbin/depmod $(RELEASE))

# An installed source tree holds only what the module is built from.
install-dkms-source: SOURCE = $(DESTDIR)$(DKMS_SOURCE)
install-dkms-source:
	find Kbuild include core hfi_trace mad_decode oa_reason verbs_trace \
		\( -name Kbuild -o -name '*.[ch]' \) -exec install -D -m 644 {} "$(SOURCE)/{}" \;
	install -D -m 644 -t "$(SOURCE)/scripts" $(wildcard scripts/*.*)
	install -t "$(SOURCE)/scripts" $(filter-out $(wildcard scripts/*.*),$(wildcard scripts/*))
	install packaging/keep-symvers "$(SOURCE)"
	sed 's/@VERSION@/$(VERSION)/' packaging/dkms.conf >"$(SOURCE)/dkms.conf"

install-dkms: install-tools install-headers install-dkms-source
ifndef DESTDIR
	for build in /lib/modules/*/build; do \
		/sbin/dkms install fieldtrace/$(VERSION) -k "$$(basename "$${build%/*}")" || exit; \
	done
endif

uninstall:
	$(if $(DESTDIR),,[ ! -d /var/lib/dkms/fieldtrace/$(VERSION) ] || \
		/sbin/dkms remove fieldtrace/$(VERSION) --all)
	rm -rf "$(DESTDIR)$(DKMS_SOURCE)"
	rm -f $(PROGRAMS:%="$(DESTDIR)$(BINDIR)/%") $(PROGRAMS:%="$(DESTDIR)$(MANDIR)/%.1") \
		$(HEADERS:%="$(DESTDIR)$(HEADERDIR)/%") "$(DESTDIR)$(COMPLETIONDIR)/fieldtrace" \
		"$(DESTDIR)$(PLUGINDIR)/plugin_fieldtrace.so" "$(DESTDIR)$(HOOKSDIR)/fieldtrace-hooks.so.0" \
		$(POLL_HEADERS:%="$(DESTDIR)$(HEADERDIR)/%") "$(DESTDIR)$(LIBDIR)/$(POLL_LIBRARY)".* \
		"$(DESTDIR)$(LIBDIR)/pkgconfig/fieldtrace-poll.pc" \
		"$(DESTDIR)$(DATADIR)/alerts.yml" "$(DESTDIR)$(UNITDIR)/$(UNIT)"
	$(LDCONFIG)
	for updates in "$(DESTDIR)"/lib/modules/*/updates; do \
		[ -e "$$updates/fieldtrace.ko" ] || continue; \
		rm -f "$$updates/fieldtrace.ko" "$$updates/fieldtrace.symvers" || exit; \
		rmdir --ignore-fail-on-non-empty "$$updates"; \
		$(if $(DESTDIR),,/sbin/depmod "$$(basename "$${updates%/*}")";) \
	done
	@for folder in "$(HEADERDIR)" "$(MANDIR)" "$(COMPLETIONDIR)" "$(dir $(COMPLETIONDIR))" \
		       "$(PLUGINDIR)" "$(dir $(PLUGINDIR))" "$(HOOKSDIR)" "$(LIBDIR)/pkgconfig" \
		       "$(DATADIR)" "$(UNITDIR)" "$(dir $(UNITDIR))"; do \
		rmdir "$(DESTDIR)$$folder" 2>/dev/null || :; \
	done

deb:
	@$(T)/deps deb
	@packaging/make-deb $(VERSION) $(O)/deb

.PHONY: install install-tools install-headers install-module install-dkms-source install-dkms \
	install-poll-library uninstall deb
