# Installing and packaging. Nothing installed holds PREFIX, so the tree can be moved.

PREFIX ?= /usr/local
ZSH_COMPLETIONS ?= share/zsh/site-functions
RELEASE := benchgate-$(VERSION)-linux-$(shell uname -m)
# The oldest glibc that the archive must run with, which is Debian 12's.
RELEASE_GLIBC ?= 2.36

# Each is SOURCE:PLACE, the place being under PREFIX.
INSTALLED_DATA = \
    docs/benchgate.1:share/man/man1/benchgate.1 \
    docs/suite.schema.json:share/benchgate/suite.schema.json \
    ci/completion/benchgate.bash:share/bash-completion/completions/benchgate \
    ci/completion/benchgate.zsh:$(ZSH_COMPLETIONS)/_benchgate \
    $(foreach page,$(wildcard README.md docs/*.md docs/*.png),$(page):share/doc/benchgate/$(page))

.PHONY: install uninstall install-portable release dist deb

install: $(BUILD)/benchgate install-library ## install under PREFIX (/usr/local), staged in DESTDIR
	install -D -m 755 $< "$(DESTDIR)$(PREFIX)/bin/benchgate"
	@set -e; for pair in $(INSTALLED_DATA); do \
	    install -D -m 644 "$${pair%:*}" "$(DESTDIR)$(PREFIX)/$${pair#*:}"; done

uninstall: uninstall-library ## remove what `make install` put there
	rm -f "$(DESTDIR)$(PREFIX)/bin/benchgate"
	@set -e; for pair in $(INSTALLED_DATA); do rm -f "$(DESTDIR)$(PREFIX)/$${pair#*:}"; done
	@for folder in benchgate doc/benchgate/docs doc/benchgate; do \
	    rmdir "$(DESTDIR)$(PREFIX)/share/$$folder" 2>/dev/null || true; done

# A portable tree runs on other machines, with copies of the libraries that the gate links. Only the
# gate is told where they are, so no benchmark sees them. Unlike a RUNPATH, an RPATH also holds for
# the libraries' own libraries.
PORTABLE := $(BUILD)/portable
PORTABLE_LDFLAGS := -s -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib/benchgate'

# It is built afresh with flags of its own, so that nothing like -march=native can get in.
install-portable:
	rm -rf $(PORTABLE) "$(DESTDIR)$(PREFIX)/lib/benchgate"
	$(MAKE) install BUILD=$(PORTABLE) CFLAGS=-O2 LDFLAGS= SANITIZE= \
	    GATE_LDFLAGS='$$(PORTABLE_LDFLAGS)' LIBDIR='$$(PREFIX)/lib' INCLUDEDIR='$$(PREFIX)/include'
	ci/list-libraries $(PORTABLE)/benchgate >$(PORTABLE)/libraries
	set -e; while read -r library; do \
	    install -D -m 644 "$$library" "$(DESTDIR)$(PREFIX)/lib/benchgate/$${library##*/}"; \
	done <$(PORTABLE)/libraries

release: ## pack a program that needs no installing as build/benchgate-VERSION-linux-ARCH.tar.gz
	rm -rf $(BUILD)/release $(BUILD)/$(RELEASE).tar.gz $(BUILD)/$(RELEASE).tar.gz.sha256
	$(MAKE) install-portable DESTDIR=$(BUILD)/release PREFIX=/$(RELEASE)
	ci/make-release $(BUILD)/release/$(RELEASE) $(BUILD)/$(RELEASE).tar.gz $(RELEASE_GLIBC) \
	    $(PORTABLE)/libraries $(GUESTS:$(BUILD)/%=$(PORTABLE)/%)

dist: ## pack the sources as build/benchgate-VERSION.tar.gz
	@mkdir -p $(BUILD)
	ci/make-dist $(VERSION) $(BUILD)

deb: $(BUILD)/benchgate ## build a package for this release of Debian or Ubuntu, in build/
	rm -rf $(BUILD)/deb
	umask 022 && $(MAKE) install DESTDIR=$(abspath $(BUILD))/deb/debian/benchgate PREFIX=/usr \
	    ZSH_COMPLETIONS=share/zsh/vendor-completions
	ci/make-deb $(VERSION) $(BUILD)/deb $(BUILD)
