#include <stdio.h>
#define QUEUE 2100000
#define NEVER 1000000
typedef int Steps;
static char map[100][101];
static int fewest[100][100], down[] = {1, 0, -1, 0}, right[] = {0, 1, 0, -1};
static struct State { int row, col, walls; Steps steps; } queue[QUEUE];

int main(void) {
    int rows, cols, k, head = 0, tail = 0;
    scanf("%d %d %d", &rows, &cols, &k);
    for (int r = 0; r < rows; r++) {
        scanf("%s", map[r]);
        for (int c = 0; c < cols; c++) {
            fewest[r][c] = map[r][c] == 'S' ? 0 : NEVER;
            if (map[r][c] == 'S') queue[tail++] = (struct State){r, c, 0, 0};
        }
    }
    while (head < tail) {
        struct State at = queue[head++];
        if (map[at.row][at.col] == 'G') return printf("%d\n", at.steps), 0;
        for (int way = 0; way < 4; way++) {
            int r = at.row + down[way], c = at.col + right[way];
            if (r < 0 || r >= rows || c < 0 || c >= cols || tail == QUEUE) continue;
            int walls = at.walls + (map[r][c] == '#');
            if (walls <= k && walls < fewest[r][c]) queue[tail++] = (struct State){r, c, fewest[r][c] = walls, at.steps + 1};
        }
    }
    puts("-1");
}
