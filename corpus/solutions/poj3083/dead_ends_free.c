// wrong-answer: the step back out of a dead end is not counted
#include <stdio.h>

static const int DOWN[4] = {-1, 0, 1, 0}, RIGHT[4] = {0, 1, 0, -1};
static char grid[40][42];
static int width, height, start_row, start_col, squares[40][40];

static int open(int row, int col) { return row >= 0 && row < height && col >= 0 && col < width && grid[row][col] != '#'; }

static int follow(int first_turn) {
    int row = start_row, col = start_col, heading = 0, count = 1;
    while (!open(row + DOWN[heading], col + RIGHT[heading])) heading++;
    for (; grid[row][col] != 'E'; count++) {
        int back = (heading + 2) % 4;
        heading = (heading + first_turn) % 4;
        while (!open(row + DOWN[heading], col + RIGHT[heading])) heading = (heading + 4 - first_turn) % 4;
        row += DOWN[heading], col += RIGHT[heading], count -= heading == back;
    }
    return count;
}

static int fewest(void) {
    static int queue[1600];
    int head = 0, tail = 0;
    squares[start_row][start_col] = 1, queue[tail++] = start_row * 40 + start_col;
    for (;;) {
        int row = queue[head] / 40, col = queue[head++] % 40;
        if (grid[row][col] == 'E') return squares[row][col];
        for (int way = 0; way < 4; way++) {
            int r = row + DOWN[way], c = col + RIGHT[way];
            if (open(r, c) && !squares[r][c]) squares[r][c] = squares[row][col] + 1, queue[tail++] = r * 40 + c;
        }
    }
}

int main(void) {
    int mazes;
    for (scanf("%d", &mazes); mazes--;) {
        scanf("%d %d", &width, &height);
        for (int row = 0; row < height; row++) {
            scanf("%s", grid[row]);
            for (int col = 0; col < width; col++) {
                squares[row][col] = 0;
                if (grid[row][col] == 'S') start_row = row, start_col = col;
            }
        }
        printf("%d %d %d\n", follow(3), follow(1), fewest());
    }
}
