#include <stdio.h>
#define QUEUE 216000
#define CELLS (62 * 62 * 62)
typedef int Days;
// 0 is no fruit, as in the rim; 1 is an unripe one, and 2 a ripe one.
static int box[CELLS], queue[QUEUE], steps[] = {1, -1, 62, -62, 62 * 62, -62 * 62}, tail, unripe;
static Days day[CELLS], last;

static void spread(int cell) {
    for (int way = 0; way < 6; way++) {
        int next = cell + steps[way];
        if (box[next] == 1 && tail < QUEUE) box[next] = 2, unripe--, last = day[next] = day[cell] + 1, queue[tail++] = next;
    }
}

void by_queue(void) {
    for (int head = 0; head < tail; head++) spread(queue[head]);
}

void by_rescans(void) {
    for (int today = 0; today <= last; today++)
        for (int cell = 0; cell < CELLS; cell++)
            if (box[cell] == 2 && day[cell] == today) spread(cell);
}

int main(void) {
    int layers, rows, cols, state;
    scanf("%d %d %d", &layers, &rows, &cols);
    for (int h = 1; h <= layers; h++)
        for (int r = 1; r <= rows; r++)
            for (int c = 1; c <= cols; c++) {
                int cell = (h * 62 + r) * 62 + c;
                scanf("%d", &state), box[cell] = state + 1, unripe += state == 0;
                if (state == 1 && tail < QUEUE) queue[tail++] = cell;
            }
    by_queue();
    printf("%d\n", unripe ? -1 : last);
}
