// The fewest steps from S to G through at most K walls, or -1. It passes the sample, and is wrong.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int rows, cols, k;
    cin >> rows >> cols >> k;
    vector<string> grid(rows);
    vector<vector<bool>> seen(rows, vector<bool>(cols));
    queue<array<int, 4>> waiting;
    for (int r = 0; r < rows; r++) {
        cin >> grid[r];
        for (int c = 0; c < cols; c++)
            if (grid[r][c] == 'S') waiting.push({r, c, 0, 0}), seen[r][c] = true;
    }
    for (; !waiting.empty(); waiting.pop()) {
        auto [row, col, walls, steps] = waiting.front();
        if (grid[row][col] == 'G') return cout << steps << "\n", 0;
        for (auto [r, c] : {pair{row + 1, col}, {row - 1, col}, {row, col + 1}, {row, col - 1}}) {
            if (r < 0 || r >= rows || c < 0 || c >= cols || seen[r][c] || walls + (grid[r][c] == '#') > k) continue;
            seen[r][c] = true;
            waiting.push({r, c, walls + (grid[r][c] == '#'), steps + 1});
        }
    }
    cout << "-1\n";
}
