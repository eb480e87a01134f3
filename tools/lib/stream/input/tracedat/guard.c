// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include "tools/lib/stream/input/tracedat/guard.h"
#include "tools/lib/util/util.h"

static const int signals[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGVTALRM };
static struct sigaction before[ARRAY_SIZE(signals)];
static __thread sigjmp_buf *way_out;
static bool tripped;

static void on_signal(int number)
{
	if (way_out)
		siglongjmp(*way_out, 1);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i], &before[i], NULL);
	raise(number);
}

static void install(void)
{
	/* For when the crash is a stack overflow. */
	static char stack[64 << 10];
	static bool installed;
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_NODEFER | SA_ONSTACK };

	if (installed)
		return;
	installed = true;
	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i], &action, &before[i]);
}

static void set_timer(unsigned int seconds)
{
	setitimer(ITIMER_VIRTUAL, &(struct itimerval){ .it_value.tv_sec = seconds }, NULL);
}

bool guarded(void (*call)(void *context), void *context, unsigned int seconds)
{
	sigjmp_buf here;

	if (tripped)
		return false;
	install();
	if (seconds)
		set_timer(seconds);
	if (sigsetjmp(here, 0)) {
		tripped = true;
	} else {
		way_out = &here;
		call(context);
	}
	way_out = NULL;
	if (seconds)
		set_timer(0);
	return !tripped;
}

bool guard_tripped(void)
{
	return tripped;
}
