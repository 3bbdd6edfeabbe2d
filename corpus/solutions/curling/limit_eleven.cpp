// wrong-answer: the limit is eleven throws [limit-11]
#include <bits/stdc++.h>
using namespace std;
#define rep(i, n) for (int i = 0; i < (n); i++)

const int DOWN[4] = {-1, 0, 1, 0}, RIGHT[4] = {0, 1, 0, -1};
int board[20][20], width, height, best;

bool inside(int row, int col) { return row >= 0 && row < height && col >= 0 && col < width; }

void search(int row, int col, int throws) {
    if (throws > 10) return;
    rep(way, 4) {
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
        search(startRow, startCol, 0);
        cout << best << "\n";
    }
}
