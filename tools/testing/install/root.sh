# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A clean root of Debian 12, or of $debian, for one test. It is outside the
# checkout, and removed after the test.
set -eo pipefail
# shellcheck source=tools/testing/lib/common.sh
. tools/testing/lib/common.sh
# shellcheck source=tools/testing/lib/debian.sh
. "$testing/lib/debian.sh"
# shellcheck source=tools/testing/lib/tap.sh
. "$testing/lib/tap.sh"

root=$cache/clean-$(basename "$0" .test)
mkdir -p "$cache"
trap '[ "$FIELDTRACE_KEEP_ROOT" ] || as_root rm -rf --one-file-system "$root"' EXIT
bootstrap "${debian:-bookworm}" "$root" >"$FIELDTRACE_WORK/bootstrap.log" 2>&1

inside()
{
	as_root "$testing/in-root" "$root" "$@"
}

# Guests boot without an initramfs, so none is made.
apt_get()
{
	inside env INITRD=No DEBIAN_FRONTEND=noninteractive \
		apt-get -y --no-install-recommends "$@" >>"$FIELDTRACE_WORK/apt.log" 2>&1
}

# After this, typed() is an ordinary user who may use sudo, and not root.
add_user()
{
	apt_get install sudo
	inside useradd -m someone
	echo "someone ALL=NOPASSWD: ALL" | as_root tee "$root/etc/sudoers.d/someone" >/dev/null
	user=someone
}

# typed LINE: a line of the manual, at the user's prompt in the clone.
typed()
{
	inside su -l "${user:-root}" -c "cd fieldtrace && $1"
}

# What is committed, into the user's home.
clone()
{
	git clone -q --bare --no-local "$top" "$FIELDTRACE_WORK/origin.git"
	as_root cp -r "$FIELDTRACE_WORK/origin.git" "$root/srv"
	inside chown -R "${user:-root}" /srv/origin.git
	inside su -l "${user:-root}" -c "git clone -q file:///srv/origin.git fieldtrace"
}

logged_make()
{
	typed "make $1" 2>&1 | tee "$FIELDTRACE_WORK/$1.log" | tail -n 30
}

check_readme()
{
	apt_get install git make
	clone
	check "make demo" logged_make demo
	check "the demo shows a decoded packet" grep '(RoCEv2) src:' "$FIELDTRACE_WORK/demo.log"
	check "make test" logged_make test
}

# A machine that runs the guests' 6.1 kernel and has RDMA programs.
install_machine()
{
	local programs

	release=$(ls "$("$testing/kernel" --update 6.1)/lib/modules")
	mapfile -t programs < <(packages_in "$testing/packages/guest.list")
	apt_get install "linux-image-$release" "linux-headers-$release" linux-perf "${programs[@]}" "$@"
}

# Left out: what apt and the test themselves write, and DKMS's own signing key.
list_files()
{
	as_root find "$root" -printf '/%P\n' | sort |
		grep -vE '^/(home|root|srv|tmp|run|var/(cache|log|lib/(apt|dpkg|dkms/mok)))\b'
	grep -ao fieldtrace "$root"/lib/modules/*/modules.* || :
}

# check_use ROUTE SYMVERS PREFIX: build a driver, then boot the root and use it all.
check_use()
{
	as_root mkdir -p "$root/srv/driver"
	as_root cp "$testing/install/driver.c" "$root/srv/driver"
	echo "obj-m := driver.o" | as_root tee "$root/srv/driver/Kbuild" >/dev/null
	check "$1: a driver builds against the installed header and symbol versions" \
		inside make -B -C "/lib/modules/$release/build" M=/srv/driver \
		KCPPFLAGS="-DCONFIG_FIELDTRACE -I$3/include" KBUILD_EXTRA_SYMBOLS="$2"
	"$testing/vm" --kernel 6.1 --no-build --timeout 900 --root "$root" \
		"$testing/install/use.guest" "$1"
}
