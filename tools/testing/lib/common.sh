# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Shared by the scripts that prepare and run tests.

top=$(realpath "${BASH_SOURCE[0]%/*}/../../..")
testing=$top/tools/testing
cache=${XDG_CACHE_HOME:-$HOME/.cache}/fieldtrace
export PATH=$PATH:/usr/sbin:/sbin
# Arguments for kbuild that save a quarter of its time.
no_debug_info=(KCFLAGS=-g0 CONFIG_DEBUG_INFO_BTF_MODULES=)
: "$testing" "$cache" "${no_debug_info[@]}"

say()
{
	echo "${0##*/}: $*" >&2
}

die()
{
	say "$@"
	exit 1
}

as_root()
{
	if [ "$EUID" = 0 ]; then "$@"; else sudo "$@"; fi
}

# logged LOG COMMAND...: run a long step, with a sign of life every half
# minute, and show the end of its output only if it fails.
logged()
{
	local log=$1 start=$SECONDS next=30 pid
	shift

	"$@" >"$log" 2>&1 &
	pid=$!
	while kill -0 $pid 2>/dev/null; do
		sleep 0.2
		((SECONDS - start >= next)) || continue
		say "$next s: $(tail -n 1 "$log" | cut -c 1-70)"
		((next += 30))
	done
	wait $pid && return
	tail -n 30 "$log" >&2
	die "failed: $*"
}

# in_kernel_root KERNEL COMMAND...: run it beside the compiler that suits the
# kernel whose folder tools/testing/kernel printed. It sees the checkout and the cache.
in_kernel_root()
{
	local kernel=$1
	shift

	[ ! -e "$kernel/llvm" ] || set -- env "LLVM=$(<"$kernel/llvm")" "$@"
	if [ -e "$kernel/build-root" ]; then
		set -- "$testing/in-root" "$kernel/build-root" --bind "${kernel%/*}" --bind "$top" "$@"
	fi
	env -u MAKEFLAGS -u MAKELEVEL -u O -u CC -u CFLAGS -u LDFLAGS "$@"
}

# kbuild KERNEL FOLDER [MAKE ARGUMENT]...: build the checkout's modules, for the
# kernel's own RDMA stack unless an argument sets OFA_DIR.
kbuild()
{
	in_kernel_root "$1" "$top/tools/build-module" "$1/build" "$2" -j"$(nproc)" OFA_DIR= "${@:3}"
}
