#include <stdio.h>
#include <string.h>
#define QUEUE 1000000
#define STRIDE 1001
static char memory[1003 * STRIDE], *map = memory + STRIDE;
static int queue[QUEUE], steps[] = {1, -1, STRIDE, -STRIDE};

static int fill(int start) {
    int head = 0, tail = 0;
    for (queue[tail++] = start, map[start] = '#'; head < tail; head++)
        for (int way = 0; way < 4; way++) {
            int next = queue[head] + steps[way];
            if (map[next] == '.' && tail < QUEUE) map[next] = '#', queue[tail++] = next;
        }
    return tail;
}

int main(void) {
    int rows, cols;
    int rooms = 0;
    int largest = 0;
    scanf("%d %d", &rows, &cols);
    for (int r = 0; r < rows; r++) scanf("%s", map + r * STRIDE);
    for (int cell = 0; cell < rows * STRIDE; cell++)
        if (map[cell] == '.') {
            int area = fill(cell);
            rooms++;
            if (area > largest) largest = area;
        }
    printf("%d %d\n", rooms, largest);
}
