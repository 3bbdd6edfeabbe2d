// wrong-answer: it takes the newest cell first
#include <stdio.h>
#include <string.h>

enum { SIDE = 32 };
static const int STEPS[6] = {1, -1, SIDE, -SIDE, SIDE * SIDE, -SIDE * SIDE};
static char cell[SIDE * SIDE * SIDE];
static int minutes[SIDE * SIDE * SIDE], queue[27000];

int main(void) {
    int levels, rows, cols;
    while (scanf("%d %d %d", &levels, &rows, &cols) == 3 && levels) {
        int head = 0, tail = 0, best = -1;
        memset(cell, 0, (levels + 2) * SIDE * SIDE);
        for (int line = 0; line < levels * rows; line++) {
            int first = ((line / rows + 1) * SIDE + line % rows + 1) * SIDE + 1;
            scanf("%s", cell + first);
            for (int at = first; at < first + cols; at++)
                if (cell[at] == 'S') minutes[queue[tail++] = at] = 0;
        }
        while (head < tail) {
            int here = queue[--tail];
            for (int way = 0; way < 6; way++) {
                int next = here + STEPS[way];
                if (cell[next] == 'E') best = minutes[here] + 1;
                if (cell[next] == 'E' || cell[next] == '.') cell[next] = '#', minutes[queue[tail++] = next] = minutes[here] + 1;
            }
        }
        if (best < 0) puts("Trapped!");
        else printf("Escaped in %d minute(s).\n", best);
    }
}
