// wrong-answer: the start is not marked [start-unmarked]
#include <bits/stdc++.h>
using namespace std;
#define rep(i, n) for (int i = 0; i < (n); i++)

const int DOWN[4] = {0, 1, -1, 0}, RIGHT[4] = {1, 0, 0, -1};
char maze[6][7];
int rows, cols, doorRow, doorCol;

bool escapes(int row, int col, int left) {
    int slack = left - abs(row - doorRow) - abs(col - doorCol);
    if (slack < 0 || slack % 2 != 0) return false;
    rep(way, 4) {
        int r = row + DOWN[way], c = col + RIGHT[way];
        if (r < 0 || r >= rows || c < 0 || c >= cols) continue;
        if (maze[r][c] == 'D' && left == 1) return true;
        if (maze[r][c] != '.') continue;
        maze[r][c] = 'X';
        if (escapes(r, c, left - 1)) return true;
        maze[r][c] = '.';
    }
    return false;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int seconds;
    while (cin >> rows >> cols >> seconds && rows > 0) {
        int startRow = 0, startCol = 0, floor = 0;
        rep(r, rows) {
            cin >> maze[r];
            rep(c, cols) {
                if (maze[r][c] == 'S') startRow = r, startCol = c, maze[r][c] = '.', floor--;
                if (maze[r][c] == 'D') doorRow = r, doorCol = c;
                if (maze[r][c] == '.') floor++;
            }
        }
        cout << (seconds <= floor + 1 && escapes(startRow, startCol, seconds) ? "YES" : "NO") << "\n";
    }
}
