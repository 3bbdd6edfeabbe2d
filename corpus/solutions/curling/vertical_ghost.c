// wrong-answer: blocks are ignored in vertical throws [blocks-ignored-vertical]
#include <stdio.h>

enum { EMPTY, BLOCK, START, GOAL, OUTSIDE };
static const int step[4] = {1, -1, 22, -22};
static int ice[22 * 22];

static int wins(int stone, int left) {
    int way;
    for (way = 0; left > 0 && way < 4; way++) {
        int at = stone + step[way], won;
        if (way < 2 && ice[at] == BLOCK) continue;
        while (ice[at] == EMPTY || ice[at] == START || (way >= 2 && ice[at] == BLOCK)) at += step[way];
        if (ice[at] == GOAL) return 1;
        if (ice[at] == OUTSIDE) continue;
        ice[at] = EMPTY;
        won = wins(at - step[way], left - 1);
        ice[at] = BLOCK;
        if (won) return 1;
    }
    return 0;
}

int main(void) {
    int w, h, x, y, stone = 0, throws;
    while (scanf("%d%d", &w, &h) == 2 && w) {
        for (x = 0; x < 22 * 22; x++) ice[x] = OUTSIDE;
        for (y = 1; y <= h; y++)
            for (x = 1; x <= w; x++) {
                scanf("%d", &ice[22 * y + x]);
                if (ice[22 * y + x] == START) stone = 22 * y + x;
            }
        for (throws = 1; throws <= 10 && !wins(stone, throws); throws++) continue;
        printf("%d\n", throws <= 10 ? throws : -1);
    }
    return 0;
}
