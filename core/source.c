// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

#include "core/layout.h"
#include "core/source.h"

static struct ft_source *const sources[] = {
	&ft_ib_source, &ft_roce_source, &ft_poll_source, &ft_mad_source, &ft_oa_source,
	&ft_qp_source, &ft_async_source, &ft_completion_source, &ft_mr_source, NULL
};

#define for_each_source(s)	for (struct ft_source *const *s = sources; *s; s++)
#define for_each_tap(t, s)	for (struct ft_tap *t = (s)->taps; t < (s)->taps + (s)->nr_taps; t++)

/*
 * Guards every source's and tap's state. It nests inside event_mutex and both
 * module notifiers, and outside the tracepoint, kprobe and ftrace locks. An event
 * can be disabled under ftrace_lock, so disabling never takes it.
 */
static DEFINE_MUTEX(sources_lock);
static bool ready;

static void start(struct ft_source *source)
{
	int err = source->start ? source->start() : 0;

	if (err) {
		/* Every later change to any event tries again. */
		if (!source->taps->warned)
			pr_warn("cannot attach to %s: %pe\n", source->taps->name, ERR_PTR(err));
		source->taps->warned = true;
		return;
	}
	source->running = true;
	for_each_tap(tap, source)
		ft_tap_attach(tap);
	if (source->attached)
		source->attached();
}

static void stop(struct ft_source *source)
{
	for_each_tap(tap, source)
		ft_tap_detach(tap);
	if (source->stop) {
		tracepoint_synchronize_unregister();
		source->stop();
	}
	source->running = false;
}

void ft_sources_sync(void)
{
	mutex_lock(&sources_lock);
	for_each_source(s) {
		bool wanted = ready && atomic_read(&(*s)->users);

		/* What it knows of the time before a pause must not reach into the time after. */
		if ((atomic_xchg(&(*s)->paused, 0) || !wanted) && (*s)->running)
			stop(*s);
		if (wanted && !(*s)->running)
			start(*s);
	}
	mutex_unlock(&sources_lock);
}

/*
 * Stops every source. Starts one only for a BPF program on a raw tracepoint,
 * which bypasses the event's own reg callback.
 */
static void sync_later(struct work_struct *work)
{
	ft_sources_sync();
}

static DECLARE_WORK(sync_work, sync_later);

int ft_source_get(struct ft_source *source)
{
	/* The kernel lets a module go with its events enabled, and then warns. */
	if (!try_module_get(THIS_MODULE))
		return -ENODEV;
	if (source->key)
		static_branch_inc(source->key);
	if (atomic_inc_return(&source->users) == 1 && READ_ONCE(ready))
		schedule_work(&sync_work);
	return 0;
}

void ft_source_put(struct ft_source *source)
{
	if (atomic_dec_and_test(&source->users) && READ_ONCE(ready)) {
		atomic_set(&source->paused, 1);
		schedule_work(&sync_work);
	}
	if (source->key)
		static_branch_dec(source->key);
	module_put(THIS_MODULE);
}

static void set_ready(bool value)
{
	mutex_lock(&sources_lock);
	WRITE_ONCE(ready, value);
	mutex_unlock(&sources_lock);
	ft_sources_sync();
}

/*
 * A module that is built in has its tracepoints in vmlinux, so those match any
 * tap. Those of a module match only the taps that name it.
 */
static void tracepoint_comes(struct tracepoint *tracepoint, void *module_name)
{
	for_each_source(s) {
		for_each_tap(tap, *s) {
			if (!tap->probe || tap->tracepoint || strcmp(tap->name, tracepoint->name) ||
			    (module_name && strcmp(tap->module, module_name)))
				continue;
			tap->tracepoint = tracepoint;
		}
	}
}

static void tracepoint_goes(struct tracepoint *tracepoint)
{
	for_each_source(s) {
		for_each_tap(tap, *s) {
			if (tap->tracepoint != tracepoint)
				continue;
			ft_tap_detach(tap);
			tap->tracepoint = NULL;
		}
	}
}

static int tracepoints_changed(struct notifier_block *nb, unsigned long state, void *data)
{
	struct module *mod = ((struct tp_module *)data)->mod;

	mutex_lock(&sources_lock);
	for (unsigned int i = 0; i < mod->num_tracepoints; i++) {
		struct tracepoint *tracepoint = tracepoint_ptr_deref(&mod->tracepoints_ptrs[i]);

		if (state == MODULE_STATE_GOING)
			tracepoint_goes(tracepoint);
		else
			tracepoint_comes(tracepoint, mod->name);
	}
	mutex_unlock(&sources_lock);
	return NOTIFY_OK;
}

/* Call it under sources_lock. ib_core's verdict bears on the taps of other modules too. */
static void note_module(const struct module *mod, bool loaded)
{
	bool is_ib_core = !strcmp(mod->name, "ib_core");

	if (is_ib_core)
		ft_ib_core_changed(loaded ? mod : NULL);
	for_each_source(s) {
		for_each_tap(tap, *s) {
			if (!strcmp(tap->module, mod->name))
				tap->owner = loaded ? mod : NULL;
			else if (!is_ib_core || tap->reads != FT_READS_IB_CORE)
				continue;
			if (!loaded)
				ft_tap_detach(tap);
			else if ((*s)->running)
				ft_tap_attach(tap);
		}
	}
}

/* Taps attach before a module's init runs and leave after its exit has. */
static int module_changed(struct notifier_block *nb, unsigned long state, void *data)
{
	mutex_lock(&sources_lock);
	note_module(data, state != MODULE_STATE_GOING);
	mutex_unlock(&sources_lock);
	return NOTIFY_OK;
}

/*
 * Notes a module that came before this one; sysfs is the only exported way to it.
 * Under sources_lock one that is not going yet stays, since its notifier waits.
 */
static void find_loaded(const char *name)
{
#ifdef CONFIG_SYSFS
	struct kobject *kobj = kset_find_obj(THIS_MODULE->mkobj.kobj.kset, name);
	struct module *mod;

	if (!kobj)
		return;
	/* NULL if it is built in. */
	mod = container_of(kobj, struct module_kobject, kobj)->mod;
	if (mod && module_is_live(mod))
		note_module(mod, true);
	kobject_put(kobj);
#endif
}

static void find_loaded_modules(void)
{
	mutex_lock(&sources_lock);
	for_each_source(s)
		for_each_tap(tap, *s)
			if (!tap->owner)
				find_loaded(tap->module);
	mutex_unlock(&sources_lock);
}

static struct notifier_block tracepoint_notifier = { .notifier_call = tracepoints_changed };
/* After the kernel's notifiers for tracepoints and kprobes, whose priority is 0. */
static struct notifier_block module_notifier = { .notifier_call = module_changed, .priority = -1 };

int ft_sources_init(void)
{
	int err;

	for_each_kernel_tracepoint(tracepoint_comes, NULL);
	err = register_module_notifier(&module_notifier);
	if (err)
		return err;
	/* This replays the modules that are loaded already. */
	err = register_tracepoint_module_notifier(&tracepoint_notifier);
	if (err) {
		unregister_module_notifier(&module_notifier);
		return err;
	}
	find_loaded_modules();
	set_ready(true);
	return 0;
}

void ft_sources_exit(void)
{
	set_ready(false);
	cancel_work_sync(&sync_work);
	unregister_tracepoint_module_notifier(&tracepoint_notifier);
	unregister_module_notifier(&module_notifier);
	tracepoint_synchronize_unregister();
}
