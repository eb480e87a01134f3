// SPDX-License-Identifier: GPL-2.0
/*
 * Stands in for i915, under its name: a read of debugfs' i915_stream goes through
 * a function named as the driver's, and takes what was last written there. Each
 * open file is a stream.
 */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/pci.h>

static ushort pci_id;
module_param(pci_id, ushort, 0);
MODULE_PARM_DESC(pci_id, "make the guest's host bridge pass for the Intel GPU of this ID");

static u8 records[16384];
static size_t records_len;
static loff_t taken;
static struct dentry *stream;
static struct pci_dev *bridge;
static u32 bridge_class = PCI_CLASS_DISPLAY_VGA << 8;

static ssize_t i915_perf_read(struct file *file, char __user *buffer, size_t len, loff_t *pos)
{
	if (!records_len)
		return -EIO;
	return simple_read_from_buffer(buffer, len, &taken, records, records_len);
}

static int i915_perf_release(struct inode *inode, struct file *file)
{
	return 0;
}

static ssize_t stream_write(struct file *file, const char __user *buffer, size_t len, loff_t *pos)
{
	ssize_t written = simple_write_to_buffer(records, sizeof(records), pos, buffer, len);

	records_len = *pos;
	taken = 0;
	return written;
}

static const struct file_operations stream_ops = {
	.owner = THIS_MODULE, .read = i915_perf_read, .release = i915_perf_release,
	.write = stream_write,
};

static void swap_identity(void)
{
	if (!bridge)
		return;
	swap(bridge->device, pci_id);
	swap(bridge->class, bridge_class);
}

static int __init stand_in_init(void)
{
	if (pci_id)
		bridge = pci_get_class(PCI_CLASS_BRIDGE_HOST << 8, NULL);
	swap_identity();
	stream = debugfs_create_file("i915_stream", 0600, NULL, NULL, &stream_ops);
	return 0;
}
module_init(stand_in_init);

static void __exit stand_in_exit(void)
{
	debugfs_remove(stream);
	swap_identity();
	pci_dev_put(bridge);
}
module_exit(stand_in_exit);

MODULE_DESCRIPTION("Stand-in for i915's perf stream");
MODULE_LICENSE("GPL");
