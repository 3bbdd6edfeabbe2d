// wrong-answer: a blast does not count as a move [free-blast]
#include <bits/stdc++.h>
using namespace std;
#define rep(i, n) for (int i = 0; i < (n); i++)

const int DOWN[4] = {-1, 0, 1, 0}, RIGHT[4] = {0, 1, 0, -1};
int board[20][20], width, height, best;

bool inside(int row, int col) { return row >= 0 && row < height && col >= 0 && col < width; }

void search(int row, int col, int moves, int sticks) {
    if (moves == 10) return;
    rep(way, 4) {
        int r = row + DOWN[way], c = col + RIGHT[way];
        if (!inside(r, c) || board[r][c] == 1) continue;
        int *picked[3], count = 0;
        for (; inside(r, c) && board[r][c] % 2 == 0; r += DOWN[way], c += RIGHT[way])
            if (board[r][c] == 4) board[r][c] = 0, picked[count++] = &board[r][c];
        if (inside(r, c) && board[r][c] == 3 && (best < 0 || moves + 1 < best)) best = moves + 1;
        if (inside(r, c) && board[r][c] == 1) {
            board[r][c] = 0;
            search(r - DOWN[way], c - RIGHT[way], moves + 1, sticks + count);
            board[r][c] = 1;
        }
        while (count > 0) *picked[--count] = 4;
    }
    int *blasted[4], count = 0;
    for (int way = 0; way < 4 && sticks > 0; way++) {
        int r = row + DOWN[way], c = col + RIGHT[way];
        if (inside(r, c) && board[r][c] == 1) board[r][c] = 0, blasted[count++] = &board[r][c];
    }
    if (count > 0) search(row, col, moves, sticks - 1);
    while (count > 0) *blasted[--count] = 1;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    while (cin >> width >> height && width > 0) {
        int startRow = 0, startCol = 0;
        rep(r, height)
            rep(c, width) {
                cin >> board[r][c];
                if (board[r][c] == 2) startRow = r, startCol = c, board[r][c] = 0;
            }
        best = -1;
        search(startRow, startCol, 0, 0);
        cout << best << "\n";
    }
}
