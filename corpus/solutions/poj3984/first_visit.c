// wrong-answer: a cell keeps the distance at which it was first met
#include <stdio.h>

static int wall[5][5], left[5][5];

static void spread(int row, int col, int steps) {
    if (row < 0 || row > 4 || col < 0 || col > 4 || wall[row][col] || left[row][col]) return;
    left[row][col] = steps;
    for (int way = 0; way < 4; way++) spread(row + (way == 0) - (way == 1), col + (way == 2) - (way == 3), steps + 1);
}

int main(void) {
    for (int at = 0; at < 25; at++) scanf("%d", &wall[at / 5][at % 5]);
    spread(4, 4, 1);
    for (int row = 0, col = 0, steps = left[0][0]; steps > 0; steps--) {
        printf("(%d, %d)\n", row, col);
        for (int way = 0; way < 4; way++) {
            int r = row + (way == 0) - (way == 1), c = col + (way == 2) - (way == 3);
            if (r >= 0 && r < 5 && c >= 0 && c < 5 && left[r][c] == steps - 1) row = r, col = c, way = 4;
        }
    }
}
