/* Linked into a program built with -fsanitize-coverage. It is a fork server, and fills the table of run/counters.py. */
#include "fork_server.h"
#include <sys/mman.h>

enum { EDGES = 4096, DEPTH = EDGES, PEAKS = 2048, ALLOWED = EDGES + PEAKS, TABLE_FILE = 4 };

static int64_t unused[ALLOWED + 1], *table = unused, steps_left = INT64_MAX;
static uintptr_t previous, stack_start;

/* Relative to our own code, so that every process numbers the places alike. */
#define HERE ((uintptr_t)__builtin_return_address(0) - (uintptr_t)&gridfuzz_serve)

void __sanitizer_cov_trace_pc(void) {
    uintptr_t here = HERE;
    /* In units far larger than the chance in where a stack begins. */
    int64_t depth = (int64_t)(stack_start - (uintptr_t)__builtin_frame_address(0)) / 256;
    table[(here ^ previous) % EDGES]++;
    previous = here * 5 >> 1;
    if (depth > table[DEPTH] && depth < 1 << 24) table[DEPTH] = depth;
    if (--steps_left < 0) _exit(1);
}

static inline void peak(uintptr_t here, int64_t value) {
    int64_t *slot = &table[DEPTH + 1 + here % (PEAKS - 1)], size = value < 0 ? ~value : value;
    /* What is larger may be an address, which differs from run to run. */
    if (size > *slot && size >> 46 != 1) *slot = size;
}

/* Of a comparison with a constant, the constant comes first. */
#define COMPARISONS(bytes, type)                                                              \
    void __sanitizer_cov_trace_const_cmp##bytes(type constant, type other) { peak(HERE, other); } \
    void __sanitizer_cov_trace_cmp##bytes(type one, type other) { peak(HERE, one), peak(HERE + 1, other); }

COMPARISONS(1, int8_t)
COMPARISONS(2, int16_t)
COMPARISONS(4, int32_t)
COMPARISONS(8, int64_t)
void __sanitizer_cov_trace_cmpf(float one, float other) {}
void __sanitizer_cov_trace_cmpd(double one, double other) {}
void __sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases) {}

/* Only mutants call this: whether the cell is met for the first time. */
int gridfuzz_first(long row, long col) {
    static char visited[1 << 22];
    char *cell = &visited[(unsigned long)(row * 2053 + col) % sizeof visited];
    return !*cell && ++*cell;
}

__attribute__((constructor(101))) static void start(void) {
    table = mmap(0, sizeof unused, PROT_READ | PROT_WRITE, MAP_SHARED, TABLE_FILE, 0);
    if (table == MAP_FAILED) _exit(1);
    gridfuzz_serve();
    steps_left = table[ALLOWED];
    stack_start = (uintptr_t)__builtin_frame_address(0);
}
