// wrong-answer: it never steps upward
#include <stdio.h>

static char grid[20][22];
static int width, height;

static int fill(int row, int col) {
    if (row < 0 || row >= height || col < 0 || col >= width || grid[row][col] == '#') return 0;
    grid[row][col] = '#';
    return 1 + fill(row + 1, col) + fill(row, col - 1) + fill(row, col + 1);
}

int main(void) {
    while (scanf("%d %d", &width, &height) == 2 && width) {
        for (int row = 0; row < height; row++) scanf("%s", grid[row]);
        for (int at = 0; at < width * height; at++)
            if (grid[at / width][at % width] == '@') printf("%d\n", fill(at / width, at % width));
    }
}
