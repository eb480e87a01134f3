# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The emulated machine of tools/testing/vm, whose variables this reads.

write_initramfs()
{
	local dir=$run/initramfs n=10 module

	mkdir -p "$dir"/{bin,modules}
	cp "$(command -v busybox)" "$dir/bin"
	cp "$testing/guest/boot" "$dir/init"
	modprobe -C /dev/null -d "$kernel" -S "$release" -Da virtio_pci 9pnet_virtio 9p overlay |
		awk '/^insmod/ && !seen[$2]++ { print $2 }' |
	while read -r module; do
		zstd -dcf "$module" >"$dir/modules/$n"
		((++n))
	done
	(cd "$dir" && find . | cpio --quiet -o -H newc -R 0:0) >"$run/initrd"
}

share()
{
	qemu+=(-fsdev "local,id=$1,path=${2//,/,,},security_model=none,multidevs=remap${3-}"
	       -device "virtio-9p-pci,fsdev=$1,mount_tag=$1")
}

describe_machine()
{
	local options="console=ttyS0 loglevel=5 panic=-1 oops=panic reboot=t"

	# Timing checks and self-tests are slow or wrong under emulation.
	options+=" no_timer_check tsc=reliable nowatchdog cryptomgr.notests"
	options+=" rcupdate.rcu_cpu_stall_timeout=120"
	# With a thread for each CPU, QEMU 7.2 can keep a stale translation of code that
	# another CPU has patched, and the guest then dies on an int3 that is long gone.
	qemu=(qemu-system-x86_64 -M q35 -accel "tcg,thread=single" -nodefaults -nic none -display none
	      -no-reboot -m "$memory" -smp "$cpus" -kernel "$kernel/image"
	      -append "$options $append")
	# QEMU 7.2 leaves garbage in the flags after cmpxchg16b, and an interrupt
	# just then crashes the guest.
	qemu+=(-cpu "$cpu_model,-cx16")
	share host / ,readonly=on
	share checkout "$top"
	share run "$run"
}

save_machine()
{
	local end=$((SECONDS + 200))

	write_initramfs
	{
		until grep -qs "guest is waiting" "$run/boot" || ((SECONDS > end)); do
			sleep 0.1
		done
		printf '%s\n' "migrate_set_parameter max-bandwidth 100G" \
			"migrate \"exec:cat >'$1.new'\"" "info migrate" quit
	} | "${qemu[@]}" -initrd "$run/initrd" -serial "file:$run/boot" -serial null \
		-monitor stdio >"$run/monitor"
	if ! grep -q "guest is waiting" "$run/boot" || ! grep -q completed "$run/monitor"; then
		tail -n 30 "$run/boot" >&2
		die "the guest did not boot"
	fi
	mv "$run/initrd" "$1.initrd"
	mv "$1.new" "$1"
}

# Booting takes seconds under emulation, so it is done once for each kind of
# machine, and every guest resumes from the state that was saved then.
resume_saved_machine()
{
	local saved

	saved=$kernel/machine-$({
		echo "$cpus $cpu_model $memory $append"
		stat -c %Y "$(command -v "${qemu[0]}")"
		cat "$testing/guest/boot" "${BASH_SOURCE[0]}"
	} | sha256sum | cut -c 1-12)
	{
		flock 9
		[ -e "$saved" ] || save_machine "$saved"
	} 9>"$saved.lock"
	qemu+=(-initrd "$saved.initrd" -incoming "exec:cat '$saved'")
}
