// wrong-answer: a cell keeps the time at which it was first met
#include <stdio.h>

enum { FAR = 1000000, CELLS = 10001 };
static char grid[100][102], queued[CELLS];
static int rows, cols, left[CELLS], onward[CELLS], queue[CELLS];

static int fight(int at) { return grid[at / cols][at % cols] == '.' ? 0 : grid[at / cols][at % cols] - '0'; }

int main(void) {
    while (scanf("%d %d", &rows, &cols) == 2) {
        int head = 0, tail = 0, target = rows * cols - 1, second = 0;
        for (int row = 0; row < rows; row++) scanf("%s", grid[row]);
        for (int at = 0; at < target; at++) left[at] = FAR;
        left[queue[tail++] = target] = fight(target);
        while (head != tail) {
            int here = queue[head];
            head = (head + 1) % CELLS, queued[here] = 0;
            for (int way = 0; way < 4; way++) {
                int r = here / cols + (way == 0) - (way == 1), c = here % cols + (way == 2) - (way == 3), at = r * cols + c;
                if (r < 0 || r >= rows || c < 0 || c >= cols || grid[r][c] == 'X') continue;
                if (left[at] < FAR) continue;
                left[at] = left[here] + 1 + fight(at), onward[at] = here;
                if (!queued[at]) queued[queue[tail] = at] = 1, tail = (tail + 1) % CELLS;
            }
        }
        if (left[0] == FAR) puts("God please help our poor hero.");
        else printf("It takes %d seconds to reach the target position, let me show you the way.\n", left[0]);
        for (int at = 0; left[0] < FAR && at != target; at = onward[at]) {
            int r = onward[at] / cols, c = onward[at] % cols;
            printf("%ds:(%d,%d)->(%d,%d)\n", ++second, at / cols, at % cols, r, c);
            for (int blow = 0; blow < fight(onward[at]); blow++) printf("%ds:FIGHT AT (%d,%d)\n", ++second, r, c);
        }
        puts("FINISH");
    }
}
