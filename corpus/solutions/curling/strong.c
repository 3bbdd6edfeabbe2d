// pass: iterative deepening, bounded by the blocks between the stone and the goal
#include <stdio.h>

enum { EMPTY, BLOCK, START, GOAL, OUTSIDE };
static const int step[4] = {1, -1, 22, -22};
static int ice[22 * 22], ring[22 * 22], opened[22 * 22];

/* ring[at]: the fewest blocks on a walk from the goal. One block of each ring has to break. */
static void number_rings(int goal) {
    int at, way, changed = 1;
    for (at = 0; at < 22 * 22; at++) ring[at] = at == goal ? 0 : 400;
    while (changed--)
        for (at = 22; at < 22 * 21; at++)
            for (way = 0; ice[at] != OUTSIDE && way < 4; way++)
                if (ring[at + step[way]] + (ice[at] == BLOCK) < ring[at])
                    ring[at] = ring[at + step[way]] + (ice[at] == BLOCK), changed = 1;
}

static int wins(int stone, int left) {
    int way, closed = 0;
    for (way = 1; way <= ring[stone]; way++) closed += !opened[way];
    for (way = 0; left > closed && way < 4; way++) {
        int at = stone + step[way], won;
        if (ice[at] == BLOCK) continue;
        while (ice[at] == EMPTY || ice[at] == START) at += step[way];
        if (ice[at] == GOAL) return 1;
        if (ice[at] == OUTSIDE) continue;
        ice[at] = EMPTY, opened[ring[at]]++;
        won = wins(at - step[way], left - 1);
        ice[at] = BLOCK, opened[ring[at]]--;
        if (won) return 1;
    }
    return 0;
}

int main(void) {
    int w, h, x, y, stone = 0, goal = 0, throws;
    while (scanf("%d%d", &w, &h) == 2 && w) {
        for (x = 0; x < 22 * 22; x++) ice[x] = OUTSIDE;
        for (y = 1; y <= h; y++)
            for (x = 1; x <= w; x++) {
                scanf("%d", &ice[22 * y + x]);
                if (ice[22 * y + x] == START) stone = 22 * y + x;
                if (ice[22 * y + x] == GOAL) goal = 22 * y + x;
            }
        number_rings(goal);
        for (throws = 1; throws <= 10 && !wins(stone, throws); throws++) continue;
        printf("%d\n", throws <= 10 ? throws : -1);
    }
    return 0;
}
