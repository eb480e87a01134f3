// SPDX-License-Identifier: GPL-2.0
/* OA reports on a stock kernel: whatever a program reads from an i915 perf stream. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/moduleparam.h>
#include <linux/pci.h>
#include <linux/uaccess.h>

#include "core/claim.h"
#include "core/source.h"
#include "oa_reason/record.h"

#define XE2_VERSION	2000	/* from here on, only xe drives a GPU */
#define OAM_VERSION	1270	/* the first with formats whose header has 64 bits */
#define OAG_REPORT_SIZE	256	/* on it, the size of all the others */

static u16 oa_version;

/* As the line shows it (12.55 or 9), or as a filter takes it (1255 or 900). 0 for none. */
static int set_version(const char *text, const struct kernel_param *param)
{
	unsigned int major, minor = 0;
	char copy[16], *rest = copy;

	if (strscpy(copy, text, sizeof(copy)) < 0 || kstrtouint(strsep(&rest, "."), 10, &major) ||
	    (rest && kstrtouint(rest, 10, &minor)) || minor > 99 || major > 9999)
		goto invalid;
	if (rest && strlen(strim(rest)) == 1)
		minor *= 10;
	if (major < 100)
		major = major * 100 + minor;
	else if (rest)
		goto invalid;
	if (major && major < 700)
		goto invalid;
	WRITE_ONCE(oa_version, major);
	return 0;

invalid:
	pr_err("oa_version: not a graphics version of 7 or later, such as 9 or 12.55\n");
	return -EINVAL;
}

static const struct kernel_param_ops version_ops = { .set = set_version, .get = param_get_ushort };
module_param_cb(oa_version, &version_ops, &oa_version, 0644);
MODULE_PARM_DESC(oa_version, "graphics version of i915's reports, such as 12.55 (by PCI ID)");

/* A stream's file does not lead to its GPU by public types, so the machine's GPUs stand in. */
static struct fieldtrace_oa_stream found;
static struct pci_dev *first_gpu;

/* Counts the GPUs that have @driver. One with none has its bus's name there. */
static unsigned int find_gpus(const char *driver)
{
	struct pci_dev *gpu = NULL;
	unsigned int count = 0;

	while ((gpu = pci_get_device(PCI_VENDOR_ID_INTEL, PCI_ANY_ID, gpu))) {
		u16 version = ft_oa_version(gpu->device);

		if (gpu->class >> 16 != PCI_BASE_CLASS_DISPLAY || !version ||
		    version >= XE2_VERSION || strcmp(dev_driver_string(&gpu->dev), driver))
			continue;
		if (!count++) {
			first_gpu = pci_dev_get(gpu);
			found.version = version;
		} else if (version != found.version) {
			found.version = 0;
		}
	}
	return count;
}

/*
 * An open stream is known by its file, and numbered at its first read. i915
 * allows one stream on each OA unit, so a machine has far fewer than these.
 */
#define STREAMS_MAX	64
#define BEING_NUMBERED	1UL

static struct open_stream {
	unsigned long file;	/* compared, never followed; 0 if the place is free */
	u32 number;
} open_streams[STREAMS_MAX];
static atomic_t streams_seen;

#define for_each_open_stream(s)	\
	for (struct open_stream *s = open_streams; s < open_streams + STREAMS_MAX; s++)

static u32 number_of(unsigned long file)
{
	u32 number;

	for_each_open_stream(s) {
		/* Pairs with the release below. */
		if (smp_load_acquire(&s->file) == file)
			return s->number;
	}
	number = atomic_fetch_inc(&streams_seen);
	for_each_open_stream(s) {
		if (!cmpxchg(&s->file, 0, BEING_NUMBERED)) {
			s->number = number;
			/* Whoever finds the file finds its number. */
			smp_store_release(&s->file, file);
			break;
		}
	}
	return number;
}

/* i915_perf_release(inode, file). The next stream's file may have the same address. */
static bool on_release(struct ft_call *call)
{
	for_each_open_stream(s)
		cmpxchg(&s->file, call->args[1], 0);
	return false;
}

static int start(void)
{
	unsigned int count;

	memset(open_streams, 0, sizeof(open_streams));
	atomic_set(&streams_seen, 0);
	found.version = 0;
	count = find_gpus("i915") ?: find_gpus("pci");
	strscpy_pad(found.dev, count == 1 ? pci_name(first_gpu) : "i915", sizeof(found.dev));
	if (count && !found.version && !READ_ONCE(oa_version))
		pr_warn_once("GPUs of several versions: set oa_version to decode their reports in full\n");
	return 0;
}

static void stop(void)
{
	pci_dev_put(first_gpu);
	first_gpu = NULL;
}

/* An i915 that records one GPU's reports records them all. */
static bool is_unclaimed(struct ft_call *call)
{
	return !ft_claimed(NULL, FIELDTRACE_CLAIM_OA);
}

/* i915_perf_read(file, buffer, count, position) */
static void on_read(const struct ft_call *call, long len)
{
	const u8 __user *buffer = (const u8 __user *)call->args[1];
	struct fieldtrace_oa_stream stream = found;

	if (len <= 0)
		return;
	stream.number = number_of(call->args[0]);
	stream.version = READ_ONCE(oa_version) ?: found.version;
	for (long at = 0; at < len;) {
		u8 record[FT_I915_RECORD_PEEK] = {};
		bool wide;

		/* The driver has just written these pages, but they may be gone again. */
		if (copy_from_user_nofault(record, buffer + at, min_t(long, len - at, sizeof(record)))) {
			fieldtrace_do_oa_lost(&stream, FIELDTRACE_OA_REPORT_LOST);
			return;
		}
		wide = stream.version >= OAM_VERSION &&
		       ft_oa_record_size(record) != FT_OA_RECORD_BYTES + OAG_REPORT_SIZE;
		stream.header_bits = wide ? 64 : 32;
		at += ft_trace_i915_record(&stream, record, len - at);
	}
}

static struct ft_tap taps[] = {
	FT_RETURN_TAP(i915, i915_perf_release, on_release, NULL, FT_READS_KERNEL),
	FT_RETURN_TAP(i915, i915_perf_read, is_unclaimed, on_read, FT_READS_KERNEL),
};

struct ft_source ft_oa_source = {
	.key = &fieldtrace_oa_key, FT_TAPS(taps), .start = start, .stop = stop,
};
