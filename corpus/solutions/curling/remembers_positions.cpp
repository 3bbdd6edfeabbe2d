// wrong-answer: the search remembers positions but not blocks [remembers-positions]
#include <bits/stdc++.h>
using namespace std;
#define rep(i, n) for (int i = 0; i < (n); i++)

struct State {
    short y, x, throws, broken[10];
};

int fewest(const vector<vector<int>> &board, State start) {
    int h = board.size(), w = board[0].size();
    vector<bool> seen(h * w);
    seen[start.y * w + start.x] = true;
    queue<State> waiting;
    for (waiting.push(start); !waiting.empty();) {
        State now = waiting.front();
        waiting.pop();
        for (auto [dy, dx] : {pair{0, 1}, {1, 0}, {0, -1}, {-1, 0}})
            for (int y = now.y + dy, x = now.x + dx; y >= 0 && y < h && x >= 0 && x < w; y += dy, x += dx) {
                if (board[y][x] == 3) return now.throws + 1;
                if (board[y][x] != 1 || count(now.broken, now.broken + now.throws, y * w + x)) continue;
                State next = now;
                next.y = y - dy, next.x = x - dx, next.broken[next.throws++] = y * w + x;
                if (!seen[next.y * w + next.x] && next.throws < 10) waiting.push(next);
                seen[next.y * w + next.x] = true;
                break;
            }
    }
    return -1;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    for (int w, h; cin >> w >> h && w;) {
        vector<vector<int>> board(h, vector<int>(w));
        State start = {};
        rep(y, h)
            rep(x, w)
                if (cin >> board[y][x] && board[y][x] == 2) start.y = y, start.x = x;
        cout << fewest(board, start) << "\n";
    }
}
