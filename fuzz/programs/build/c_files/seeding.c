/* Linked into a generator. A fork cannot be given arguments, so the seed comes on standard input. It is C and C++. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdlib.h>
#include <unistd.h>

static char seed[24];

/* glibc hands a constructor the very arguments that main gets. */
__attribute__((constructor(101))) static void take_seed(int count, char **arguments) {
    ssize_t length = pread(0, seed, sizeof seed - 1, 0);
    if (length < 1 || count < 2) return;
    seed[length - 1] = 0;
    arguments[1] = seed;
    /* For one that never seeds rand. testlib forbids srand. */
    srandom(atol(seed));
}

/* Or else srand(time(0)) would give one file a second. */
__attribute__((weak)) time_t time_by_seed(time_t *copy) __asm__("time");
time_t time_by_seed(time_t *copy) {
    static long calls;
    time_t now = 1700000000 + atol(seed) + calls++ / 10000;
    return copy ? *copy = now : now;
}
