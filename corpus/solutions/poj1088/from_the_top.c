// wrong-answer: it starts only at a highest cell
#include <stdio.h>

static int rows, cols, height[100][100], longest[100][100];

static int run_from(int row, int col) {
    if (longest[row][col]) return longest[row][col];
    int best = longest[row][col] = 1;
    for (int way = 0; way < 4; way++) {
        int r = row + (way == 0) - (way == 1), c = col + (way == 2) - (way == 3);
        if (r < 0 || r >= rows || c < 0 || c >= cols || height[r][c] >= height[row][col]) continue;
        if (run_from(r, c) + 1 > best) best = run_from(r, c) + 1;
    }
    return longest[row][col] = best;
}

int main(void) {
    int best = 0;
    scanf("%d %d", &rows, &cols);
    for (int at = 0; at < rows * cols; at++) scanf("%d", &height[at / cols][at % cols]);
    for (int at = 0; at < rows * cols; at++)
        if (height[at / cols][at % cols] > height[best / cols][best % cols]) best = at;
    printf("%d\n", run_from(best / cols, best % cols));
}
