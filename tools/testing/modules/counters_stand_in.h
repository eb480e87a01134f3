/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rest of a module that stands in for an RDMA driver, under its name: a
 * device with no verbs, named after the module, whose counters ib_core reads
 * for sysfs through a function that is named and behaves as the driver's.
 */
#ifndef COUNTERS_STAND_IN_H
#define COUNTERS_STAND_IN_H

#include <linux/module.h>
#include <rdma/ib_mad.h>
#include <rdma/ib_pma.h>

#include "adapter/compat.h"

#define REPLIED		(IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY)

/* Begins the definition of the driver's function, and gives it to the device. */
#define PROCESS_MAD(name)							\
	static typeof(*(OP_TYPE(process_mad))NULL) name;			\
	static const struct ib_device_ops driver_ops = { .process_mad = name };	\
	static int name(struct ib_device *device, int flags, port_number_t port,	\
			const struct ib_wc *wc, const struct ib_grh *grh,	\
			const struct ib_mad *in, struct ib_mad *out, size_t *out_size,	\
			u16 *pkey_index)

static const struct ib_device_ops driver_ops;

static struct stand_in {
	struct ib_device device;
} *stand_in;

static inline void *reply_data(struct ib_mad *out)
{
	return ((struct ib_pma_mad *)out)->data;
}

/* These two write what the drivers write: the data alone, and not its PortSelect. */
static inline int offer_extended_counters(struct ib_mad *out)
{
	struct ib_class_port_info info = { .capability_mask = IB_PMA_CLASS_CAP_EXT_WIDTH };

	memcpy(reply_data(out), &info, sizeof(info));
	return REPLIED;
}

/* Byte i of the attribute holds i, from @first up to @end. */
static inline int put_counters(struct ib_mad *out, size_t first, size_t end)
{
	for (size_t i = first; i < end; i++)
		((u8 *)reply_data(out))[i] = i;
	return REPLIED;
}

#define PUT_COUNTERS(out, type, first, last)					\
	put_counters(out, offsetof(struct type, first), offsetofend(struct type, last))

static int get_port_immutable(struct ib_device *device, port_number_t port,
			      struct ib_port_immutable *immutable)
{
	immutable->core_cap_flags = RDMA_CORE_CAP_PROT_IB;
	return 0;
}

static int query_port(struct ib_device *device, port_number_t port, struct ib_port_attr *attr)
{
	return 0;
}

static int query_device(struct ib_device *device, struct ib_device_attr *attr, struct ib_udata *udata)
{
	return 0;
}

static int query_gid(struct ib_device *device, port_number_t port, int index, union ib_gid *gid)
{
	return 0;
}

static const struct ib_device_ops common_ops = {
	.owner = THIS_MODULE, .query_device = query_device, .query_port = query_port,
	.query_gid = query_gid, .get_port_immutable = get_port_immutable,
};

static int __init stand_in_init(void)
{
	int err;

	stand_in = ib_alloc_device(stand_in, device);
	if (!stand_in)
		return -ENOMEM;
	stand_in->device.node_type = RDMA_NODE_IB_CA;
	stand_in->device.phys_port_cnt = 1;
	ib_set_device_ops(&stand_in->device, &common_ops);
	ib_set_device_ops(&stand_in->device, &driver_ops);
	err = ib_register_device(&stand_in->device, KBUILD_MODNAME, NULL);
	if (err)
		ib_dealloc_device(&stand_in->device);
	return err;
}
module_init(stand_in_init);

static void __exit stand_in_exit(void)
{
	ib_unregister_device(&stand_in->device);
	ib_dealloc_device(&stand_in->device);
}
module_exit(stand_in_exit);

MODULE_DESCRIPTION("Stand-in for a driver that answers reads of its counters");
MODULE_LICENSE("GPL");

#endif
