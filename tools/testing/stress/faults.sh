# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Every step that can fail in loading the module, and in attaching its taps.

# The kernel calls whatever notifier was left behind when the next module comes.
is_gone()
{
	[ ! -e /sys/module/fieldtrace ] && [ ! -e "$tracing/events/hfi_trace" ] &&
		modprobe dummy && rmmod dummy
}

for function in register_module_notifier register_tracepoint_module_notifier; do
	insmod /tmp/stress_fault.ko function=$function || return
	check "loading fails with $function" grep -q 'Cannot allocate memory' <(load 2>&1)
	rmmod stress_fault
	check "and leaves nothing behind" is_gone
done
check_fails "loading fails with a bad parameter after a good one" 'Invalid parameters' load only_dev=v0 only_qpn=x
check "and leaves nothing behind" is_gone

# without FUNCTION RESULT TAP SURVIVOR: while FUNCTION fails, TAP is lost with
# one line, and the trace still gets a line that matches SURVIVOR.
without()
{
	dmesg -C
	insmod /tmp/stress_fault.ko "function=$1" "result=$2" && load || return
	switch 1 && switch 0 hfi_trace/input_rocehdr && switch 1
	check_equal "when $1 fails, one line names $3" 1 "$(complaints | grep -c "attach to $3:")"
	check "and the rest is recorded" await recorded "$4"
	check "and the module unloads" unload
	rmmod stress_fault
}

without register_kprobe -12 rxe_rcv input_rocehdr
without ftrace_set_filter_ip -12 ib_post_send_mad input_rocehdr
without register_ftrace_function -12 rxe_rcv input_rocehdr
without tracepoint_probe_register -12 netif_receive_skb mad_send
without register_kretprobe -12 _ib_modify_qp input_rocehdr
without __kvmalloc_node_noprof 0 napi_poll input_rocehdr

# With this switched off, ftrace accepts a callback and never calls it.
dmesg -C
echo 0 >/proc/sys/kernel/ftrace_enabled
load && switch 1 || return
check_equal "with ftrace switched off, one line says so" 1 "$(complaints | grep -c rxe_rcv)"
echo 1 >/proc/sys/kernel/ftrace_enabled
unload
