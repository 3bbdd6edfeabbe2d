// pass: tries each first row in the order of the output, cell by cell
#include <stdio.h>
#include <string.h>

static int rows, cols, black[17][17], flip[17][17], best[17][17];

static int shows(int r, int c) { return black[r][c] ^ flip[r][c] ^ flip[r - 1][c] ^ flip[r][c - 1] ^ flip[r][c + 1]; }

int main(void) {
    int fewest = 1000;
    scanf("%d %d", &rows, &cols);
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= cols; c++) scanf("%d", &black[r][c]);
    for (int first = 0; first < 1 << cols; first++) {
        int flips = 0, left = 0;
        for (int c = 1; c <= cols; c++) flips += flip[1][c] = first >> (cols - c) & 1;
        for (int r = 2; r <= rows; r++)
            for (int c = 1; c <= cols; c++) flips += flip[r][c] = shows(r - 1, c);
        for (int c = 1; c <= cols; c++) left |= shows(rows, c);
        if (!left && flips < fewest) fewest = flips, memcpy(best, flip, sizeof best);
    }
    if (fewest == 1000) return puts("IMPOSSIBLE"), 0;
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= cols; c++) printf("%d%c", best[r][c], c < cols ? ' ' : '\n');
}
