// runtime-error: a non-void function has no return
#include <cstdio>

const int DOWN[4] = {-1, 0, 1, 0}, RIGHT[4] = {0, 1, 0, -1};
int board[20][20], width, height, best;

bool inside(int row, int col) { return row >= 0 && row < height && col >= 0 && col < width; }

void search(int row, int col, int throws) {
    if (throws == 10) return;
    for (int way = 0; way < 4; way++) {
        int r = row + DOWN[way], c = col + RIGHT[way];
        if (!inside(r, c) || board[r][c] == 1) continue;
        while (inside(r, c) && board[r][c] == 0) r += DOWN[way], c += RIGHT[way];
        if (!inside(r, c)) continue;
        if (board[r][c] == 3) {
            if (best < 0 || throws + 1 < best) best = throws + 1;
            continue;
        }
        board[r][c] = 0;
        search(r - DOWN[way], c - RIGHT[way], throws + 1);
        board[r][c] = 1;
    }
}

int reset() {
    best = -1;
}

int main() {
    while (scanf("%d %d", &width, &height) == 2 && width > 0) {
        int startRow = 0, startCol = 0;
        for (int r = 0; r < height; r++)
            for (int c = 0; c < width; c++) {
                scanf("%d", &board[r][c]);
                if (board[r][c] == 2) startRow = r, startCol = c, board[r][c] = 0;
            }
        reset();
        search(startRow, startCol, 0);
        printf("%d\n", best);
    }
}
