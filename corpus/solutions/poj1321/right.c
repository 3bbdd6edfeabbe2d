// pass: a search by rows
#include <stdio.h>

static char grid[8][10];
static int side;

static int ways(int row, int left, int used) {
    if (!left) return 1;
    if (row + left > side) return 0;
    int total = ways(row + 1, left, used);
    for (int col = 0; col < side; col++)
        if (grid[row][col] == '#' && !(used >> col & 1)) total += ways(row + 1, left - 1, used | 1 << col);
    return total;
}

int main(void) {
    int pieces;
    while (scanf("%d %d", &side, &pieces) == 2 && side != -1) {
        for (int row = 0; row < side; row++) scanf("%s", grid[row]);
        printf("%d\n", ways(0, pieces, 0));
    }
}
