# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Modules and devices come and go, and are renamed and moved, under the taps.

toggle()
{
	until [ -e /tmp/enough ]; do
		switch 0
		switch 1
	done
}

move_devices()
{
	ip netns add away &&
	rdma dev set rxe0 name renamed0 &&
	ip link set v1 name renamed1 &&
	ip link set renamed1 netns away &&
	ip -n away link set renamed1 up &&
	ip -n away link set renamed1 netns 1 &&
	ip link set renamed1 netns away &&
	ip netns del away
}

# A tap holds a module for a moment while it attaches, and sockets close late.
remove_modules()
{
	local module

	for module in veth rdma_ucm rdma_rxe ib_umad rdma_cm iw_cm ib_cm ib_uverbs ib_core; do
		await rmmod $module 2>/dev/null || return
	done
	printf 'rule %s\n' 'add pref 0 lookup local' 'del pref '{10,11,100} | ip -batch -
}

# In even rounds the events stay on. In odd ones they go on and off throughout.
round()
{
	local toggler='' status=0 pattern

	rm -f /tmp/enough
	(($1 % 2 == 0)) || { toggle & toggler=$!; }
	move_devices && stop_traffic && remove_modules && start_traffic || status=1
	touch /tmp/enough
	[ -z "$toggler" ] || wait $toggler
	[ $status = 0 ] || return

	: >"$tracing/trace"
	loop_back
	for pattern in 'input_rocehdr: \[v1' 'mad_send: \[rxe0' 'mad_recv: \[rxe0' \
		       'src:192.0.2.1 dst:192.0.2.1' 'qp_modify: \[rxe0.*state:RTS'; do
		await recorded "$pattern" || return
	done
}

dmesg -C
load && switch 1 || return
count=$(sized 2 10)
for ((n = 0; n < count; n++)); do
	round $n || break
done
check_equal "packets, MADs and QPs are recorded after each of $count reloads of the RDMA stack" "$count" $n
check_equal "and no tap complained" "" "$(complaints)"
unload
