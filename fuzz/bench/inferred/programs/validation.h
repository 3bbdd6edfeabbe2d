// Reads standard input exactly, and exits with 43 at the first thing that is not as asked.
#include <cstdio>
#include <cstdlib>

inline void require(bool holds) {
    if (!holds) exit(43);
}

inline long long read_number(long long low, long long high, int ending) {
    long long value = 0;
    int digits = 0, next;
    for (; (next = getchar()) >= '0' && next <= '9' && digits < 18; digits++) value = 10 * value + next - '0';
    require(digits && next == ending && low <= value && value <= high);
    return value;
}
