// wrong-answer: it takes the newest cell first, so its path may be longer
#include <stdio.h>

static const int DOWN[4] = {0, 1, 0, -1}, RIGHT[4] = {-1, 0, 1, 0};
static char grid[1000][1002];
static int steps[1000][1000], queue[1000000];

int main(void) {
    int rows, cols, head = 0, tail = 0, row = 0, col = 0;
    scanf("%d %d", &rows, &cols);
    for (int r = 0; r < rows; r++) {
        scanf("%s", grid[r]);
        for (int c = 0; c < cols; c++) {
            if (grid[r][c] == 'A') row = r, col = c;
            if (grid[r][c] == 'B') steps[r][c] = 1, queue[tail++] = r * 1000 + c;
        }
    }
    while (head < tail) {
        int here = queue[--tail];
        for (int way = 0; way < 4; way++) {
            int r = here / 1000 - DOWN[way], c = here % 1000 - RIGHT[way];
            if (r < 0 || r >= rows || c < 0 || c >= cols || grid[r][c] == '#' || steps[r][c]) continue;
            steps[r][c] = steps[here / 1000][here % 1000] + 1, grid[r][c] = way, queue[tail++] = r * 1000 + c;
        }
    }
    if (!steps[row][col]) return puts("NO"), 0;
    printf("YES\n%d\n", steps[row][col] - 1);
    while (steps[row][col] > 1) {
        int way = grid[row][col];
        putchar("LDRU"[way]);
        row += DOWN[way], col += RIGHT[way];
    }
    puts("");
}
