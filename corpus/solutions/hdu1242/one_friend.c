// wrong-answer: only the first friend sets out [one-friend]
#include <stdio.h>

static char grid[200][202];
static int minutes[200][200], queue[80000];

int main(void) {
    int rows, cols;
    while (scanf("%d %d", &rows, &cols) == 2) {
        int head = 0, tail = 0, best = -1;
        for (int r = 0; r < rows; r++) {
            scanf("%s", grid[r]);
            for (int c = 0; c < cols; c++) {
                minutes[r][c] = -1;
                if (grid[r][c] == 'r' && !tail) minutes[r][c] = 0, queue[tail++] = r * 200 + c;
            }
        }
        while (head < tail) {
            int row = queue[head] / 200, col = queue[head++] % 200;
            if (grid[row][col] == 'a') best = minutes[row][col];
            if (grid[row][col] == 'x') {
                grid[row][col] = '.', minutes[row][col]++, queue[tail++] = row * 200 + col;
                continue;
            }
            for (int way = 0; way < 4; way++) {
                int r = row + (way == 0) - (way == 1), c = col + (way == 2) - (way == 3);
                if (r < 0 || r >= rows || c < 0 || c >= cols || grid[r][c] == '#' || minutes[r][c] >= 0) continue;
                minutes[r][c] = minutes[row][col] + 1, queue[tail++] = r * 200 + c;
            }
        }
        if (best < 0) puts("Poor ANGEL has to stay in the prison all his life.");
        else printf("%d\n", best);
    }
}
