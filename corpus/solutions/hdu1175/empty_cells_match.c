// wrong-answer: two empty cells count as a pair
#include <stdio.h>

static int rows, cols, queue[999000];
static char piece[999000], parts[999000];

static int linked(int from, int to) {
    int head = 0, tail = 0, found = 0;
    if (piece[from] != piece[to]) return 0;
    parts[queue[tail++] = from] = 1;
    while (head < tail && parts[queue[head]] <= 3 && !found) {
        int here = queue[head++];
        for (int way = 0; way < 4; way++) {
            int down = (way == 0) - (way == 1), right = (way == 2) - (way == 3);
            for (int r = here / cols + down, c = here % cols + right; r >= 0 && r < rows && c >= 0 && c < cols; r += down, c += right) {
                int at = r * cols + c;
                found |= at == to;
                if (piece[at] || (parts[at] && parts[at] <= parts[here])) break;
                if (!parts[at]) parts[queue[tail++] = at] = parts[here] + 1;
            }
        }
    }
    while (tail) parts[queue[--tail]] = 0;
    return found;
}

int main(void) {
    while (scanf("%d %d", &rows, &cols) == 2 && rows) {
        int queries, a, b, c, d;
        for (int at = 0; at < rows * cols; at++) scanf("%d", &a), piece[at] = a;
        for (scanf("%d", &queries); queries--;) {
            scanf("%d %d %d %d", &a, &b, &c, &d);
            puts(linked((a - 1) * cols + b - 1, (c - 1) * cols + d - 1) ? "YES" : "NO");
        }
    }
}
