#include <stdio.h>
#include <string.h>
#define QUEUE 57600
typedef int Steps;
static char map[30][31], seen[30][30][64];
static int down[] = {1, 0, -1, 0}, right[] = {0, 1, 0, -1}, rows, cols, limit;
static struct State { int row, col, keys; Steps steps; } queue[QUEUE];

static int search(int row, int col) {
    int head = 0, tail = 0;
    memset(seen, 0, sizeof seen);
    for (queue[tail++] = (struct State){row, col, 0, 0}, seen[row][col][0] = 1; head < tail;) {
        struct State at = queue[head++];
        if (map[at.row][at.col] == 'G') return at.steps <= limit ? at.steps : -1;
        for (int way = 0; way < 4; way++) {
            int r = at.row + down[way], c = at.col + right[way], keys = at.keys;
            if (r < 0 || r >= rows || c < 0 || c >= cols || map[r][c] == '#' || tail == QUEUE) continue;
            if (map[r][c] >= 'A' && map[r][c] <= 'F' && !(keys >> (map[r][c] - 'A') & 1)) continue;
            if (map[r][c] >= 'a') keys |= 1 << (map[r][c] - 'a');
            char *mark = &seen[r][c][keys];
            if (!*mark) *mark = 1, queue[tail++] = (struct State){r, c, keys, at.steps + 1};
        }
    }
    return -1;
}

int main(void) {
    while (scanf("%d %d %d", &rows, &cols, &limit) == 3) {
        int row = 0, col = 0;
        for (int r = 0; r < rows; r++)
            if (scanf("%s", map[r]) && strchr(map[r], 'S')) row = r, col = strchr(map[r], 'S') - map[r];
        printf("%d\n", search(row, col));
    }
}
