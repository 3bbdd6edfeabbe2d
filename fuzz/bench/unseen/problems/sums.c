#include <stdio.h>
typedef long long Sum;
static int cells[501][501];
static Sum before[501][501];

static void order(int *low, int *high) {
    int first = *low;
    if (first > *high) *low = *high, *high = first;
}

Sum by_table(int top, int left, int bottom, int right) {
    return before[bottom][right] - before[top - 1][right] - before[bottom][left - 1] + before[top - 1][left - 1];
}

Sum by_loops(int top, int left, int bottom, int right) {
    Sum sum = 0;
    for (int r = top; r <= bottom; r++)
        for (int c = left; c <= right; c++) sum += cells[r][c];
    return sum;
}

int main(void) {
    int rows, cols, queries, top, left, bottom, right;
    scanf("%d %d %d", &rows, &cols, &queries);
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= cols; c++) {
            scanf("%d", &cells[r][c]);
            before[r][c] = cells[r][c] + (before[r - 1][c] - before[r - 1][c - 1]) + before[r][c - 1];
        }
    for (int query = 0; query < queries; query++) {
        scanf("%d %d %d %d", &top, &left, &bottom, &right);
        order(&top, &bottom), order(&left, &right);
        printf("%lld\n", (long long)by_table(top, left, bottom, right));
    }
}
