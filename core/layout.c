// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/moduleparam.h>
#include <linux/string.h>
#include <linux/utsname.h>

#include <fieldtrace/version.h>

#include "core/compat.h"
#include "core/layout.h"
#include "generated/stack.h"

#define BUILT_FOR_OFED	(sizeof(FT_OFA_DIR) > 1)

enum verdict { ABSENT, MATCHES, DIFFERS, UNKNOWN };

/* One that is built in is never announced, and cannot be replaced. */
static enum verdict verdict = !IS_BUILTIN(CONFIG_INFINIBAND) ? ABSENT :
			      BUILT_FOR_OFED ? DIFFERS : MATCHES;

static bool exports_crc(const struct module *module, u32 crc)
{
	for (unsigned int i = 0; i < ft_module_crc_count(module); i++)
		if (ft_module_crc(module, i) == crc)
			return true;
	return false;
}

/* The linker's note lies among the read-only data. Only sysfs keeps its address. */
static bool has_build_id(const struct module *module, const char *id, size_t len)
{
	const char *data = ft_module_rodata(module);
	size_t size = ft_module_rodata_size(module);

	for (size_t at = 0; at + len <= size; at += sizeof(u32))
		if (!memcmp(data + at, id, len))
			return true;
	return false;
}

static enum verdict judge(const struct module *module)
{
	static const u32 crcs[] = { FT_IB_CORE_CRCS };
	static const char build_id[] = FT_IB_CORE_BUILD_ID;
	bool in_tree = !test_bit(TAINT_OOT_MODULE, &module->taints);

	/* An export's CRC covers every type that its prototype leads to, as the loader's check. */
	if (sizeof(crcs) && ft_module_crc_count(module)) {
		for (const u32 *crc = crcs; crc < crcs + ARRAY_SIZE(crcs); crc++)
			if (!exports_crc(module, *crc))
				return DIFFERS;
		return MATCHES;
	}
	if (BUILT_FOR_OFED) {
		if (in_tree)
			return DIFFERS;
		/* Another build of it may well have the same layout, but nothing tells. */
		return sizeof(build_id) > 1 && has_build_id(module, build_id, sizeof(build_id) - 1) ?
		       MATCHES : UNKNOWN;
	}
	/* With no CRCs, the loader has held both modules to the kernel's exact release. */
	if (IS_ENABLED(CONFIG_MODVERSIONS) || test_bit(TAINT_FORCED_MODULE, &module->taints))
		return UNKNOWN;
	return in_tree ? MATCHES : UNKNOWN;
}

static void explain(bool in_tree)
{
	const char *setting = in_tree ? "OFA_DIR=" : "OFA_DIR=FOLDER";
	const char *release = init_utsname()->release;

	pr_warn("the taps on ib_core stay off: its structs %s those of %s, which this module was built for\n",
		verdict == DIFFERS ? "differ from" : "are not known to be",
		BUILT_FOR_OFED ? FT_OFA_DIR : "the kernel's headers");
	if (!in_tree)
		pr_warn("FOLDER below has that ib_core's include/ and Module.symvers, as /usr/src/ofa_kernel/default does\n");
	pr_warn("rebuild: make %s install; or with DKMS: dkms remove %s -k %s; %s dkms install %s -k %s\n",
		setting, KBUILD_MODNAME "/" FIELDTRACE_VERSION, release,
		setting, KBUILD_MODNAME "/" FIELDTRACE_VERSION, release);
}

void ft_ib_core_changed(const struct module *module)
{
	if (module && verdict != ABSENT)
		return;
	WRITE_ONCE(verdict, module ? judge(module) : ABSENT);
	if (verdict == DIFFERS || verdict == UNKNOWN)
		explain(!test_bit(TAINT_OOT_MODULE, &module->taints));
}

bool ft_ib_core_matches(void)
{
	return verdict == MATCHES;
}

static int show_verdict(char *buffer, const struct kernel_param *param)
{
	static const char *const names[] = {
		[ABSENT] = "absent", [MATCHES] = "matches", [DIFFERS] = "differs",
		[UNKNOWN] = "unknown",
	};

	return scnprintf(buffer, PAGE_SIZE, "%s\n", names[READ_ONCE(verdict)]);
}

static int refuse_setting(const char *text, const struct kernel_param *param)
{
	return -EPERM;
}

static const struct kernel_param_ops verdict_ops = { .set = refuse_setting, .get = show_verdict };
module_param_cb(ib_core, &verdict_ops, NULL, 0444);
MODULE_PARM_DESC(ib_core, "read-only: ib_core's layout matches ours, differs, is unknown or absent");
MODULE_INFO(ofa_dir, FT_OFA_DIR);
