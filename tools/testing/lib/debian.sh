# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Debian root file systems, for kernels that this machine's release lacks.
# Needs common.sh.

# Print the packages that the named list files hold.
packages_in()
{
	sed 's/#.*//' "$@" | xargs -n 1 | sort -u
}

host_is()
{
	grep -qx "VERSION_CODENAME=$1" /etc/os-release
}

# root_apt ROOT ARGUMENT...: apt-get inside ROOT, starting no service.
root_apt()
{
	as_root "$testing/in-root" "$1" env DEBIAN_FRONTEND=noninteractive \
		apt-get -y --no-install-recommends "${@:2}"
}

# bootstrap SUITE ROOT: a minimal root that also knows the suite's security
# updates, and Debian 13's backports. Older releases' backports leave the mirrors.
bootstrap()
{
	local suite=$1 root=$2 mirror

	as_root rm -rf --one-file-system "$root"
	as_root debootstrap --variant=minbase "$suite" "$root" || return
	read -r _ mirror _ <"$root/etc/apt/sources.list"
	{
		echo "deb $mirror-security $suite-security main"
		[ "$suite" != trixie ] || echo "deb $mirror $suite-backports main"
	} | as_root tee -a "$root/etc/apt/sources.list"
	printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin "$root/usr/sbin/policy-rc.d"
	echo force-unsafe-io | as_root tee "$root/etc/dpkg/dpkg.cfg.d/unsafe-io"
	root_apt "$root" update
}

# shared_root SUITE PACKAGE...: print a cached root that holds the packages.
shared_root()
(
	suite=$1 root=$cache/root-$1
	shift

	exec 8>"$root.lock"
	flock 8
	if [ ! -e "$root.packages" ]; then
		say "making a Debian $suite root in $root, once; this needs root"
		logged "$root.log" bootstrap "$suite" "$root"
		touch "$root.packages"
	fi
	if printf '%s\n' "$@" | grep -qvxFf "$root.packages"; then
		say "installing packages in $root"
		logged "$root.log" root_apt "$root" update
		logged "$root.log" root_apt "$root" install "$@"
		printf '%s\n' "$@" >>"$root.packages"
	fi
	echo "$root"
)
