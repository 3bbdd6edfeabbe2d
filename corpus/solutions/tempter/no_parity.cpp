// time-limit: no parity pruning
#include <cstdio>
#include <cstdlib>

const int DOWN[4] = {0, 1, -1, 0}, RIGHT[4] = {1, 0, 0, -1};
char maze[6][7];
int rows, cols, doorRow, doorCol;

bool escapes(int row, int col, int left) {
    int slack = left - abs(row - doorRow) - abs(col - doorCol);
    if (slack < 0) return false;
    for (int way = 0; way < 4; way++) {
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
    int seconds;
    while (scanf("%d %d %d", &rows, &cols, &seconds) == 3 && rows > 0) {
        int startRow = 0, startCol = 0, floor = 0;
        for (int r = 0; r < rows; r++) {
            scanf("%s", maze[r]);
            for (int c = 0; c < cols; c++) {
                if (maze[r][c] == 'S') startRow = r, startCol = c;
                if (maze[r][c] == 'D') doorRow = r, doorCol = c;
                if (maze[r][c] == '.') floor++;
            }
        }
        puts(seconds <= floor + 1 && escapes(startRow, startCol, seconds) ? "YES" : "NO");
    }
}
