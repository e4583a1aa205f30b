//go:build h5filter_plugin

/* Keeps the core's Go runtime from taking signals away from its host.
 *
 * As it starts, the runtime installs handlers for the faults, SIGPIPE and
 * SIGURG. It needs the faults, to make panics of them, and passes on those that
 * are not its own. SIGPIPE it does not need. SIGURG it swallows, and a Go host
 * preempts its goroutines with that: it sends a thread no second one until the
 * first has arrived, so a single lost signal can hang it. Putting the host's
 * handler back after dlopen would be too late, and so the linker sends the
 * runtime's calls of sigaction here. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdatomic.h>

#include "lib_bind.h"

extern int __real_sigaction(int number, const struct sigaction *action, struct sigaction *old);

static struct sigaction ours, hosts;

/* A Go runtime ignores SIGURG on a thread that is not running its code. */
static void preempt_both(int number, siginfo_t *info, void *context) {
    ours.sa_sigaction(number, info, context);
    if (hosts.sa_flags & SA_SIGINFO)
        hosts.sa_sigaction(number, info, context);
    else
        hosts.sa_handler(number);
}

static int share_preemption(const struct sigaction *action, struct sigaction *old) {
    struct sigaction shared = ours = *action;
    if (__real_sigaction(SIGURG, NULL, &hosts)) return -1;
    if (hosts.sa_handler != SIG_DFL && hosts.sa_handler != SIG_IGN) shared.sa_sigaction = preempt_both;
    return __real_sigaction(SIGURG, &shared, old);
}

/* Only the first handler for each signal is the runtime's. */
H5F_PRIVATE int __wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    static atomic_flag seen_urgent = ATOMIC_FLAG_INIT, seen_pipe = ATOMIC_FLAG_INIT;
    if (action && number == SIGURG && !atomic_flag_test_and_set(&seen_urgent)) return share_preemption(action, old);
    if (action && number == SIGPIPE && !atomic_flag_test_and_set(&seen_pipe)) action = NULL;
    return __real_sigaction(number, action, old);
}
