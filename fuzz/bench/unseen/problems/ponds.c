#include <stdio.h>
#define FLOOD 1000000
typedef long long Total;
static int ground[252][252], level[252][252], rows, cols;
static int queue[65536], queued[252][252], down[] = {1, 0, 0, -1}, right[] = {0, 1, -1, 0};

static int drains(int r, int c) {
    int before = level[r][c];
    for (int way = 0; way < 4; way++) {
        int beside = level[r + down[way]][c + right[way]];
        if (beside < level[r][c]) level[r][c] = beside > ground[r][c] ? beside : ground[r][c];
    }
    return level[r][c] < before;
}

void by_heap(void) {
    static long long heap[4 * 252 * 252];
    int size = 0;
    for (int cell = 0; cell < 252 * 252 || size; cell++) {
        int around = cell < 252 * 252 ? cell : heap[1] % 65536;
        if (cell >= 252 * 252) {
            long long last = heap[size--];
            int at = 1;
            for (int child; (child = 2 * at) <= size; heap[at] = heap[child], at = child)
                if (heap[child += child < size && heap[child + 1] < heap[child]] >= last) break;
            heap[at] = last;
        } else if (ground[cell / 252][cell % 252]) continue;
        for (int side = 0; side < 4; side++) {
            int r = around / 252 + down[side], c = around % 252 + right[side], at;
            if (r < 1 || r > rows || c < 1 || c > cols || !drains(r, c)) continue;
            long long key = level[r][c] * 65536LL + r * 252 + c;
            for (at = ++size; at > 1 && heap[at / 2] > key; at /= 2) heap[at] = heap[at / 2];
            heap[at] = key;
        }
    }
}

void by_queue(void) {
    unsigned short head = 0, tail = 0;
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= cols; c++) queue[tail++] = r * 252 + c, queued[r][c] = 1;
    while (head != tail) {
        int r = queue[head] / 252, c = queue[head++] % 252;
        queued[r][c] = 0;
        for (int side = drains(r, c) ? 0 : 4; side < 4; side++) {
            int y = r + down[side], x = c + right[side];
            if (ground[y][x] && !queued[y][x]) queue[tail++] = y * 252 + x, queued[y][x] = 1;
        }
    }
}

void by_sweeps(int most) {
    for (int changed = 1; changed && most--;) {
        changed = 0;
        for (int r = 1; r <= rows; r++)
            for (int c = 1; c <= cols; c++) changed |= drains(r, c);
    }
}

int main(void) {
    Total total = 0;
    scanf("%d %d", &rows, &cols);
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= cols; c++)
            scanf("%d", &ground[r][c]), level[r][c] = ground[r][c] > FLOOD ? ground[r][c] : FLOOD;
    by_heap();
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= cols; c++) total += level[r][c] - ground[r][c];
    printf("%lld\n", (long long)total);
}
