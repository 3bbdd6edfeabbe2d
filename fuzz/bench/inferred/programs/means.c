// The greatest mean of the cells of a row or a column.
#include <stdio.h>

int main(void) {
    static long long across[200], down[200];
    int rows, cols, cell;
    double best = -1e9;
    scanf("%d %d", &rows, &cols);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) scanf("%d", &cell), across[r] += cell, down[c] += cell;
    for (int r = 0; r < rows; r++)
        if (1.0 * across[r] / cols > best) best = 1.0 * across[r] / cols;
    for (int c = 0; c < cols; c++)
        if (1.0 * down[c] / rows > best) best = 1.0 * down[c] / rows;
    printf("%.9f\n", best);
}
