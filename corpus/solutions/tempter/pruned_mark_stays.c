// wrong-answer: a visited mark stays after a pruned return [pruned-marks-stay]
#include <stdio.h>
#include <stdlib.h>

int n, m, t, exit_y, exit_x, found;
char cell[8][8];
int seen[8][8];

void walk(int y, int x, int time) {
    if (found || y < 1 || y > n || x < 1 || x > m) return;
    if (cell[y][x] == 'X' || seen[y][x]) return;
    seen[y][x] = 1;
    if (time + abs(y - exit_y) + abs(x - exit_x) > t) return;
    if (cell[y][x] == 'D') {
        if (time == t) found = 1;
    } else {
        walk(y - 1, x, time + 1);
        walk(y + 1, x, time + 1);
        walk(y, x - 1, time + 1);
        walk(y, x + 1, time + 1);
    }
    seen[y][x] = 0;
}

int main(void) {
    while (scanf("%d%d%d", &n, &m, &t) == 3 && n + m + t > 0) {
        int y, x, start_y = 0, start_x = 0, walls = 0;
        for (y = 1; y <= n; y++)
            for (x = 1; x <= m; x++) {
                scanf(" %c", &cell[y][x]);
                if (cell[y][x] == 'S') start_y = y, start_x = x;
                if (cell[y][x] == 'D') exit_y = y, exit_x = x;
                if (cell[y][x] == 'X') walls++;
                seen[y][x] = 0;
            }
        found = 0;
        if (n * m - walls > t && (start_y + start_x + exit_y + exit_x + t) % 2 == 0) walk(start_y, start_x, 0);
        printf("%s\n", found ? "YES" : "NO");
    }
    return 0;
}
