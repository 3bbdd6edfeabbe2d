/* Linked into a program built with -fsanitize-coverage=trace-pc. It counts how often each edge is taken,
   and forks the program once for each request, which is far cheaper than starting it. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define EDGES 8192 /* as in tracing.py */

static uint32_t unused[EDGES], *counts = unused;
static uintptr_t previous;

void __sanitizer_cov_trace_pc(void) {
    /* Relative to this function, so that every process numbers the edges alike. */
    uintptr_t here = (uintptr_t)__builtin_return_address(0) - (uintptr_t)&__sanitizer_cov_trace_pc;
    counts[(here ^ previous) % EDGES]++;
    previous = here * 5 >> 1;
}

static void limit(int kind, rlim_t value) {
    struct rlimit limits;
    getrlimit(kind, &limits);
    limits.rlim_cur = value < limits.rlim_max ? value : limits.rlim_max;
    setrlimit(kind, &limits);
}

__attribute__((constructor(101))) static void serve(void) {
    int channel, shared, status;
    uint32_t milliseconds;
    const char *descriptors = getenv("GRIDFUZZ_TRACE");
    if (!descriptors || sscanf(descriptors, "%d %d", &channel, &shared) != 2) return;
    counts = mmap(0, sizeof unused, PROT_READ | PROT_WRITE, MAP_SHARED, shared, 0);
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_FSIZE, 1 << 22);
    limit(RLIMIT_STACK, 1 << 28);
    limit(RLIMIT_AS, (rlim_t)3 << 30);
    while (read(channel, &milliseconds, sizeof milliseconds) == sizeof milliseconds) {
        pid_t child = fork();
        if (child == 0) {
            struct itimerval timer = {{0, 0}, {milliseconds / 1000, milliseconds % 1000 * 1000}};
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            setpgid(0, 0);
            setitimer(ITIMER_PROF, &timer, 0);
            alarm(4 * milliseconds / 1000 + 2);
            close(channel);
            return;
        }
        if (child < 0 || waitpid(child, &status, 0) < 0) break;
        kill(-child, SIGKILL);
        if (write(channel, &status, sizeof status) < 0) break;
    }
    _exit(0);
}
