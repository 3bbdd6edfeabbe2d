#include <stdio.h>
#include <string.h>
#include <unistd.h>
#ifndef ANSWER
#define ANSWER steps
#endif
#ifndef SIDE
#define SIDE 20
#endif

int main(void) {
    int rows, cols, number = 0;
    while (scanf("%d %d", &rows, &cols) == 2 && rows) {
        char grid[SIDE][SIDE + 2];
        int distance[SIDE * SIDE], queue[SIDE * SIDE], head = 0, tail = 0, steps = -1;
        memset(distance, -1, sizeof distance);
        for (int r = 0; r < rows; r++) {
            scanf("%s", grid[r]);
            for (int c = 0; c < cols; c++)
                if (grid[r][c] == 'S') distance[queue[tail++] = r * SIDE + c] = 0;
        }
        while (head < tail) {
            int here = queue[head++];
            if (grid[here / SIDE][here % SIDE] == 'G') steps = distance[here];
            for (int way = 0; way < 4; way++) {
                int r = here / SIDE + (way == 0) - (way == 1), c = here % SIDE + (way == 2) - (way == 3);
                if (r < 0 || r >= rows || c < 0 || c >= cols || grid[r][c] == '#' || distance[r * SIDE + c] >= 0) continue;
                distance[queue[tail++] = r * SIDE + c] = distance[here] + 1;
            }
        }
        number++;
        printf("%d\n", ANSWER);
    }
}
