// pass: two searches, and the best sum over the shops
#include <stdio.h>
#include <string.h>

static char grid[200][202];
static int rows, cols, steps[2][40000], queue[40000];

static void search(char who, int *found) {
    int head = 0, tail = 0;
    memset(found, -1, rows * cols * sizeof *found);
    for (int at = 0; at < rows * cols; at++)
        if (grid[at / cols][at % cols] == who) found[queue[tail++] = at] = 0;
    while (head < tail) {
        int here = queue[head++];
        for (int way = 0; way < 4; way++) {
            int r = here / cols + (way == 0) - (way == 1), c = here % cols + (way == 2) - (way == 3);
            if (r < 0 || r >= rows || c < 0 || c >= cols || grid[r][c] == '#' || found[r * cols + c] >= 0) continue;
            found[queue[tail++] = r * cols + c] = found[here] + 1;
        }
    }
}

int main(void) {
    while (scanf("%d %d", &rows, &cols) == 2) {
        int best = 1000000;
        for (int row = 0; row < rows; row++) scanf("%s", grid[row]);
        search('Y', steps[0]), search('M', steps[1]);
        for (int at = 0; at < rows * cols; at++)
            if (grid[at / cols][at % cols] == '@' && steps[0][at] >= 0 && steps[0][at] + steps[1][at] < best)
                best = steps[0][at] + steps[1][at];
        printf("%d\n", 11 * best);
    }
}
