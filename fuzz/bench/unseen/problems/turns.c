#include <stdio.h>
#define QUEUE 490000
#define NEVER 1000000
static char map[702 * 702];
// The straight lines that lead to each cell.
static int lines[702 * 702], queue[QUEUE], steps[] = {1, -1, 702, -702};

int main(void) {
    int rows, cols, goal = 0, tail = 0;
    scanf("%d %d", &rows, &cols);
    for (int r = 1; r <= rows; r++) scanf("%s", map + r * 702 + 1);
    for (int cell = 0; cell < (rows + 1) * 702; cell++) {
        lines[cell] = map[cell] == 'S' ? 0 : NEVER;
        if (map[cell] == 'S') queue[tail++] = cell;
        if (map[cell] == 'G') goal = cell;
    }
    for (int head = 0; head < tail; head++)
        for (int way = 0; way < 4; way++) {
            int next = queue[head] + steps[way], more = lines[queue[head]] + 1;
            for (int length = 1; map[next] > '#' && lines[next] >= more; next += steps[way], length++)
                if (lines[next] > more && tail < QUEUE) lines[next] = more, queue[tail++] = next;
        }
    printf("%d\n", lines[goal] == NEVER ? -1 : lines[goal] - 1);
}
