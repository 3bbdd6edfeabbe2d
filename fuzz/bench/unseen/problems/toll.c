#include <stdio.h>
#define HEAP 22500
#define NEVER 1000000000000000LL
typedef long long Cost;
static int toll[150][150], down[] = {1, 0, 0, -1}, right[] = {0, 1, -1, 0}, size, rows, cols;
static Cost best[150][150];
static struct Entry { Cost cost; int row, col; } heap[HEAP + 1];

static void push(struct Entry entry) {
    if (size == HEAP) return;
    int at = ++size;
    for (; at > 1 && heap[at / 2].cost > entry.cost; at /= 2) heap[at] = heap[at / 2];
    heap[at] = entry;
}

static struct Entry pop(void) {
    struct Entry top = heap[1], last = heap[size--];
    int at = 1;
    for (int child; (child = 2 * at) <= size; at = child) {
        child += child < size && heap[child + 1].cost < heap[child].cost;
        if (heap[child].cost >= last.cost) break;
        heap[at] = heap[child];
    }
    return heap[at] = last, top;
}

static int relax(int row, int col, int way) {
    int r = row + down[way], c = col + right[way];
    if (r < 0 || r >= rows || c < 0 || c >= cols || best[row][col] + toll[r][c] >= best[r][c]) return 0;
    return best[r][c] = best[row][col] + toll[r][c], 1;
}

void by_heap(void) {
    for (push((struct Entry){best[0][0], 0, 0}); size;) {
        struct Entry at = pop();
        for (int way = 0; way < 4; way++) {
            int r = at.row + down[way], c = at.col + right[way];
            if (relax(at.row, at.col, way)) push((struct Entry){best[r][c], r, c});
        }
    }
}

void by_sweeps(int rounds) {
    for (int changed = 1; changed && rounds--;)
        for (int cell = changed = 0; cell < rows * cols; cell++)
            for (int way = 0; way < 4; way++) changed |= relax(cell / cols, cell % cols, way);
}

int main(void) {
    int cases;
    for (scanf("%d", &cases); cases--;) {
        scanf("%d %d", &rows, &cols);
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++) scanf("%d", &toll[r][c]), best[r][c] = NEVER;
        best[0][0] = toll[0][0];
        by_heap();
        printf("%lld\n", (long long)best[rows - 1][cols - 1]);
    }
}
