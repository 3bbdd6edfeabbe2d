// pass: depth-first search with a memo
#include <algorithm>
#include <cstdio>

int rows, cols, height[100][100], memo[100][100];

int run(int row, int col, int above) {
    if (row < 0 || row >= rows || col < 0 || col >= cols || height[row][col] >= above) return 0;
    int here = height[row][col], &length = memo[row][col];
    if (!length)
        length = 1 + std::max({run(row - 1, col, here), run(row + 1, col, here), run(row, col - 1, here), run(row, col + 1, here)});
    return length;
}

int main() {
    int best = 0;
    scanf("%d %d", &rows, &cols);
    for (int at = 0; at < rows * cols; at++) scanf("%d", &height[at / cols][at % cols]);
    for (int at = 0; at < rows * cols; at++) best = std::max(best, run(at / cols, at % cols, 10001));
    printf("%d\n", best);
}
