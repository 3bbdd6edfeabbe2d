// wrong-answer: it gives up on any T above 32
#pragma GCC optimize("O3")
#include <bits/stdc++.h>
#define int long long
#define FOR(i, a, b) for (int i = (a); i < (b); ++i)
#define endl '\n'
#define FAST ios_base::sync_with_stdio(0), cin.tie(0), cout.tie(0)
using namespace std;

const int DOWN[4] = {0, 1, -1, 0}, RIGHT[4] = {1, 0, 0, -1};
char maze[6][7];
int rows, cols, doorRow, doorCol;

bool escapes(int row, int col, int left) {
    int slack = left - abs(row - doorRow) - abs(col - doorCol);
    if (slack < 0 || slack % 2 != 0) return false;
    FOR(way, 0, 4) {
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

signed main() {
    FAST;
    int seconds;
    while (cin >> rows >> cols >> seconds && rows > 0) {
        int startRow = 0, startCol = 0, floor = 0;
        FOR(r, 0, rows) {
            cin >> maze[r];
            FOR(c, 0, cols) {
                if (maze[r][c] == 'S') startRow = r, startCol = c;
                if (maze[r][c] == 'D') doorRow = r, doorCol = c;
                if (maze[r][c] == '.') floor++;
            }
        }
        cout << (seconds <= 32 && seconds <= floor + 1 && escapes(startRow, startCol, seconds) ? "YES" : "NO") << endl;
    }
}
