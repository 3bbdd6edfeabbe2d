// pass: disjoint sets
#include <stdio.h>

static char grid[100][102];
static int parent[10000];

static int root(int at) { return parent[at] == at ? at : (parent[at] = root(parent[at])); }

int main(void) {
    static const int EARLIER[4][2] = {{0, -1}, {-1, 0}, {-1, -1}, {-1, 1}};
    int rows, cols;
    while (scanf("%d %d", &rows, &cols) == 2 && rows) {
        int deposits = 0;
        for (int row = 0; row < rows; row++) {
            scanf("%s", grid[row]);
            for (int col = 0; col < cols; col++) {
                if (grid[row][col] != '@') continue;
                deposits++, parent[row * 100 + col] = row * 100 + col;
                for (int way = 0; way < 4; way++) {
                    int r = row + EARLIER[way][0], c = col + EARLIER[way][1];
                    if (r < 0 || c < 0 || c >= cols || grid[r][c] != '@') continue;
                    int one = root(r * 100 + c), other = root(row * 100 + col);
                    if (one != other) parent[one] = other, deposits--;
                }
            }
        }
        printf("%d\n", deposits);
    }
}
