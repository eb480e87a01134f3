# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Results of a shell test, on this machine or in a guest.

# check NAME COMMAND...: the command must succeed. Its output explains a failure.
check()
{
	tap_name=$1
	shift
	if tap_output=$("$@" 2>&1); then
		printf 'ok - %s\n' "$tap_name"
	else
		printf 'not ok - %s\n' "$tap_name"
		printf '%s\n' "failed: $*" "$tap_output" | head -n 40 | sed 's/^/# /'
	fi
}

# check_fails NAME HOW COMMAND...: the command must fail in just that way. HOW is its
# exit status, or else an extended regular expression that its output must match.
check_fails()
{
	tap_name=$1
	shift
	check "$tap_name" tap_fails "$@"
}

tap_fails()
{
	tap_how=$1 tap_status=0
	shift
	tap_said=$("$@" 2>&1) || tap_status=$?
	printf '%s\n' "status $tap_status" "$tap_said"
	case $tap_how in
	*[!0-9]*) [ $tap_status != 0 ] && printf '%s\n' "$tap_said" | grep -Eq -- "$tap_how" ;;
	*) [ $tap_status != 0 ] && [ $tap_status = "$tap_how" ] ;;
	esac
}

# tap_not COMMAND...: it must answer no, with status 1, as grep and test do.
tap_not()
{
	"$@"
	[ $? = 1 ]
}

# check_equal NAME EXPECTED ACTUAL
check_equal()
{
	check "$1" test "$2" = "$3"
}

# skip NAME WHY
skip()
{
	printf 'ok - %s # SKIP %s\n' "$1" "$2"
}

# await COMMAND...: retry for three minutes at least, in place of a fixed sleep.
# The pauses grow, since each try takes time from a slow guest.
await()
{
	tap_tries=0
	until "$@"; do
		[ $((tap_tries += 1)) -le 60 ] || { echo "# never came true: $*" >&2 && return 1; }
		sleep $((tap_tries / 10)).$((tap_tries % 10))
	done
}
