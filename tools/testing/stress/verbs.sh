# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# QPs are made, fail and die in several processes and a module at once.

verbs_user=/sys/kernel/debug/verbs_user
rounds=$(sized 2 50)

# Each run has calls refused, gets an event of its QP and of its CQ, and exits with the QP.
run_programs()
{
	local n

	for ((n = 0; n < rounds; n++)); do
		build/verbs-query "echo raise 1 rxe0 \$QPN >$verbs_user; echo raise 0 rxe0 \$QPN >$verbs_user"
	done >/dev/null
}

kill_programs()
{
	local n

	for ((n = 0; n < rounds; n++)); do
		# shellcheck disable=SC2016 # The program's own shell expands it.
		build/verbs-query 'kill -KILL $PPID'
	done &>/dev/null
}

fail_in_the_kernel()
{
	local n command

	for ((n = 0; n < rounds; n++)); do
		for command in 'create 128' 'connect 1' 'send 100'; do
			echo "$command" >$verbs_user
		done
	done
}

# all_at_once [COMMAND]: the command is repeated meanwhile.
all_at_once()
{
	local work workers=()

	for work in run_programs kill_programs fail_in_the_kernel; do
		$work &
		workers+=($!)
	done
	while [ $# -gt 0 ] && kill -0 "${workers[0]}" 2>/dev/null; do
		"$@"
	done
	wait "${workers[@]}"
}

off_and_on()
{
	switch 0 verbs_trace && switch 1 verbs_trace
}

count()
{
	grep -cE "$1" /tmp/verbs
}

dmesg -C
load && switch 1 verbs_trace || return
: >"$tracing/trace"
for module in adapter/ib_qib ib_srp; do
	insmod "$FIELDTRACE_MODULES/tools/testing/modules/$module.ko" || return
done
all_at_once
cp "$tracing/trace" /tmp/verbs
check_equal "every creation, exit, death, event, registration and first error of $rounds rounds" \
	"$((4 * rounds)) $rounds $rounds $((2 * rounds)) $((2 * rounds)) $rounds" \
	"$(for pattern in 'qp_create.*verbs-query' 'cause:exited exit_status:3' \
		'SIGKILL.*verbs-query' 'async_event.*verbs-query' mr_failed 'loop0.*RETRY_EXC_ERR'; do
		count "$pattern"
	done | xargs)"

all_at_once off_and_on
check "the modules under the taps unload" rmmod ib_srp ib_qib
check_equal "and no tap complained" "" "$(complaints)"
unload
