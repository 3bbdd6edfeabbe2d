// wrong-answer: the first route found is taken as the shortest [first-route]
#include <bits/stdc++.h>
using namespace std;

static char buf[1 << 16], *p1 = buf, *p2 = buf;
#define gc() (p1 == p2 && (p2 = (p1 = buf) + fread(buf, 1, sizeof buf, stdin), p1 == p2) ? EOF : *p1++)
inline int rd() {
    int x = 0, ch = gc();
    while (ch != EOF && !isdigit(ch)) ch = gc();
    for (; isdigit(ch); ch = gc()) x = x * 10 + ch - '0';
    return x;
}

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
            if (best < 0) best = throws + 1;
            continue;
        }
        board[r][c] = 0;
        search(r - DOWN[way], c - RIGHT[way], throws + 1);
        board[r][c] = 1;
    }
}

int main() {
    while (width = rd(), height = rd(), width > 0) {
        int startRow = 0, startCol = 0;
        for (int r = 0; r < height; r++)
            for (int c = 0; c < width; c++) {
                board[r][c] = rd();
                if (board[r][c] == 2) startRow = r, startCol = c, board[r][c] = 0;
            }
        best = -1;
        search(startRow, startCol, 0);
        printf("%d\n", best);
    }
}
