// wrong-answer: a stick can be picked up twice [stick-returns]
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

void search(int row, int col, int moves, int sticks) {
    if (moves == 10) return;
    for (int way = 0; way < 4; way++) {
        int r = row + DOWN[way], c = col + RIGHT[way];
        if (!inside(r, c) || board[r][c] == 1) continue;
        int *picked[3], count = 0;
        for (; inside(r, c) && board[r][c] % 2 == 0; r += DOWN[way], c += RIGHT[way])
            if (board[r][c] == 4) picked[count++] = &board[r][c];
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
    if (count > 0) search(row, col, moves + 1, sticks - 1);
    while (count > 0) *blasted[--count] = 1;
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
        search(startRow, startCol, 0, 0);
        printf("%d\n", best);
    }
}
