// pass: spreads the set of points where she can be, second by second
#include <stdio.h>
#include <string.h>

enum { SIDE = 304, NEVER = 0x3f3f3f3f };
static const int DX[5] = {1, -1, 0, 0, 0}, DY[5] = {0, 0, 1, -1, 0};
static int hit[SIDE][SIDE], seen[SIDE][SIDE], queue[SIDE * SIDE];

int main(void) {
    int meteors, head = 0, tail = 0;
    memset(hit, 0x3f, sizeof hit);
    for (scanf("%d", &meteors); meteors--;) {
        int x, y, time;
        scanf("%d %d %d", &x, &y, &time);
        for (int way = 0; way < 5; way++) {
            int a = x + DX[way], b = y + DY[way];
            if (a >= 0 && b >= 0 && time < hit[a][b]) hit[a][b] = time;
        }
    }
    seen[0][0] = 1, queue[tail++] = 0;
    for (int time = 0; head < tail; time++)
        for (int end = tail; head < end; head++) {
            int x = queue[head] / SIDE, y = queue[head] % SIDE;
            if (hit[x][y] == NEVER) return printf("%d\n", time), 0;
            if (hit[x][y] <= time) continue;
            for (int way = 0; way < 4; way++) {
                int a = x + DX[way], b = y + DY[way];
                if (a >= 0 && b >= 0 && !seen[a][b]) seen[a][b] = 1, queue[tail++] = a * SIDE + b;
            }
        }
    puts("-1");
}
