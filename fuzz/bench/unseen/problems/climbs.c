#include <stdio.h>
#define MODULUS 1000000007
// A rim of zeros lies around the letters.
static char map[302][303];
static int memo[302][302], down[] = {1, 0, -1, 0}, right[] = {0, 1, 0, -1};

static int from(int row, int col, int depth) {
    if (memo[row][col]) return memo[row][col];
    long long paths = 1;
    for (int way = 0; way < 4; way++) {
        int r = row + down[way], c = col + right[way];
        if (map[r][c] > map[row][col]) paths += from(r, c, depth + 1);
    }
    return memo[row][col] = paths % MODULUS;
}

int main(void) {
    int rows, cols;
    long long total = 0;
    scanf("%d %d", &rows, &cols);
    for (int r = 1; r <= rows; r++) scanf("%s", map[r] + 1);
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= cols; c++) total += from(r, c, 1);
    printf("%lld\n", (long long)(total % MODULUS));
}
